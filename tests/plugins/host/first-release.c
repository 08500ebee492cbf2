/* A plugin for a toy scheduler, built against the first release's header and against that of revision 1. It
 * uses every member of TsPlugin and of TsPluginHost, so that one which moves shows. It must never use anything
 * newer. */
#include <stdio.h>
#include <stdlib.h>
#include <timeslice-plugin.h>

#define TIMER_LEAD_NS 500000

/* Of the last switch to a thread. */
typedef struct {
    TsPluginTrace *trace;
    TsPluginPlace place;
    uint32_t event;
    const char *name;
    bool has_loss;
    char text[64];
} Run;

static const TsPluginHost *host;

static void start(const TsPluginHost *functions)
{
    host = functions;
}

static bool print_switch(const TsPluginEvent *event, char *text, size_t size)
{
    snprintf(text, size, "CPU %d goes to %d", event->cpu, (int)event->fields[0].integer);
    return true;
}

static void *begin_schedule(TsPluginTrace *trace)
{
    return trace;
}

static void end_schedule(void *trace)
{
}

static TsPluginThread thread_at(const TsPluginEvent *event, int field)
{
    return (TsPluginThread){.tid = (int32_t)event->fields[field].integer};
}

static void tell_wake(void *trace, const TsPluginEvent *event)
{
    TsPluginThread thread = thread_at(event, 0);
    thread.name = event->fields[1].bytes;
    thread.name_length = event->fields[1].length;
    host->set_state(trace, thread, TS_PLUGIN_STATE_WOKEN);
}

static void tell_switch(void *trace, const TsPluginEvent *event)
{
    host->switch_threads(trace, thread_at(event, 0), TS_PLUGIN_STATE_ASLEEP, thread_at(event, 1));
}

static void on_wake(void *state, const TsPluginEvent *event)
{
    const Run *run = state;
    host->add_timer(run->trace, (TsPluginTimer){.deadline = event->time - TIMER_LEAD_NS,
                                                .interrupt = TS_PLUGIN_NO_TIME,
                                                .handler_event = event->index,
                                                .wake_event = event->index});
}

static void on_switch(void *state, const TsPluginEvent *event)
{
    Run *run = state;
    run->place.end = event->time;
    if (event->fields[0].integer == 0)
        return;
    run->place = (TsPluginPlace){.begin = event->time, .tid = thread_at(event, 0).tid, .cpu = event->cpu};
    run->event = event->index;
}

static void run_report(const void *analysis, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Run *run = analysis;
    const TsPluginCell cells[] = {
        ts_plugin_text(run->name),
        ts_plugin_integer(run->place.end - run->place.begin),
        ts_plugin_integer(run->has_loss),
        ts_plugin_real(100.0 * (double)(run->place.end - run->place.begin) / (double)(end - begin)),
    };
    if (host->wants(table, run->place.begin, run->place.tid, run->place.cpu))
        host->add_row(table, cells, run->place);
    host->add_note(table, run->text);
}

static const TsPluginColumn columns[] = {
    {.key = "comm", .title = "Thread", .type = TS_PLUGIN_COLUMN_TASK_NAME, .flags = TS_PLUGIN_SUBJECT},
    {.key = "run_ns", .title = "Ran", .type = TS_PLUGIN_COLUMN_DURATION, .flags = TS_PLUGIN_TOTAL},
    {.key = "lossy", .title = "Lossy", .type = TS_PLUGIN_COLUMN_BOOLEAN, .flags = TS_PLUGIN_DETAIL},
    {.key = "share", .title = "Share", .type = TS_PLUGIN_COLUMN_PERCENT, .description = "Of the range"},
    {0},
};

static const TsPluginReport report = {
    .name = "toy-runs", .title = "Runs", .summary = "The last run", .columns = columns, .run = run_report};

static void *analyse(TsPluginTrace *trace)
{
    static const TsPluginLane lane = {.name = "toy-runs", .title = "Runs", .kind = TS_PLUGIN_LANE_SLICES};
    static const TsPluginRule rules[] = {{"toy_wake", on_wake}, {"toy_switch", on_switch, {"next"}}, {0}};
    Run *run = calloc(1, sizeof *run);
    if (!run || !host->has_event(trace, "toy_switch", "next") || host->has_event(trace, "toy_wake", "next"))
        abort();
    run->trace = trace;
    host->scan(trace, rules, run);
    run->name = host->task_name(trace, run->place.tid, run->place.begin);
    run->has_loss = host->has_loss(trace, run->place.cpu, run->place.begin, run->place.end);

    char length[16];
    host->format_duration(host->facts(trace)->end - host->facts(trace)->begin, length, sizeof length);
    snprintf(run->text, sizeof run->text, "%s in a trace of %s", host->event_text(trace, run->event), length);
    host->add_mark(trace, &lane, run->place, "Run", 0);
    host->add_finding(trace, &report, run->place, 0.9, run->text);
#if TS_PLUGIN_REVISION == 1
    const TsPluginPlace held = {run->place.begin - TIMER_LEAD_NS, run->place.begin, run->place.tid,
                                run->place.cpu};
    host->add_throttle(trace, held, "turn", false);
#endif
    return run;
}

const TsPlugin ts_plugin = {
    .abi = TS_PLUGIN_ABI,
    .revision = TS_PLUGIN_REVISION,
    .title = "Toy",
    .description = "A toy scheduler",
    .text_domain = "toy",
    .events = "toy_*",
    .record_command = "record-the-toy",
    .start = start,
    .printers = (const TsPluginPrinter[]){{"toy_switch", print_switch, {"next"}}, {0}},
    .switch_events = "toy_switch",
    .wake_events = "toy_wake",
    .begin_schedule = begin_schedule,
    .schedule_rules = (const TsPluginRule[]){{"toy_wake", tell_wake, {"pid", "name"}},
                                             {"toy_switch", tell_switch, {"prev", "next"}},
                                             {0}},
    .end_schedule = end_schedule,
    .analyse = analyse,
    .free_analysis = free,
    .reports = (const TsPluginReport *const[]){&report, NULL},
};
