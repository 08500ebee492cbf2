#include "analyses/tracers/noise.h"

#include "analyses/interrupts/interrupt-events.h"
#include "analyses/tracers/noise-placing.h"
#include "base/units.h"
#include "model/latency-tracers.h"

#include <glib/gi18n-lib.h>

#define SOURCE_EVENTS "thread_noise|softirq_noise|irq_noise|nmi_noise"
#define MAX_NAME_LENGTH 127

typedef struct {
    TsBulkArray *logged;     /* TsLoggedNoise */
    gboolean is_in_timerlat; /* it has taken a sample, and that interrupt has yet to end */
} Cpu;

typedef struct {
    TsNoiseLog *log;
    Cpu *cpus;
} Reader;

static guint hash_source(gconstpointer key)
{
    const TsNoiseSource *source = key;
    return g_str_hash(source->name) + (guint)source->number * 31 + source->kind;
}

static gboolean sources_equal(gconstpointer first, gconstpointer second)
{
    const TsNoiseSource *a = first;
    const TsNoiseSource *b = second;
    return a->kind == b->kind && a->number == b->number && g_str_equal(a->name, b->name);
}

static void free_source(gpointer data)
{
    TsNoiseSource *source = data;
    g_free(source->name);
    g_free(source->title);
    g_free(source);
}

static char *make_title(const TsNoiseSource *source)
{
    if (source->kind == TS_NOISE_IRQ)
        return g_strdup_printf("%s:%d", source->name, source->number);
    return source->kind == TS_NOISE_SOFTIRQ ? g_strdup_printf(_("%s softirq"), source->name)
                                            : g_strdup(source->name);
}

static const TsNoiseSource *find_source(TsNoiseLog *log, TsNoiseKind kind, gint64 number, TsText name)
{
    char bytes[MAX_NAME_LENGTH + 1] = "";
    if (name.length > 0)
        memcpy(bytes, name.bytes, MIN(name.length, MAX_NAME_LENGTH));
    g_autofree char *mended = g_utf8_validate(bytes, -1, NULL) ? NULL : ts_text_dup(ts_text_of(bytes));
    const TsNoiseSource key = {kind, number >= 0 && number <= G_MAXINT32 ? (gint32)number : TS_NO_NOISE_NUMBER,
                               mended ? mended : bytes};
    TsNoiseSource *source = g_hash_table_lookup(log->sources, &key);
    if (!source) {
        source = TS_NEW(TsNoiseSource, kind, key.number, g_strdup(key.name), make_title(&key));
        source->label = ts_labels_add(log->labels, ts_text_of(source->title));
        g_hash_table_add(log->sources, source);
        g_hash_table_insert(log->titled, source->title, source);
    }
    return source;
}

/* Every rule of a noise starts with these. */
enum {
    START,
    DURATION,
    NUMBER,
    NAME,
};

static void add_noise(Reader *reader, const TsEvent *event, guint index, const TsField *const *fields,
                      TsNoiseKind kind, TsText name)
{
    TsLoggedNoise noise = {.time = event->time,
                           .start = ts_event_int(event, fields[START], -1),
                           .duration = ts_event_int(event, fields[DURATION], -1),
                           .event = index};
    /* A start of 0 is that of a noise which was under way before the kernel began to measure. */
    if (event->cpu >= reader->log->n_cpus || noise.start <= 0 || noise.start > TS_TIME_LIMIT ||
        noise.duration < 0 || noise.duration > TS_TIME_LIMIT)
        return;
    Cpu *cpu = &reader->cpus[event->cpu];
    const gboolean has_number = kind >= TS_NOISE_THREAD && kind <= TS_NOISE_IRQ;
    noise.source =
        find_source(reader->log, kind, has_number ? ts_event_int(event, fields[NUMBER], -1) : -1, name);
    const TsLoggedNoise *last =
        cpu->logged->len > 0 ? &g_array_index(cpu->logged, TsLoggedNoise, cpu->logged->len - 1) : NULL;
    /* Each instance of the tracer logs it. */
    if (last && last->source == noise.source && last->start == noise.start)
        return;
    noise.ran_timerlat = kind == TS_NOISE_IRQ && cpu->is_in_timerlat;
    cpu->is_in_timerlat &= kind == TS_NOISE_NMI;
    ts_bulk_array_append(cpu->logged, noise);
}

