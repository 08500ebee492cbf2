#include "analyses/interrupts/ipis.h"
#include "base/ordering.h"
#include "query/cpu-grid.h"
#include "query/report.h"

enum {
    FROM,
    TO,
    CALLSITE,
    CALLBACK,
    COUNT,
};

static const TsColumn columns[] = {
    {"cpu", N_("From CPU"), TS_COLUMN_ID},
    {"target_cpu", N_("To CPU"), TS_COLUMN_ID},
    {"callsite", N_("Callsite"), TS_COLUMN_TEXT},
    {"callback", N_("Callback"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"count", N_("IPIs"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL | TS_COLUMN_SAMPLES},
    {0},
};

/* The IPIs that one CPU sent to another for one reason. */
typedef struct {
    guint cpu;
    const TsInstant *first;
    gint64 count;
} Kind;

static guint hash_kind(gconstpointer key)
{
    const Kind *kind = key;
    return ((kind->cpu * 8191 + kind->first->link_cpu) * 251 + kind->first->label) * 251 +
           kind->first->argument;
}

static gboolean is_same_kind(gconstpointer first, gconstpointer second)
{
    const Kind *a = first;
    const Kind *b = second;
    return a->cpu == b->cpu && a->first->link_cpu == b->first->link_cpu && a->first->label == b->first->label &&
           a->first->argument == b->first->argument;
}

TS_DEFINE_POINTER_ORDER(compare_counts, Kind, TS_COMPARE(b->count, a->count))

/* The CPU filter keeps what a CPU sent and what it got. */
static GPtrArray *count_kinds(const TsCpuInstants *ipis, const TsQuery *query)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_kind, is_same_kind);
    for (guint cpu = 0; cpu < ipis->cpus->len; cpu++) {
        const TsInstants *sent = ipis->cpus->pdata[cpu];
        for (guint i = ts_instants_seek(sent, query->range.begin);
             i < sent->n && ts_query_has_time(query, sent->items[i].time); i++) {
            const Kind key = {cpu, &sent->items[i]};
            if (!ts_query_has_cpu(query, cpu) && !ts_query_has_cpu(query, key.first->link_cpu))
                continue;
            Kind *kind = g_hash_table_lookup(seen, &key);
            if (!kind) {
                kind = g_memdup2(&key, sizeof key);
                g_hash_table_add(seen, kind);
                g_ptr_array_add(kinds, kind);
            }
            kind->count++;
        }
    }
    g_ptr_array_sort(kinds, compare_counts);
    return kinds;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    if (row == TS_NO_ROW)
        ts_table_chart_cpu_pairs(table, _("IPIs between CPUs"), FROM, TO, COUNT, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsCpuInstants *ipis = ts_ipis(ts_table_trace(table), cancellable);
    if (!ipis)
        return FALSE;
    g_autoptr(GPtrArray) kinds = count_kinds(ipis, query);
    TS_FOR_EACH_POINTER (const Kind, kind, kinds) {
        const TsInstant *first = kind->first;
        const TsCell cells[] = {
            ts_cell_int(kind->cpu),
            ts_cell_int(first->link_cpu),
            ts_cell_text(first->argument == TS_NO_LABEL ? NULL : ts_labels_name(ipis->labels, first->argument)),
            ts_cell_text(first->label == TS_UNNAMED_IPI ? NULL : ts_labels_name(ipis->labels, first->label)),
            ts_cell_int(kind->count),
        };
        const TsTarget target = {{first->time, first->time}, kind->cpu, TS_NO_TASK, first->event, "ipis"};
        ts_table_add_row(table, cells, &target);
    }
    if (ipis->is_from_analyzer)
        ts_table_add_note(table,
                          _("sched-analyzer often gives a callback the name of the function before it."));
    ts_table_set_charts(table, add_charts, NULL, NULL);
    return TRUE;
}

static gboolean has_ipis(const TsNeed *need, TsTrace *trace)
{
    return ts_ipis(trace, NULL)->cpus->len > 0;
}

static const TsNeed need_ipis = {
    .title = N_("IPIs"),
    .events = "ipi_send_cpu, ipi_send_cpumask",
    .spellings = "ipi_send_cpu|ipi_send_cpumask|ipi_raise",
    .is_met = has_ipis,
    .command = TS_RECORD_COMMAND,
    .signals = "ipi",
};

static const TsReport ipis_report = {
    .name = "ipis",
    .title = N_("IPIs"),
    .summary = N_("Inter-processor interrupts by sender, target, callsite and callback"),
    .page = N_("Balance"),
    .order = TS_REPORT_IPIS,
    .columns = columns,
    .needs = {&need_ipis},
    .run = run,
    .ignores_tasks = TRUE,
};
TS_REGISTER(ts_report_register, ipis_report)
