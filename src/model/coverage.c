#include "model/coverage.h"

#include "base/range.h"
#include "model/tracks/search.h"

/* Each list holds TsRanges in order and apart, or is NULL. */
typedef struct {
    GArray *all;
    GArray *unseen;
} Lists;

struct TsCoverage {
    GArray *gaps;
    guint n_cpus;
    guint n_unlisted;
    Lists *cpus; /* and one more, for any CPU */
};

static void add_interval(GArray **list, const TsGap *gap)
{
    if (!*list)
        *list = TS_ARRAY_OF(TsRange);
    TsRange *last = (*list)->len > 0 ? &g_array_index(*list, TsRange, (*list)->len - 1) : NULL;
    if (last && gap->begin <= last->end)
        last->end = MAX(last->end, gap->end);
    else
        g_array_append_vals(*list, &(TsRange){.begin = gap->begin, .end = gap->end}, 1);
}

static void add_to_lists(Lists *lists, const TsGap *gap)
{
    add_interval(&lists->all, gap);
    if (ts_gap_hides_events(gap->cause))
        add_interval(&lists->unseen, gap);
}

static void add_gap(TsCoverage *coverage, const TsGap *gap)
{
    const gboolean is_everywhere = gap->cpu == TS_NO_CPU;
    const guint end_cpu = is_everywhere ? coverage->n_cpus : MIN(gap->cpu + 1U, coverage->n_cpus);
    for (guint cpu = is_everywhere ? 0 : gap->cpu; cpu < end_cpu; cpu++)
        add_to_lists(&coverage->cpus[cpu], gap);
    if (is_everywhere || ts_gap_hides_events(gap->cause))
        add_to_lists(&coverage->cpus[coverage->n_cpus], gap);
    coverage->n_unlisted += gap->cause == TS_GAP_UNTRACED && gap->cpu >= coverage->n_cpus;
    g_array_append_vals(coverage->gaps, gap, 1);
}

static gboolean wants_kernel(const TsStore *store, const gboolean *is_wanted)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (is_wanted[i] && ts_class_is_from_kernel(&store->classes[i]))
            return TRUE;
    return FALSE;
}

static TsCoverage *new_whole(guint n_cpus)
{
    return TS_NEW(TsCoverage, .gaps = TS_ARRAY_OF(TsGap), .n_cpus = n_cpus, .cpus = g_new0(Lists, n_cpus + 1));
}

TsCoverage *ts_coverage_without(const TsCoverage *coverage, TsGapCause cause)
{
    TsCoverage *copy = new_whole(coverage->n_cpus);
    TS_FOR_EACH (const TsGap, gap, coverage->gaps)
        if (gap->cause != cause)
            add_gap(copy, gap);
    return copy;
}

TsCoverage *ts_coverage_new(const TsStore *store, const GArray *gaps, const gboolean *is_wanted)
{
    TsCoverage *coverage = new_whole(store->n_cpus);
    const gboolean of_kernel = wants_kernel(store, is_wanted);
    g_autoptr(GHashTable) buffers = NULL;
    TS_FOR_EACH (const TsGap, gap, gaps) {
        if (gap->buffer != TS_EVERY_BUFFER && !buffers)
            buffers = ts_store_find_buffers(store, is_wanted);
        /* What is missing from all of the kernel's buffers may still be in an application's. */
        if (gap->buffer == TS_EVERY_BUFFER
                ? of_kernel || gap->cause == TS_GAP_OFFLINE || gap->cause == TS_GAP_SUSPENDED
                : g_hash_table_contains(buffers, GUINT_TO_POINTER(gap->buffer)))
            add_gap(coverage, gap);
    }
    return coverage;
}

void ts_coverage_free(TsCoverage *coverage)
{
    for (guint i = 0; i <= coverage->n_cpus; i++) {
        g_clear_pointer(&coverage->cpus[i].all, g_array_unref);
        g_clear_pointer(&coverage->cpus[i].unseen, g_array_unref);
    }
    g_array_unref(coverage->gaps);
    g_free(coverage->cpus);
    g_free(coverage);
}

static const Lists *lists_of(const TsCoverage *coverage, guint cpu)
{
    return &coverage->cpus[MIN(cpu, coverage->n_cpus)];
}

/* The first interval that ends after `time`, or NULL. */
static const TsRange *find_next(const GArray *list, gint64 time)
{
    if (!list)
        return NULL;
    const TsRange *items = (const TsRange *)list->data;
    const guint next = ts_seek_time(&items->end, sizeof *items, 0, list->len, MIN(time, G_MAXINT64 - 1) + 1);
    return next < list->len ? &items[next] : NULL;
}

static gint64 first_in(const GArray *list, gint64 from, gint64 to)
{
    const TsRange *next = find_next(list, from);
    return next && next->begin < to ? MAX(next->begin, from) : TS_NO_TIME;
}

gint64 ts_coverage_first_gap(const TsCoverage *coverage, guint cpu, gint64 from, gint64 to)
{
    return first_in(lists_of(coverage, cpu)->all, from, to);
}

gint64 ts_coverage_first_unseen(const TsCoverage *coverage, guint cpu, gint64 from, gint64 to)
{
    return first_in(lists_of(coverage, cpu)->unseen, from, to);
}

gint64 ts_coverage_resumes(const TsCoverage *coverage, guint cpu, gint64 time)
{
    const TsRange *next = find_next(lists_of(coverage, cpu)->all, time);
    return next && next->begin <= time ? next->end : time;
}

static gint64 time_in(const GArray *list, gint64 begin, gint64 end)
{
    gint64 ns = 0;
    for (const TsRange *gap = find_next(list, begin);
         gap && gap < (const TsRange *)list->data + list->len && gap->begin < end; gap++)
        ns += MIN(gap->end, end) - MAX(gap->begin, begin);
    return ns;
}

gint64 ts_coverage_covered_ns(const TsCoverage *coverage, guint cpu, gint64 begin, gint64 end)
{
    return end - begin - time_in(lists_of(coverage, cpu)->all, begin, end);
}

gint64 ts_coverage_unseen_ns(const TsCoverage *coverage, guint cpu, gint64 begin, gint64 end)
{
    return time_in(lists_of(coverage, cpu)->unseen, begin, end);
}

guint ts_coverage_count_unlisted(const TsCoverage *coverage)
{
    return coverage->n_unlisted;
}

const GArray *ts_coverage_gaps(const TsCoverage *coverage)
{
    return coverage->gaps;
}