static void on_thread(gpointer reader, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_noise(reader, event, index, fields, TS_NOISE_THREAD, ts_event_text(event, fields[NAME]));
}

static void on_softirq(gpointer reader, const TsEvent *event, guint index, const TsField *const *fields)
{
    const char *name = ts_softirq_name(ts_event_int(event, fields[NUMBER], -1));
    add_noise(reader, event, index, fields, TS_NOISE_SOFTIRQ, ts_text_of(name ? name : "?"));
}

static void on_irq(gpointer reader, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_noise(reader, event, index, fields, TS_NOISE_IRQ, ts_event_text(event, fields[NAME]));
}

static void on_nmi(gpointer reader, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_noise(reader, event, index, fields, TS_NOISE_NMI, ts_text_of("NMI"));
}

static void on_detour(gpointer reader, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (ts_event_int(event, fields[NUMBER], -1) == 0)
        add_noise(reader, event, index, fields, TS_NOISE_HARDWARE, ts_text_of("HW"));
    else
        add_noise(reader, event, index, fields, TS_NOISE_DETOUR, ts_text_of(_("Detour")));
}

static void on_timerlat(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    if (event->cpu < reader->log->n_cpus)
        reader->cpus[event->cpu].is_in_timerlat = ts_event_int(event, fields[0], -1) == 0;
}

static gint64 read_microseconds(const TsEvent *event, const TsField *field)
{
    const gint64 us = ts_event_int(event, field, -1);
    return us >= 0 && us <= TS_TIME_LIMIT / TS_NS_PER_US ? us * TS_NS_PER_US : -1;
}

#define PERIOD_FIELDS \
    "runtime", "thread_count", "softirq_count", "irq_count", "nmi_count", "hw_count", "noise", "max_sample"

static void on_period(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    TsNoisePeriod period = {.end = event->time,
                            .runtime = read_microseconds(event, fields[0]),
                            .noise = read_microseconds(event, fields[TS_NOISE_HARDWARE + 1]),
                            .longest = read_microseconds(event, fields[TS_NOISE_HARDWARE + 2]),
                            .event = index};
    if (event->cpu >= reader->log->n_cpus || period.noise < 0 || period.longest < 0)
        return;
    for (TsNoiseKind kind = TS_NOISE_THREAD; kind <= TS_NOISE_HARDWARE; kind++)
        period.counts[kind] = (guint32)ts_event_int(event, fields[kind], 0);
    TsBulkArray *periods = reader->log->cpus[event->cpu].periods;
    const TsNoisePeriod *last =
        periods->len > 0 ? &g_array_index(periods, TsNoisePeriod, periods->len - 1) : NULL;
    /* Two periods cannot overlap, so that is another instance's copy. */
    if (!last || period.end - last->end >= period.runtime / 2)
        ts_bulk_array_append(periods, period);
}

const char *ts_timerlat_events(const TsStore *store)
{
    return ts_store_has_event(store, "timerlat") ? "timerlat" : "timerlat_sample";
}

