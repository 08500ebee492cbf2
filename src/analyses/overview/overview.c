#include "analyses/overview/overview.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/wasted/wasted.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "base/units.h"
#include "model/gap-notes.h"
#include "model/latency-tracers.h"

/* Takes `value`. A NULL one is not listed. */
static void add_fact(GArray *facts, const char *key, const char *label, char *value)
{
    TsFact fact = {key, label};
    fact.value = value;
    if (value)
        g_array_append_val(facts, fact);
}

static char *copy_property(const TsStore *store, const char *key)
{
    const char *value = ts_store_property(store, key);
    return value && *value ? ts_text_dup(ts_text_of(value)) : NULL;
}

char *ts_describe_losses(TsTrace *trace)
{
    if (!ts_trace_has_losses(trace))
        return g_strdup(_("None"));
    g_autofree char *count = ts_format_count((gint64)ts_trace_count_lost(trace));
    if (ts_trace_count_uncounted_losses(trace) == 0)
        return g_steal_pointer(&count);
    return ts_trace_count_lost(trace) > 0 ? g_strdup_printf(_("More than %s"), count)
                                          : g_strdup(_("Some, not counted"));
}

static void add_schedule_facts(GArray *facts, TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    gint64 switches = 0;
    gint64 busy = 0;
    gint64 idle = 0;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const TsSpans *owners = &schedule->cpus[cpu];
        const TsSpanTotals totals = ts_spans_totals(owners, schedule->begin, schedule->end);
        busy += ts_sum_running(totals.ns) / schedule->n_cpus;
        idle += totals.ns[TS_SPAN_NONE] / schedule->n_cpus;
        for (guint i = 0; i < owners->n; i++)
            switches += owners->values[i].switched_in;
    }
    add_fact(facts, "coverage", _("Coverage"), ts_describe_coverage(schedule));
    add_fact(facts, "tasks", _("Tasks"), ts_format_count(schedule->n_tasks));
    add_fact(facts, "switches", _("Context switches"), ts_format_count(switches));
    if (ts_need_is_met(trace, &ts_need_wakeups))
        add_fact(facts, "wakeups", _("Wake-ups"), ts_format_count(schedule->n_wakeups));
    if (schedule->n_unfinished > 0)
        add_fact(facts, "wakeups_left_out", _("Wake-ups left out"), ts_format_count(schedule->n_unfinished));
    if (busy + idle > 0 && (schedule->evidence & TS_HAS_SWITCHES))
        add_fact(facts, "usage", _("CPU usage"),
                 ts_format_unit(100.0 * (double)busy / (double)(busy + idle), TS_UNIT_PERCENT));
}

static void add_facts(GArray *facts, TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    char *format = copy_property(store, TS_PROPERTY_FORMAT_DETAIL);
    add_fact(facts, "format", _("Format"), format ? format : copy_property(store, TS_PROPERTY_FORMAT));
    add_fact(facts, "kernel", _("Kernel"), copy_property(store, TS_PROPERTY_KERNEL));
    add_fact(facts, "host", _("Host"), copy_property(store, TS_PROPERTY_HOST));
    if (!ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS))
        add_fact(facts, "duration", _("Duration"), ts_format_duration(schedule->end - schedule->begin));
    add_fact(facts, "cpus", _("CPUs"), ts_format_count(schedule->n_cpus));
    add_fact(facts, "events", _("Events"), ts_format_count((gint64)ts_trace_count_events(trace)));
    if (ts_trace_count_track_events(trace) > 0)
        add_fact(facts, "track_events", _("Track events"),
                 ts_format_count((gint64)ts_trace_count_track_events(trace)));
    add_fact(facts, "lost", _("Lost events"), ts_describe_losses(trace));
    if (ts_need_is_met(trace, &ts_need_switches))
        add_schedule_facts(facts, trace);
}

static void add_needs(GPtrArray *needs, const TsNeed *const *declared, TsGravity least)
{
    for (guint i = 0; i < TS_MAX_NEEDS && declared[i]; i++)
        if (declared[i]->gravity >= least && !g_ptr_array_find(needs, declared[i], NULL))
            g_ptr_array_add(needs, (gpointer)declared[i]);
}

