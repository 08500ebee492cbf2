/* Plugins' reports, among the built-in ones. */
#include "plugins/host/hosting.h"

#define MAX_COLUMNS 64

typedef struct {
    TsReport report;
    const TsPlugin *plugin;
    const TsPluginReport *own;
    guint n_columns;
    TsColumn columns[MAX_COLUMNS + 1];
} Report;

struct TsPluginTable {
    TsTable *table;
    const Report *report;
    const TsQuery *query;
    TsPluginTrace trace;
};

static const TsColumnType column_types[] = {
    [TS_PLUGIN_COLUMN_COUNT] = TS_COLUMN_COUNT,         [TS_PLUGIN_COLUMN_ID] = TS_COLUMN_ID,
    [TS_PLUGIN_COLUMN_DURATION] = TS_COLUMN_DURATION,   [TS_PLUGIN_COLUMN_TIME] = TS_COLUMN_TIME,
    [TS_PLUGIN_COLUMN_BOOLEAN] = TS_COLUMN_BOOLEAN,     [TS_PLUGIN_COLUMN_REAL] = TS_COLUMN_REAL,
    [TS_PLUGIN_COLUMN_PERCENT] = TS_COLUMN_PERCENT,     [TS_PLUGIN_COLUMN_TEXT] = TS_COLUMN_TEXT,
    [TS_PLUGIN_COLUMN_TASK_NAME] = TS_COLUMN_TASK_NAME,
};

static gboolean is_complete(const TsPluginReport *report)
{
    if (!report->name || !report->title || !report->summary || !report->columns || !report->run)
        return FALSE;
    guint n = 0;
    for (; report->columns[n].key; n++)
        if (n == MAX_COLUMNS || !report->columns[n].title ||
            (guint)report->columns[n].type >= G_N_ELEMENTS(column_types))
            return FALSE;
    return n > 0;
}

gboolean ts_check_plugin_reports(const TsPlugin *plugin, GError **error)
{
    for (const TsPluginReport *const *report = plugin->reports; report && *report; report++) {
        if (!is_complete(*report))
            return ts_fail(error, TS_ERROR_INPUT, _("One of its reports is incomplete."));
        if (ts_report_find((*report)->name))
            return ts_fail(error, TS_ERROR_INPUT, _("There is a report “%s” already."), (*report)->name);
    }
    return TRUE;
}

static gboolean run(const TsReport *base, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const Report *report = (const Report *)base;
    const TsAnalysis *analysis = ts_analysis(report->plugin, ts_table_trace(table), cancellable);
    TsPluginTable handle = {table, report, query,
                            ts_plugin_trace_of(ts_trace_store(ts_table_trace(table)), cancellable)};
    handle.trace.trace = ts_table_trace(table);
    handle.trace.is_analysed = TRUE;
    if (analysis)
        report->own->run(analysis->state, &handle, query->range.begin, query->range.end);
    ts_plugin_trace_clear(&handle.trace);
    return TRUE;
}

static void copy_findings(const TsReport *report, const TsAnalysis *analysis, GArray *findings)
{
    for (guint i = 0; analysis && i < analysis->findings->len; i++) {
        TsFinding finding = g_array_index(analysis->findings, TsFinding, i);
        if (finding.report == report->name) {
            finding.text = g_strdup(finding.text);
            g_array_append_val(findings, finding);
        }
    }
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsPlugin *plugin = ((const Report *)report)->plugin;
    copy_findings(report, ts_analysis(plugin, trace, cancellable), findings);
    copy_findings(report, ts_conclusion(plugin, trace, cancellable), findings);
}

static TsColumn column_of(const TsPlugin *plugin, const TsPluginColumn *column)
{
    /* The plugin header has no flags for the last two, which go by the usual keys. */
    const TsColumnFlags flags =
        (column->flags & TS_PLUGIN_DETAIL ? TS_COLUMN_DETAIL : 0) |
        (column->flags & TS_PLUGIN_SUBJECT ? TS_COLUMN_SUBJECT : 0) |
        (column->flags & TS_PLUGIN_TOTAL ? TS_COLUMN_TOTAL : 0) |
        (column->flags & TS_PLUGIN_LEVEL ? TS_COLUMN_LEVEL : 0) |
        (column->flags & TS_PLUGIN_SUBJECT && g_str_equal(column->key, "cpu") ? TS_COLUMN_OF_CPU : 0) |
        (ts_spellings_contain("count|samples|switch_ins|switches", column->key) ? TS_COLUMN_SAMPLES : 0);
    return (TsColumn){column->key, ts_plugin_translate(plugin, column->title), column_types[column->type],
                      flags, ts_plugin_translate(plugin, column->description)};
}

