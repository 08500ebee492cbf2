#include "query/report.h"

#include "base/ordering.h"

#include <glib/gi18n-lib.h>

static GSList *reports;

static int compare_reports(gconstpointer a, gconstpointer b)
{
    const TsReport *x = a;
    const TsReport *y = b;
    return x->order != y->order ? TS_COMPARE(x->order, y->order) : strcmp(x->name, y->name);
}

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

TsTable *ts_report_run(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                       GError **error)
{
    if (!ts_options_check(query->options, report->options, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(TsTable) table = report->run(report, trace, query, cancellable, &failure);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (!table)
        ts_fail(error, TS_ERROR_INPUT, _("The report “%s” gave no result"), report->name);
    else if (report->ignores_tasks && ts_query_filters_tasks(query))
        ts_table_add_note(table, _("These figures cover all tasks: this report filters by CPU and time only."));
    return g_steal_pointer(&table);
}