static gpointer build_log(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsEventRule rules[] = {
        {"thread_noise", on_thread, {"start", "duration", "pid", "comm"}},
        {"softirq_noise", on_softirq, {"start", "duration", "vector"}},
        {"irq_noise", on_irq, {"start", "duration", "vector", "desc"}},
        {"nmi_noise", on_nmi, {"start", "duration"}},
        {"sample_threshold", on_detour, {"start", "duration", "interference"}},
        {ts_store_has_event(store, "osnoise_sample") ? "osnoise_sample" : "osnoise",
         on_period,
         {PERIOD_FIELDS}},
        {ts_timerlat_events(store), on_timerlat, {"context"}},
    };
    TsNoiseLog *log =
        TS_NEW(TsNoiseLog, .n_cpus = schedule->n_cpus, .cpus = g_new(TsCpuNoise, schedule->n_cpus),
               .begin = schedule->begin, .labels = ts_labels_new(), .titled = g_hash_table_new(NULL, NULL),
               .sources = g_hash_table_new_full(hash_source, sources_equal, free_source, NULL));
    g_autofree Cpu *cpus = g_new0(Cpu, log->n_cpus);
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        log->cpus[cpu] = (TsCpuNoise){TS_BULK_ARRAY_OF(TsNoise), ts_slices_new(log->labels),
                                      TS_BULK_ARRAY_OF(TsNoisePeriod)};
        cpus[cpu].logged = TS_BULK_ARRAY_OF(TsLoggedNoise);
    }
    Reader reader = {log, cpus};
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &reader);
    ts_scan_run(scan, cancellable);
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        ts_place_noises(&log->cpus[cpu], cpus[cpu].logged, (TsRange){schedule->begin, schedule->end});
        ts_bulk_array_free(cpus[cpu].logged);
    }
    return log;
}

static void free_log(gpointer data)
{
    TsNoiseLog *log = data;
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        ts_bulk_array_free(log->cpus[cpu].noises);
        ts_slices_free(log->cpus[cpu].slices);
        ts_bulk_array_free(log->cpus[cpu].periods);
    }
    g_free(log->cpus);
    ts_labels_free(log->labels);
    g_hash_table_unref(log->titled);
    g_hash_table_unref(log->sources);
    g_free(log);
}

const TsNoiseLog *ts_noise_log(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {.build = build_log, .free = free_log};
    return ts_trace_layer(trace, &layer, cancellable);
}

const TsNoise *ts_noise_around(const TsCpuNoise *cpu, gint64 time, TsNoiseKind kind)
{
    for (guint depth = cpu->slices->n_rows; depth-- > 0;) {
        const TsSpans *row = ts_slices_row(cpu->slices, depth);
        const guint span = ts_spans_at(row, time);
        if (span != TS_NO_SPAN && ts_span_is_running(row->values[span]) &&
            ts_noise_at(cpu, ts_slices_index_of(row, span))->source->kind == kind)
            return ts_noise_at(cpu, ts_slices_index_of(row, span));
    }
    return NULL;
}

const char *ts_noise_kind_name(TsNoiseKind kind)
{
    static const char *const names[] = {
        [TS_NOISE_DETOUR] = "detour", [TS_NOISE_THREAD] = "thread", [TS_NOISE_SOFTIRQ] = "softirq",
        [TS_NOISE_IRQ] = "irq",       [TS_NOISE_NMI] = "nmi",       [TS_NOISE_HARDWARE] = "hardware"};
    return names[kind];
}

TsTarget ts_noise_target(guint cpu, const TsNoise *noise)
{
    return (TsTarget){noise->range, cpu, TS_NO_TASK, noise->event, TS_NOISE_LANE};
}

TsTarget ts_period_target(guint cpu, const TsNoisePeriod *period)
{
    const TsRange range = {ts_time_add(period->end, -MAX(period->runtime, 0)), period->end};
    return (TsTarget){range, cpu, TS_NO_TASK, period->event, TS_DETOURS_LANE};
}

const TsNeed ts_need_noise = {
    .title = N_("Noise"),
    .events = "osnoise, thread_noise, irq_noise",
    .spellings = SOURCE_EVENTS "|sample_threshold|" TS_OSNOISE_EVENTS,
    .command = TS_OSNOISE_COMMAND,
};

const TsNeed ts_need_periods = {
    .title = N_("Periods of osnoise"),
    .events = "osnoise",
    .spellings = TS_OSNOISE_EVENTS,
    .command = TS_OSNOISE_COMMAND,
};

const TsNeed ts_need_noise_sources = {
    .title = N_("Sources of noise"),
    .events = "thread_noise, irq_noise",
    .spellings = SOURCE_EVENTS,
    .gravity = TS_NEEDED_FOR_MOST,
    .command = "echo 1 | sudo tee /sys/kernel/tracing/events/osnoise/enable",
};
