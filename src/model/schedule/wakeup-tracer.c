/* The wake-up and the switch that the tracers wakeup, wakeup_rt and wakeup_dl log themselves. The scheduler's
 * own events of them may be in the trace or not, since what the tracer keeps starts and ends at these two. */
#include "model/schedule/builder.h"

/* The function tracer may log between two probes of one tracepoint. */
#define MOST_EVENTS_BETWEEN_TWINS 256

typedef struct {
    TsBuilder *builder;
    const TsStore *store;
    TsWakeSteps steps;
    gboolean has_pauses;
} Decoder;

enum {
    TID,
    NAME,
    PRIO,
    N_THREAD_FIELDS,
};

static TsThread read_thread(const TsEvent *event, const TsField *const *fields)
{
    const gint64 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    const gint64 prio = ts_event_int(event, fields[PRIO], TS_NO_PRIO);
    return (TsThread){
        .tid = tid >= 0 && tid <= G_MAXINT32 ? (gint32)tid : TS_NO_PID,
        /* It is kept in a byte. */
        .prio = (gint16)(prio == G_MAXUINT8                ? -1
                         : prio >= -1 && prio < G_MAXUINT8 ? prio
                                                           : TS_NO_PRIO),
        .name = ts_event_text(event, fields[NAME]),
    };
}

/* The scheduler's event of the same thing, and its field that names the task. */
typedef struct {
    const char *name;
    const char *field;
} Twin;

/* It looks in one direction, no further than the CPU's next switch. */
static gboolean finds_twin(const TsStore *store, guint index, int step, Twin twin, gint32 tid)
{
    const guint cpu = ts_store_slot(store, index)->cpu;
    for (guint n = 0, i = index + step; n < MOST_EVENTS_BETWEEN_TWINS && i < store->n_events; n++, i += step) {
        const TsEvent event = ts_store_event(store, i);
        const char *name = ts_class_short_name(event.klass);
        if (event.cpu != cpu)
            continue;
        if (g_str_equal(name, twin.name) &&
            ts_event_int(&event, ts_class_find_field(event.klass, twin.field), TS_NO_PID) == tid)
            return TRUE;
        if (g_str_equal(name, "sched_switch") || g_str_equal(name, "context_switch"))
            break;
    }
    return FALSE;
}

static gboolean has_twin(const TsStore *store, guint index, Twin twin, gint32 tid)
{
    return finds_twin(store, index, -1, twin, tid) || finds_twin(store, index, 1, twin, tid);
}

static void on_wakeup(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread current = read_thread(event, fields);
    const TsThread thread = read_thread(event, fields + N_THREAD_FIELDS);
    const gint64 cpu = ts_event_int(event, fields[2 * N_THREAD_FIELDS], -1);
    /* After a pause, only the wake-up tells who has the CPU that the task waits for. */
    if (decoder->has_pauses && cpu == event->cpu)
        ts_builder_resume(decoder->builder, event, index, &current);
    if (!has_twin(decoder->store, index, (Twin){"sched_wakeup", "pid"}, thread.tid) &&
        !has_twin(decoder->store, index, (Twin){"sched_wakeup_new", "pid"}, thread.tid))
        ts_builder_wake(decoder->builder, TS_SCHEDULER_LINUX, event, index, &thread, decoder->steps, cpu);
}

static void on_switch(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    /* In the order of the letters RSDTtXZPI. */
    static const TsLeaveState states[] = {TS_LEFT_RUNNABLE, TS_LEFT_SLEEPING, TS_LEFT_BLOCKED,
                                          TS_LEFT_SLEEPING, TS_LEFT_SLEEPING, TS_LEFT_DEAD,
                                          TS_LEFT_DEAD,     TS_LEFT_SLEEPING, TS_LEFT_SLEEPING};
    const Decoder *decoder = state;
    const TsThread prev = read_thread(event, fields);
    const TsThread next = read_thread(event, fields + N_THREAD_FIELDS);
    const guint64 left = ts_event_int(event, fields[2 * N_THREAD_FIELDS], -1);
    if (!has_twin(decoder->store, index, (Twin){"sched_switch", "next_pid"}, next.tid))
        ts_builder_switch(decoder->builder, TS_SCHEDULER_LINUX, event, index, &prev,
                          left < G_N_ELEMENTS(states) ? states[left] : TS_LEFT_UNKNOWN, &next);
}

#define THREADS "prev_pid", NULL, "prev_prio", "next_pid", "next_comm", "next_prio"

typedef enum {
    WAKEUP,
    SWITCH,
    N_RULES,
} Rule;

static const TsEventRule rules[N_RULES] = {
    [WAKEUP] = {"wakeup", on_wakeup, {THREADS, "next_cpu"}},
    [SWITCH] = {"context_switch", on_switch, {THREADS, "prev_state"}},
};

/* The names are common words, which other events may have too. */
static gboolean bind_rule(TsScan *scan, const TsStore *store, const TsEventRule *rule, gpointer state)
{
    gboolean any = FALSE;
    for (const TsClass *klass = store->classes; klass < store->classes + store->n_classes; klass++)
        if (ts_class_matches(klass, rule->events) && ts_class_find_field(klass, "next_cpu")) {
            ts_scan_bind(scan, klass, rule, state);
            any = TRUE;
        }
    return any;
}

typedef struct {
    TsBuilder *builder;
    gint64 since; /* the switch that ended the last wait; TS_NO_TIME during a wait */
} Pause;

static void begin_pause(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Pause *pause = state;
    if (pause->since == TS_NO_TIME)
        pause->since = event->time;
}

static void end_pause(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Pause *pause = state;
    if (pause->since != TS_NO_TIME)
        ts_builder_add_downtime(pause->builder, TS_NO_CPU, pause->since, event->time, TS_GAP_UNMARKED);
    pause->since = TS_NO_TIME;
}

/* The buffer itself holds wait after wait, and none of the switches between them. */
static void add_pauses(TsBuilder *builder, const TsStore *store)
{
    Pause pause = {builder, TS_NO_TIME};
    g_autoptr(TsScan) scan = ts_scan_new(store);
    bind_rule(scan, store, &(TsEventRule){rules[SWITCH].events, begin_pause}, &pause);
    bind_rule(scan, store, &(TsEventRule){rules[WAKEUP].events, end_pause}, &pause);
    ts_scan_run(scan, NULL);
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    const TsWakeSteps begins = ts_store_has_event(store, "sched_waking") ? TS_WAKE_MAY_BEGIN : TS_WAKE_BEGINS;
    Decoder *decoder = TS_NEW(Decoder, .builder = builder, .store = store, .steps = begins | TS_WAKE_COMPLETES);
    if (bind_rule(scan, store, &rules[WAKEUP], decoder))
        ts_builder_expect(builder, rules[WAKEUP].events, TS_HAS_WAKEUPS | TS_HAS_WAKEUP_TARGETS);
    if (bind_rule(scan, store, &rules[SWITCH], decoder)) {
        ts_builder_expect(builder, rules[SWITCH].events, TS_HAS_SWITCHES);
        decoder->has_pauses = !ts_store_has_event(store, "sched_switch");
        if (decoder->has_pauses)
            add_pauses(builder, store);
    }
    return decoder;
}

static const TsCoreDecoder wakeup_tracer_decoder = {attach, g_free};
TS_REGISTER(ts_core_decoder_register, wakeup_tracer_decoder)
