#include "base/error.h"
#include "compare/change.h"

#include "model/gap-notes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The end of "kworker/u8:2" or "pool-17", but not of "duty10". */
#define WORKER_NUMBER "(?<=[-_/:#. ])u?[0-9][-_/:.0-9]*H?$"

enum {
    MAX_EXPLAINED_ROWS = 100
};

const TsOptionSpec ts_compare_options[] = {
    {"pool-workers", TS_OPTION_FLAG, N_("Pool numbered workers"),
     N_("Take kworker/u8:2 and kworker/1:0 as one task")},
    {"all", TS_OPTION_FLAG, N_("Show unchanged"), N_("List what did not change significantly too")},
    {0},
};

static void free_change(gpointer data)
{
    TsChange *change = data;
    if (!change)
        return;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_clear_pointer(&change->waits[side], g_array_unref);
    g_free(change->subject);
    g_free(change->owner);
    g_free(change->metric);
    g_free(change->title);
    g_free(change->cause);
    g_free(change);
}

TsChange *ts_comparison_add(TsComparison *comparison, char *subject, char *owner, char *metric, char *title)
{
    TsChange *change = TS_NEW(TsChange, .subject = subject, .owner = owner, .metric = metric, .title = title);
    g_ptr_array_add(comparison->changes, change);
    return change;
}

char *ts_pooled_name(GRegex *worker_number, const char *name)
{
    return worker_number ? g_regex_replace_literal(worker_number, name, -1, 0, "*", 0, NULL) : g_strdup(name);
}

double ts_change_percent(const TsChange *change)
{
    if (change->values[0] == change->values[1])
        return 0;
    return change->values[0] == 0 ? NAN
                                  : 100 * (change->values[1] - change->values[0]) / fabs(change->values[0]);
}

static void keep_notable(GPtrArray *changes)
{
    guint n_kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        TsChange *change = g_steal_pointer(&changes->pdata[i]);
        if (change->is_significant || change->has_failed)
            changes->pdata[n_kept++] = change;
        else
            free_change(change);
    }
    g_ptr_array_set_size(changes, n_kept);
}

static void name_causes(const TsComparison *comparison)
{
    for (guint i = 0; i < MIN(comparison->changes->len, MAX_EXPLAINED_ROWS); i++) {
        TsChange *change = comparison->changes->pdata[i];
        if (change->measure != TS_MEASURE_LATENCY || !change->is_significant)
            continue;
        g_autoptr(TsChart) causes =
            ts_chart_causes(comparison->traces, comparison->worker_number, change, comparison->cancellable);
        if (causes && causes->n_columns > 0)
            change->cause = g_strdup(causes->column_labels[0]);
    }
}

static gboolean take_side(TsComparison *comparison, TsSide side, GError **error)
{
    const TsStore *store = ts_trace_store(comparison->traces[side]);
    const char *resolution = ts_store_property(store, TS_PROPERTY_RESOLUTION_NS);
    comparison->resolution_ns =
        MAX(comparison->resolution_ns, resolution ? g_ascii_strtoll(resolution, NULL, 10) : 1);
    const char *name = side ? "B" : "A";
    if (ts_is_partly_traced(comparison->traces[side]))
        g_ptr_array_add(
            comparison->notes,
            g_strdup_printf(_("%s is only partly traced. Totals that a gap may have lowered are not compared, "
                              "and its latencies are those of the waits that it shows."),
                            name));
    else if (ts_trace_has_losses(comparison->traces[side]))
        g_ptr_array_add(
            comparison->notes,
            g_strdup_printf(_("%s lost events. Totals that this may have lowered are not compared."), name));
    if (ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS))
        g_ptr_array_add(comparison->notes,
                        g_strdup_printf(_("The clock of %s does not count nanoseconds."), name));
    return comparison->queries[side]->range.end > comparison->queries[side]->range.begin ||
           ts_fail(error, TS_ERROR_INPUT, _("There is no time to compare in %s"), name);
}

/* Applications may log before and after the kernel's tracer, and that time must not thin the rates. */
static TsQuery *clip_to_known_time(TsTrace *trace, const TsQuery *query)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsQuery *clipped = ts_query_copy(query);
    gint64 begin = G_MAXINT64;
    gint64 end = G_MININT64;
    for (const TsSpans *spans = schedule->cpus; spans < schedule->cpus + schedule->n_cpus; spans++) {
        guint first = 0;
        guint last = spans->n;
        while (first < last && spans->values[first].kind == TS_SPAN_UNKNOWN)
            first++;
        while (last > first && spans->values[last - 1].kind == TS_SPAN_UNKNOWN)
            last--;
        begin = first < last ? MIN(begin, spans->times[first]) : begin;
        end = first < last ? MAX(end, spans->times[last]) : end;
    }
    if (begin < end && (schedule->evidence & TS_HAS_SWITCHES))
        ts_query_set_range(clipped, trace, MAX(begin, query->range.begin), MIN(end, query->range.end));
    return clipped;
}

TsTable *ts_compare(TsTrace *a, const TsQuery *query_a, TsTrace *b, const TsQuery *query_b,
                    GCancellable *cancellable, GError **error)
{
    TsOptions *options = query_a->options;
    g_autoptr(GRegex) worker_number =
        ts_options_get(options, "pool-workers", NULL) ? g_regex_new(WORKER_NUMBER, 0, 0, NULL) : NULL;
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(free_change);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TsQuery) known_a = clip_to_known_time(a, query_a);
    g_autoptr(TsQuery) known_b = clip_to_known_time(b, query_b);
    TsComparison comparison = {{a, b}, {known_a, known_b}, worker_number, 1, changes, notes, cancellable};
    if (!take_side(&comparison, TS_SIDE_A, error) || !take_side(&comparison, TS_SIDE_B, error))
        return NULL;

    ts_compare_latencies(&comparison);
    ts_compare_figures(&comparison);
    ts_rank_changes(changes);
    name_causes(&comparison);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !ts_apply_limits(changes, ts_options_get(options, TS_COMPARE_LIMITS_OPTION, ""), error))
        return NULL;
    if (changes->len == 0 || !((const TsChange *)changes->pdata[0])->is_significant)
        g_ptr_array_insert(notes, 0, g_strdup(_("Nothing changed significantly.")));
    g_ptr_array_add(notes,
                    g_strdup(_("One run a side is not a repeated experiment: a significant change (p < 0.01) "
                               "tells these two runs apart, not their systems.")));
    if (!ts_options_get(options, "all", NULL))
        keep_notable(changes);
    return ts_changes_table(&comparison);
}