TS_DEFINE_POINTER_ORDER(compare_gravity, TsNeed, TS_COMPARE(b->gravity, a->gravity))

static void add_lacks(GArray *lacks, TsTrace *trace, GCancellable *cancellable)
{
    /* Whoever runs a latency tracer has one question, and no use for the other topics. */
    const TsGravity least =
        ts_is_of_latency_tracer(ts_trace_store(trace)) ? TS_NEEDED_FOR_MOST : TS_NEEDED_FOR_A_TOPIC;
    g_autoptr(GPtrArray) needs = g_ptr_array_new();
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (ts_report_applies(report, trace)) {
            add_needs(needs, report->needs, least);
            add_needs(needs, report->helped_by, least);
        }
    }
    g_ptr_array_sort(needs, compare_gravity);
    for (guint i = 0; i < needs->len && !g_cancellable_is_cancelled(cancellable); i++) {
        const TsNeed *need = needs->pdata[i];
        if (ts_need_is_missing(trace, need))
            g_array_append_vals(lacks, &(TsLack){_(need->title), need->events, ts_need_command(trace, need)},
                                1);
    }
}

TS_DEFINE_ORDER(compare_findings, TsFinding, TS_COMPARE(b->weight, a->weight))

/* What stopped the trace is about all that happened on its CPU meanwhile. */
static gboolean covers(const TsFinding *weightier, const TsTarget *delay)
{
    const TsTarget *target = &weightier->target;
    const gint64 middle = ts_range_at(delay->range, 0.5);
    return (target->task == delay->task || (weightier->weight >= TS_WEIGHT_OF_STOP &&
                                            target->cpu != TS_NO_CPU && target->cpu == delay->cpu)) &&
           target->range.begin <= middle && middle <= target->range.end &&
           ts_range_length(target->range) >= ts_range_length(delay->range) / 2;
}

static gboolean repeats_weightier(const GArray *findings, guint index)
{
    const TsFinding *own = &g_array_index(findings, TsFinding, index);
    const TsReport *report = own->report ? ts_report_find(own->report) : NULL;
    if (!report || !report->finds_delays || own->target.task == TS_NO_TASK)
        return FALSE;
    for (guint i = 0; i < index; i++)
        if (covers(&g_array_index(findings, TsFinding, i), &own->target))
            return TRUE;
    return FALSE;
}

static void rank_findings(GArray *findings)
{
    g_array_sort(findings, compare_findings);
    for (guint i = findings->len; i-- > 0;)
        if (repeats_weightier(findings, i))
            g_array_remove_index(findings, i);
}

static void clear_fact(gpointer fact)
{
    g_free(((TsFact *)fact)->value);
}

static void clear_lack(gpointer lack)
{
    g_free(((TsLack *)lack)->command);
}

static void clear_finding(gpointer finding)
{
    g_free(((TsFinding *)finding)->text);
}

static GArray *new_array(guint item_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, item_size);
    g_array_set_clear_func(array, clear);
    return array;
}

/* A job that wants a layer while another builds it leaves its core idle. So the two long chains of layers,
 * which need nothing of each other, start first, and the jobs that only look at layers come last. */
typedef enum {
    JOB_INTERRUPTS,
    JOB_WASTED,
    JOB_FACTS,
    FIRST_FINDER_JOB,
} Job;

typedef struct {
    const TsReport *report;
    GArray *findings;
} Finder;

typedef struct {
    TsTrace *trace;
    TsOverview *overview;
    GArray *finders; /* in the order of the reports */
    GCancellable *cancellable;
} Survey;

static void clear_finder(gpointer finder)
{
    g_array_unref(((Finder *)finder)->findings);
}

static GArray *list_finders(TsTrace *trace)
{
    GArray *finders = new_array(sizeof(Finder), clear_finder);
    /* Findings are weighed and worded as times. */
    if (ts_store_property(ts_trace_store(trace), TS_PROPERTY_CLOCK_IS_NOT_NS))
        return finders;
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (report->find && ts_report_applies(report, trace))
            g_array_append_vals(finders, &(Finder){.report = report, .findings = TS_ARRAY_OF(TsFinding)}, 1);
    }
    return finders;
}

