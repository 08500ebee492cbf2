/* Linux's hrtimers as a source of timers. */
#include "decoders/scheduling/timers.h"
#include "model/scan.h"

/* A handler in an interrupt, inside a handler in a softirq. */
#define MAX_NESTING 2
/* Further from the trace's monotonic clock than this, a timer is on another clock. */
#define MAX_CLOCK_DISTANCE_NS 1000000000

typedef struct {
    gint64 address;
    gint64 expires; /* on the timer's own clock; TS_NO_TIME once it has fired */
    gint64 started;
} Timer;

typedef struct {
    gint64 address;
    gint64 began;
    TsTimerExpiry expiry;
} Handler;

typedef struct {
    guint n_open;
    Handler open[MAX_NESTING];
    /* The kernel reads its clock once for a batch of timers, so the batch's first event is nearest to it. */
    gint64 now;
    gint64 time_of_now;
} CpuState;

typedef struct {
    TsTimers *timers;
    TsCoverage *coverage;
    GHashTable *armed; /* Timer, by address */
    guint n_cpus;
    CpuState *cpus;
    gboolean is_clock_ns;
    gboolean is_clock_monotonic;
} Builder;

enum {
    FIELD_ADDRESS,
    FIELD_TIME
};

static void on_start(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    const gint64 address = ts_event_int(event, fields[FIELD_ADDRESS], 0);
    if (address == 0)
        return;
    Timer *timer = g_hash_table_lookup(builder->armed, &address);
    if (!timer) {
        timer = g_new(Timer, 1);
        timer->address = address;
        g_hash_table_add(builder->armed, timer);
    }
    timer->expires = ts_event_int(event, fields[FIELD_TIME], TS_NO_TIME);
    timer->started = event->time;
}

/* Lateness is a difference on the timer's own clock, so the trace's clock may have any offset. */
static gint64 take_deadline(Builder *builder, const CpuState *cpu, gint64 address)
{
    Timer *timer = g_hash_table_lookup(builder->armed, &address);
    if (!timer)
        return TS_NO_TIME;
    const gint64 expires = timer->expires;
    timer->expires = TS_NO_TIME;
    gint64 deadline;
    if (!builder->is_clock_ns || expires < 0 || cpu->now < 0 ||
        ts_coverage_first_gap(builder->coverage, TS_NO_CPU, timer->started, cpu->time_of_now) != TS_NO_TIME ||
        __builtin_sub_overflow(cpu->time_of_now, cpu->now - expires, &deadline))
        return TS_NO_TIME;
    /* A timer set for the past is due when it is set. */
    return MAX(deadline, timer->started);
}

static void on_entry(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->n_cpus)
        return;
    CpuState *cpu = &builder->cpus[event->cpu];
    const gint64 address = ts_event_int(event, fields[FIELD_ADDRESS], 0);
    const gint64 now = ts_event_int(event, fields[FIELD_TIME], TS_NO_TIME);
    if (now != cpu->now) {
        cpu->now = now;
        const gboolean is_same_clock = builder->is_clock_monotonic && now >= 0 && now <= event->time &&
                                       event->time - now < MAX_CLOCK_DISTANCE_NS;
        cpu->time_of_now = is_same_clock ? now : event->time;
    }
    if (cpu->n_open == MAX_NESTING)
        memmove(cpu->open, cpu->open + 1, --cpu->n_open * sizeof(Handler));
    cpu->open[cpu->n_open++] =
        (Handler){address, event->time, {take_deadline(builder, cpu, address), TS_NO_TIME, index}};
}

static void on_exit_event(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->n_cpus)
        return;
    CpuState *cpu = &builder->cpus[event->cpu];
    const gint64 address = ts_event_int(event, fields[FIELD_ADDRESS], 0);
    while (cpu->n_open > 0) {
        Handler *handler = &cpu->open[--cpu->n_open];
        if (handler->address != address)
            continue;
        handler->expiry.last_event = index;
        if (ts_coverage_first_gap(builder->coverage, event->cpu, handler->began, event->time) == TS_NO_TIME)
            ts_timers_add(builder->timers, &handler->expiry);
        return;
    }
}

static void collect(const TsTimerSource *source, TsTrace *trace, TsTimers *timers, GCancellable *cancellable)
{
    static const TsEventRule rules[] = {
        {"hrtimer_start|timer_hrtimer_start", on_start, {"hrtimer", "expires"}},
        {"hrtimer_expire_entry|timer_hrtimer_expire_entry", on_entry, {"hrtimer", "now"}},
        {"hrtimer_expire_exit|timer_hrtimer_expire_exit", on_exit_event, {"hrtimer"}},
    };
    const TsStore *store = ts_trace_store(trace);
    g_autoptr(GHashTable) armed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree CpuState *cpus = g_new0(CpuState, store->n_cpus);
    Builder builder = {timers,
                       NULL,
                       armed,
                       store->n_cpus,
                       cpus,
                       !ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS),
                       g_strcmp0(ts_store_property(store, TS_PROPERTY_CLOCK), "mono") == 0};
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &builder);
    g_autoptr(TsCoverage) coverage = builder.coverage = ts_trace_coverage(trace, scan);
    ts_scan_run(scan, cancellable);
}

static const TsTimerSource hrtimers = {collect};
TS_REGISTER(ts_timer_source_register, hrtimers)