/* It lasts as long as the program. */
static const TsNeed *new_need(const TsPlugin *plugin)
{
    g_auto(GStrv) names = g_strsplit(plugin->events, "|", -1);
    const TsNeed need = {
        .title = ts_plugin_translate(plugin, plugin->title),
        .events = g_strjoinv(", ", names),
        .spellings = plugin->events,
        .command = plugin->record_command ? plugin->record_command
                                          : g_strdup_printf("sudo trace-cmd record -e '%s' sleep 5", names[0]),
    };
    return g_memdup2(&need, sizeof need);
}

void ts_register_plugin_reports(const TsPlugin *plugin)
{
    static TsReportOrder order = TS_REPORT_FIRST_PLUGIN;
    for (const TsPluginReport *const *own = plugin->reports; own && *own; own++) {
        Report *report = g_new0(Report, 1);
        report->report = (TsReport){
            .name = (*own)->name,
            .title = ts_plugin_translate(plugin, (*own)->title),
            .summary = ts_plugin_translate(plugin, (*own)->summary),
            .page = ts_plugin_translate(plugin, plugin->title),
            .order = order++,
            .columns = report->columns,
            .needs = {new_need(plugin)},
            .is_specialist = TRUE,
            .run = run,
            .find = find,
        };
        report->plugin = plugin;
        report->own = *own;
        for (const TsPluginColumn *column = (*own)->columns; column->key; column++)
            report->columns[report->n_columns++] = column_of(plugin, column);
        ts_report_register(&report->report);
    }
}

static bool wants(TsPluginTable *table, int64_t time, int32_t tid, int32_t cpu)
{
    const TsQuery *query = table->query;
    if ((time != TS_PLUGIN_NO_TIME && !ts_query_has_time(query, time)) ||
        (query->cpus && (cpu < 0 || !ts_query_has_cpu(query, cpu))))
        return false;
    if (!ts_query_filters_tasks(query))
        return true;
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(ts_table_trace(table->table)), tid, time);
    return task && ts_query_has_task(query, task);
}

/* Text that has to be mended is left in `mended`. */
static TsCell cell_of(const TsPluginCell *cell, TsColumnType type, char **mended)
{
    if (type == TS_COLUMN_REAL || type == TS_COLUMN_PERCENT)
        return cell->kind == TS_PLUGIN_REAL ? ts_cell_real(cell->real) : ts_cell_null();
    if (type != TS_COLUMN_TEXT && type != TS_COLUMN_TASK_NAME)
        return ts_cell_int_if(cell->kind == TS_PLUGIN_INTEGER, cell->integer);
    if (cell->kind != TS_PLUGIN_TEXT || !cell->text)
        return ts_cell_null();
    if (!g_utf8_validate(cell->text, -1, NULL))
        *mended = g_utf8_make_valid(cell->text, -1);
    return ts_cell_text(*mended ? *mended : cell->text);
}

static void add_row(TsPluginTable *table, const TsPluginCell *cells, TsPluginPlace place)
{
    const Report *report = table->report;
    TsCell row[MAX_COLUMNS];
    char *mended[MAX_COLUMNS] = {0};
    for (guint i = 0; i < report->n_columns; i++)
        row[i] = cell_of(&cells[i], report->columns[i].type, &mended[i]);
    const TsTarget target = ts_target_of_place(ts_table_trace(table->table), place);
    ts_table_add_row(table->table, row, &target);
    for (guint i = 0; i < report->n_columns; i++)
        g_free(mended[i]);
}

static void add_note(TsPluginTable *table, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    ts_table_add_note(table->table, "%s", valid);
}

static TsPluginTrace *trace_of(TsPluginTable *table)
{
    return &table->trace;
}

void ts_host_fill_reports(TsPluginHost *host)
{
    host->trace_of = trace_of;
    host->wants = wants;
    host->add_row = add_row;
    host->add_note = add_note;
}