static void do_job(guint job, gpointer data)
{
    const Survey *survey = data;
    if (g_cancellable_is_cancelled(survey->cancellable) || (job < JOB_FACTS && survey->finders->len == 0))
        return;
    if (job == JOB_INTERRUPTS) {
        ts_interrupts(survey->trace, survey->cancellable);
    } else if (job == JOB_WASTED) {
        ts_wasted(survey->trace, survey->cancellable);
    } else if (job == JOB_FACTS) {
        add_facts(survey->overview->facts, survey->trace);
    } else if (job - FIRST_FINDER_JOB < survey->finders->len) {
        const Finder *finder = &g_array_index(survey->finders, Finder, job - FIRST_FINDER_JOB);
        finder->report->find(finder->report, survey->trace, finder->findings, survey->cancellable);
    } else {
        survey->overview->warnings = ts_list_all_warnings(survey->trace, survey->cancellable);
        add_lacks(survey->overview->lacks, survey->trace, survey->cancellable);
    }
}

TsOverview *ts_overview_new(TsTrace *trace, GCancellable *cancellable)
{
    g_autoptr(TsOverview) overview = TS_NEW(TsOverview, .facts = new_array(sizeof(TsFact), clear_fact),
                                            .lacks = new_array(sizeof(TsLack), clear_lack),
                                            .findings = new_array(sizeof(TsFinding), clear_finding));
    g_autoptr(GArray) finders = list_finders(trace);
    Survey survey = {.trace = trace, .overview = overview, .finders = finders, .cancellable = cancellable};
    ts_parallel_for(FIRST_FINDER_JOB + finders->len + 1, do_job, &survey);
    TS_FOR_EACH (const Finder, finder, finders)
        g_array_append_vals(overview->findings, finder->findings->data, finder->findings->len);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    rank_findings(overview->findings);
    return g_steal_pointer(&overview);
}

void ts_overview_free(TsOverview *overview)
{
    g_array_unref(overview->facts);
    g_strfreev(overview->warnings);
    g_array_unref(overview->lacks);
    g_array_unref(overview->findings);
    g_free(overview);
}

static const TsColumn columns[] = {
    {"kind", N_("Kind"), TS_COLUMN_TEXT},
    {"subject", N_("Subject"), TS_COLUMN_TEXT},
    {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    {"text", N_("Details"), TS_COLUMN_TEXT},
    {0},
};

static void add_row(TsTable *table, const char *kind, const char *subject, const char *text, TsTarget target)
{
    const TsCell cells[] = {ts_cell_text(kind), ts_cell_text(subject),
                            ts_cell_int_if(target.range.begin != TS_NO_TIME, target.range.begin),
                            ts_cell_text(text)};
    ts_table_add_row(table, cells, &target);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    g_autoptr(TsOverview) overview = ts_overview_new(trace, cancellable);
    if (!overview)
        return FALSE;
    TS_FOR_EACH (const TsFact, fact, overview->facts)
        add_row(table, "fact", fact->key, fact->value, TS_NO_TARGET);
    for (guint i = 0; overview->warnings[i]; i++)
        add_row(table, "warning", NULL, overview->warnings[i], TS_NO_TARGET);
    TS_FOR_EACH (const TsFinding, finding, overview->findings)
        add_row(table, "finding", finding->report, finding->text, finding->target);
    TS_FOR_EACH (const TsLack, lack, overview->lacks)
        add_row(table, "missing", lack->what, lack->command, TS_NO_TARGET);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    if (query->cpus || ts_query_filters_tasks(query) || query->range.begin > schedule->begin ||
        query->range.end < schedule->end)
        ts_table_add_note(table, _("The overview always covers the whole trace."));
    return TRUE;
}

/* It names no page, since the window has one of its own for it. */
static const TsReport overview_report = {
    .name = "overview",
    .title = N_("Overview"),
    .summary = N_("What the trace holds, what it lacks, and what is worth a look"),
    .order = TS_REPORT_OVERVIEW,
    .columns = columns,
    .run = run,
};
TS_REGISTER(ts_report_register, overview_report)
