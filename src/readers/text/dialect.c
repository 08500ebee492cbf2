#include "readers/text/dialect.h"

#include "readers/text/text-values.h"

enum {
    SAMPLED_LINES = 200,
    ADDRESS_WIDTH = 16,
    MIN_RUNTIME_NS = 100 * 1000, /* shorter ones drown in the time that tracing takes */
    MIN_RUNTIMES = 5,
    TOLERANCE_PERCENT = 10,
};

static gboolean is_address(TsText column)
{
    guint64 address;
    ts_skip_blanks(&column);
    return !ts_starts_with(column, "0x") && ts_take_hex(&column, &address) && !column.length;
}

gboolean ts_skip_last_address_column(TsText *payload)
{
    for (gsize end = payload->length; end > ADDRESS_WIDTH; end--) {
        const char *column = payload->bytes + end - ADDRESS_WIDTH;
        if ((end == payload->length || payload->bytes[end] == ' ') && column[-1] == ' ' &&
            is_address((TsText){column, ADDRESS_WIDTH})) {
            *payload = ts_text_between(payload->bytes, column - 1);
            /* The column "addr", which a tracepoint leaves at 0. */
            ts_skip_last(payload, "               0");
            ts_skip_last_blanks(payload);
            return TRUE;
        }
    }
    return FALSE;
}

/* Some events end in a pointer of their own, but not all do. */
static gboolean has_address_column(TsText sample)
{
    TsText line;
    TsLineHead head;
    for (guint i = 0; i < SAMPLED_LINES && ts_take_event_line(&sample, &line, &head); i++)
        if (!ts_find(head.body, "PERF_RECORD_") && !ts_skip_last_address_column(&head.body))
            return FALSE;
    return TRUE;
}

static gboolean has_delta_times(TsText sample)
{
    guint n_lines = 0;
    guint n_backward = 0;
    gint64 last = 0;
    TsText line;
    TsLineHead head;
    for (; n_lines < SAMPLED_LINES && ts_take_event_line(&sample, &line, &head); last = head.time) {
        if (!n_lines++ && head.time)
            return FALSE;
        n_backward += head.time < last;
    }
    return 4 * n_backward > n_lines;
}

/* A digit of the flags that is taken for the time's makes that later, so the earliest time is a true one. */
static gint64 find_early_time(TsText sample)
{
    gint64 earliest = G_MAXINT64;
    TsText line;
    TsLineHead head;
    for (guint i = 0; i < SAMPLED_LINES && ts_take_event_line(&sample, &line, &head); i++)
        earliest = MIN(earliest, head.time);
    return earliest;
}

/* The nanoseconds that the kernel charges to the line's own task, or 0. */
static guint64 read_own_runtime(const TsLineHead *head)
{
    TsText body = head->body;
    guint64 pid;
    guint64 runtime;
    return ts_skip_past(&body, " pid=") && ts_take_decimal(&body, G_MAXINT32, &pid) &&
                   (gint32)pid == head->header.pid && ts_skip(&body, " runtime=") &&
                   ts_take_decimal(&body, G_MAXINT64, &runtime)
               ? runtime
               : 0;
}

/* The kernel prints a bare time only for a clock that does not count nanoseconds. trace-cmd does so for the
 * boot clock too, so the times are held against the run times in sched_stat_runtime. Without those, only the
 * form that trace-cmd gives to 100 s of uptime and more passes for the boot clock. */
static TsBareTimes judge_bare_times(TsText sample, const TsLineHead *first, gint64 early_time)
{
    g_autofree gint64 *charged_until = g_new0(gint64, TS_MAX_CPUS);
    guint n_runtimes = 0;
    guint n_agreeing = 0;
    TsLineHead head;

    while (sample.length) {
        if (!ts_parse_line_head_near(ts_take_line(&sample), early_time, &head) || head.cpu == TS_NO_CPU)
            continue;
        const guint64 runtime = ts_starts_with(head.body, "sched_stat_runtime:") ? read_own_runtime(&head) : 0;
        if (runtime >= MIN_RUNTIME_NS && charged_until[head.cpu]) {
            const double ratio = (double)(head.time - charged_until[head.cpu]) / (double)runtime;
            n_runtimes++;
            n_agreeing += ABS(ratio - 1) * 100 < TOLERANCE_PERCENT;
        }
        if (runtime || ts_starts_with(head.body, "sched_switch:"))
            charged_until[head.cpu] = head.time;
    }
    if (n_runtimes >= MIN_RUNTIMES)
        return 2 * n_agreeing > n_runtimes ? TS_BARE_TIMES_ARE_NS : TS_BARE_TIMES_ARE_TICKS;
    return first->is_time_unspaced ? TS_BARE_TIMES_MAY_BE_NS : TS_BARE_TIMES_ARE_TICKS;
}

TsDialect ts_learn_dialect(const TsTextLayout *layout)
{
    TsDialect dialect = {.bare_times = TS_BARE_TIMES_ARE_TICKS};
    TsText sample = ts_text_start(layout->events);
    TsText rest = sample;
    TsText line;
    TsLineHead first;
    if (!ts_take_event_line(&rest, &line, &first))
        return dialect;

    if (first.style == TS_STYLE_PERF) {
        dialect.has_delta_times = has_delta_times(sample);
        dialect.has_address_column = has_address_column(sample);
    } else if (!first.resolution) {
        dialect.early_time = find_early_time(sample);
        dialect.bare_times = judge_bare_times(sample, &first, dialect.early_time);
    }

    TsText tracer = layout->preamble;
    dialect.has_tracer =
        !layout->is_page && ts_skip_past(&tracer, "# tracer: ") && !ts_starts_with(tracer, "nop");
    if (dialect.has_tracer && (ts_starts_with(tracer, "wakeup") || ts_starts_with(tracer, "sched_switch")))
        dialect.tracer_tells_switches = !ts_find(layout->events, ": sched_switch: ");
    return dialect;
}
