#include "query/report.h"

#include "base/ordering.h"
#include "query/membership.h"

static GSList *reports;

void ts_findings_add(GArray *findings, double weight, const char *report, TsTarget target, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    const TsFinding finding = {weight, g_strdup_vprintf(format, arguments), report, target};
    va_end(arguments);
    g_array_append_val(findings, finding);
}

TS_DEFINE_ORDER(compare_reports, TsReport,
                a->order != b->order ? TS_COMPARE(a->order, b->order) : strcmp(a->name, b->name))

void ts_report_register(const TsReport *report)
{
    reports = g_slist_insert_sorted(reports, (gpointer)report, compare_reports);
}

const GSList *ts_reports(void)
{
    return reports;
}

const TsReport *ts_report_find(const char *name)
{
    for (const GSList *link = reports; link; link = link->next)
        if (g_str_equal(((const TsReport *)link->data)->name, name))
            return link->data;
    return NULL;
}

gboolean ts_report_applies(const TsReport *report, TsTrace *trace)
{
    for (guint i = 0; report->is_specialist && i < TS_MAX_NEEDS && report->needs[i]; i++)
        if (!ts_need_is_met(trace, report->needs[i]))
            return FALSE;
    return TRUE;
}

static void note_filters(const TsReport *report, TsTable *table, const TsQuery *query)
{
    TsTrace *trace = ts_table_trace(table);
    if (report->ignores_tasks) {
        if (ts_query_filters_tasks(query))
            ts_table_add_note(table,
                              _("These figures cover all tasks: this report filters by CPU and time only."));
        return;
    }
    g_autofree char *unknown = ts_describe_unknown_members(trace, query);
    if (unknown)
        ts_table_add_note(table, "%s", unknown);
    if (!report->follows_moves && ts_query_has_moved_task(query, ts_trace_schedule(trace)))
        ts_table_add_note(table,
                          _("A task that was in the cgroup for a part of the range counts for all of it."));
}

static void add_declared(const TsReport *report, TsTable *table, const TsQuery *query,
                         GCancellable *cancellable)
{
    /* An option may have given a specialist its rows from other events. */
    const gboolean lacks_nothing = report->is_specialist && ts_table_n_rows(table) > 0;
    for (guint i = 0; !lacks_nothing && i < TS_MAX_NEEDS && report->needs[i]; i++)
        if (!ts_table_require(table, report->needs[i]))
            break;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (report->warn)
        report->warn(ts_table_trace(table), query->options, builder, cancellable);
    g_auto(GStrv) warnings = g_strv_builder_end(builder);
    for (guint i = 0; warnings[i]; i++)
        ts_table_add_warning(table, warnings[i]);
    note_filters(report, table, query);
}

TsTable *ts_report_run(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                       GError **error)
{
    if (!ts_options_check(query->options, report->options, error))
        return NULL;
    if (report->task_request && !ts_query_filters_tasks(query)) {
        ts_fail(error, TS_ERROR_NEEDS_TASK, "%s", _(report->task_request));
        return NULL;
    }
    const TsColumn *columns = report->choose_columns ? report->choose_columns(query->options) : report->columns;
    guint n_columns = 0;
    while (columns[n_columns].key)
        n_columns++;
    g_autoptr(TsTable) table = ts_table_new(trace, columns, n_columns);
    ts_table_set_colouring(table, &query->colouring);
    g_autoptr(GError) failure = NULL;
    const gboolean has_run = report->run(report, table, query, cancellable, &failure);
    if (has_run)
        add_declared(report, table, query, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (!has_run)
        g_propagate_error(error, g_steal_pointer(&failure));
    return has_run ? g_steal_pointer(&table) : NULL;
}

GStrv ts_list_all_warnings(TsTrace *trace, GCancellable *cancellable)
{
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    g_strv_builder_addv(warnings, (const char **)ts_trace_warnings(trace));
    for (const GSList *link = reports; link; link = link->next) {
        const TsReport *report = link->data;
        if (report->warn)
            report->warn(trace, NULL, warnings, cancellable);
    }
    return g_strv_builder_end(warnings);
}
