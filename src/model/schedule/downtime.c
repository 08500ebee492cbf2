/* When CPUs were offline, and when the machine was suspended. */
#include "model/schedule/builder.h"
#include "model/tracks/slices.h"
#include "printing/ftrace-formats.h"

/* The steps of a suspend across which a clock that counts it, such as the boot clock, leaps. */
static const char *const suspend_steps[] = {"machine_suspend", "timekeeping_freeze", "syscore_resume"};

typedef struct {
    guint32 went_down;   /* its last step down, or TS_NO_EVENT */
    gboolean has_events; /* of hotplug */
} Cpu;

typedef struct {
    TsBuilder *builder;
    const TsStore *store;
    Cpu *cpus;
    GHashTable *suspends; /* the event before each: steps nest, and would find it again */
    guint32 step_begins[G_N_ELEMENTS(suspend_steps)];
} Decoder;

/* The CPU is offline for the silence that begins at event `first`. It may log again just before `end` tells. */
static void add_offline(const Decoder *decoder, guint cpu, guint first, guint end)
{
    const TsStore *store = decoder->store;
    gint64 since = ts_store_slot(store, first)->time;
    gint64 longest_begin = since;
    gint64 longest_end = since;
    for (guint index = first; index <= end; index++) {
        const TsSlot *slot = ts_store_slot(store, index);
        if (slot->cpu != cpu && index < end)
            continue;
        if (slot->time - since > longest_end - longest_begin) {
            longest_begin = since;
            longest_end = slot->time;
        }
        since = slot->time;
    }
    ts_builder_add_downtime(decoder->builder, cpu, longest_begin, longest_end, TS_GAP_OFFLINE);
}

/* `end` if the CPU has none before that. */
static guint find_first_event(const TsStore *store, guint cpu, guint end)
{
    guint index = 0;
    while (index < end && ts_store_slot(store, index)->cpu != cpu)
        index++;
    return index;
}

static void take_hotplug(const Decoder *decoder, guint index, gint64 number, gboolean is_coming_up)
{
    if (number < 0 || number >= decoder->store->n_cpus)
        return;
    Cpu *cpu = &decoder->cpus[number];
    if (is_coming_up && cpu->went_down != TS_NO_EVENT)
        add_offline(decoder, number, cpu->went_down, index);
    else if (is_coming_up && !cpu->has_events)
        add_offline(decoder, number, 0, find_first_event(decoder->store, number, index));
    *cpu = (Cpu){.went_down = is_coming_up ? TS_NO_EVENT : index, .has_events = TRUE};
}

/* The way down has stages, so a target above 0 does not mean coming up. */
static void on_hotplug_step(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    take_hotplug(state, index, ts_event_int(event, fields[0], -1),
                 ts_event_int(event, fields[1], 0) >= ts_event_int(event, fields[2], 1));
}

/* Android's, logged once it is done. */
static void on_hotplug(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (ts_event_int(event, fields[2], 0) == 0)
        take_hotplug(state, index, ts_event_int(event, fields[0], -1), ts_event_int(event, fields[1], 0) != 0);
}

/* Suspend to idle runs tasks within its step, so only the longest silence counts. */
static void add_suspend(const Decoder *decoder, guint first, guint last)
{
    gint64 begin = 0;
    gint64 end = 0;
    guint longest = first;
    for (guint index = first; index < last; index++) {
        const gint64 from = ts_store_slot(decoder->store, index)->time;
        const gint64 to = ts_store_slot(decoder->store, index + 1)->time;
        if (to - from > end - begin) {
            begin = from;
            end = to;
            longest = index;
        }
    }
    if (!g_hash_table_add(decoder->suspends, GUINT_TO_POINTER(longest)))
        return;
    ts_builder_add_downtime(decoder->builder, TS_NO_CPU, begin, end, TS_GAP_SUSPENDED);
}

/* A trace.dat holds the address of a step's name, and a table of such strings. */
static gboolean is_string_at(const TsStore *store, guint64 address, const char *string)
{
    const TsText table = ts_store_blob(store, TS_BLOB_PRINTK_FORMATS);
    g_autofree char *entry = g_strdup_printf("0x%" G_GINT64_MODIFIER "x : \"%s\"", address, string);
    return address && memmem(table.bytes, table.length, entry, strlen(entry));
}

static void on_suspend_step(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Decoder *decoder = state;
    for (guint i = 0; i < G_N_ELEMENTS(suspend_steps); i++) {
        if (!ts_text_equals(ts_event_text(event, fields[0]), suspend_steps[i]) &&
            !is_string_at(decoder->store, ts_event_int(event, fields[0], 0), suspend_steps[i]))
            continue;
        const gboolean begins = ts_event_int(event, fields[1], 0) != 0;
        if (!begins && decoder->step_begins[i] != TS_NO_EVENT)
            add_suspend(decoder, decoder->step_begins[i], index);
        decoder->step_begins[i] = begins ? index : TS_NO_EVENT;
    }
}

/* The replay has to know these gaps before it reaches their ends, so they get a scan of their own. */
static gpointer attach(TsBuilder *builder, TsScan *shared, const TsStore *store)
{
    static const TsEventRule rules[] = {
        {"cpuhp_enter", on_hotplug_step, {"cpu", "target", "idx"}},
        {"sched_cpu_hotplug", on_hotplug, {"affected_cpu", "status", "error"}},
        {"suspend_resume|power_suspend_resume", on_suspend_step, {"action", "start"}},
    };
    g_autofree Cpu *cpus = g_new(Cpu, store->n_cpus);
    for (guint cpu = 0; cpu < store->n_cpus; cpu++)
        cpus[cpu] = (Cpu){.went_down = TS_NO_EVENT};
    g_autoptr(GHashTable) suspends = g_hash_table_new(NULL, NULL);
    Decoder decoder = {.builder = builder, .store = store, .cpus = cpus, .suspends = suspends};
    for (guint i = 0; i < G_N_ELEMENTS(suspend_steps); i++)
        decoder.step_begins[i] = TS_NO_EVENT;
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &decoder);
    ts_scan_run(scan, NULL);
    for (guint cpu = 0; cpu < store->n_cpus; cpu++)
        if (cpus[cpu].went_down != TS_NO_EVENT)
            add_offline(&decoder, cpu, cpus[cpu].went_down, store->n_events - 1);
    return NULL;
}

static const TsCoreDecoder downtime_decoder = {.attach = attach};
TS_REGISTER(ts_core_decoder_register, downtime_decoder)
