/* What our recorder tells of the decisions within load_balance. */
#include "analyses/balance/balance-builder.h"

#define GROUP_EVENT "sched_balance_group"
#define TASK_EVENT "sched_balance_task"

static TsAnswer parse_answer(TsText verdict)
{
    static const char *const verdicts[TS_N_ANSWERS] = {
        [TS_ANSWER_RUNNING] = "running",     [TS_ANSWER_OTHER] = "other",
        [TS_ANSWER_ASLEEP] = "asleep",       [TS_ANSWER_AFFINITY] = "affinity",
        [TS_ANSWER_THROTTLED] = "throttled", [TS_ANSWER_MIGRATION_DISABLED] = "migration-disabled",
        [TS_ANSWER_CACHE_HOT] = "cache-hot", [TS_ANSWER_ALLOWED] = "allowed",
    };
    for (TsAnswer answer = 0; answer < TS_N_ANSWERS; answer++)
        if (ts_text_equals(verdict, verdicts[answer]))
            return answer;
    return TS_ANSWER_OTHER;
}

/* A call that finds only pinned tasks searches again without their CPU. */
static void read_group(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsBalanceBuilder *builder = state;
    TsPassRef pass;
    if (!ts_balance_find_running(builder, event->cpu, event->time, &pass))
        return;
    TsPass *facts = ts_balance_edit_pass(builder, pass);
    facts->has_searched = TRUE;
    facts->has_found_group |= ts_event_int(event, fields[0], 0) != 0;
}

static guint16 read_cpu(const TsEvent *event, const TsField *field)
{
    const gint64 cpu = ts_event_int(event, field, TS_NO_CPU);
    return cpu >= 0 && cpu < TS_MAX_CPUS ? cpu : TS_NO_CPU;
}

/* Outside load_balance, it is a migration thread that asks. */
static void read_task(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    enum {
        TID,
        FROM,
        TO,
        VERDICT
    };
    TsBalanceBuilder *builder = state;
    TsPassRef pass;
    if (!ts_balance_find_running(builder, event->cpu, event->time, &pass))
        return;
    const gint32 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(builder->trace), tid, event->time);
    const TsCandidate candidate = {
        .time = event->time,
        .task = task ? task->index : TS_NO_TASK,
        .tid = tid,
        .from_cpu = read_cpu(event, fields[FROM]),
        .to_cpu = read_cpu(event, fields[TO]),
        .answer = parse_answer(ts_event_text(event, fields[VERDICT])),
    };
    ts_bulk_array_append(builder->balance->cpus[pass.cpu].candidates, candidate);
    ts_balance_edit_pass(builder, pass)->n_candidates++;
}

/* That a probe never fired tells as much as its events do. */
static gboolean was_probed(const TsStore *store, const char *event)
{
    const char *enabled = ts_store_property(store, TS_PROPERTY_ENABLED_EVENTS);
    return ts_store_has_event(store, event) || (enabled && ts_spellings_contain(enabled, event));
}

void ts_balance_bind_reasons(TsBalanceBuilder *builder, TsScan *scan)
{
    static const TsEventRule rules[] = {
        {GROUP_EVENT, read_group, {"found"}},
        {TASK_EVENT, read_task, {"pid", "src_cpu", "dst_cpu", "verdict"}},
    };
    const TsStore *store = ts_trace_store(builder->trace);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), builder);
    builder->balance->tells_groups = was_probed(store, GROUP_EVENT);
    builder->balance->tells_candidates = was_probed(store, TASK_EVENT);
}
