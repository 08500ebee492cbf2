/* The bytes are laid out here: Debian ships no headers for libbabeltrace2's CTF writer. */
#include "cli/synth/synth-output.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PACKET_MAGIC 0xc1fc1fc1U

enum {
    FULL_PACKET_BYTES = 256 << 10,
    MAX_EVENT_BYTES = 256,
    IDLE_PRIORITY = 120,
};

const char *const ts_synth_event_names[] = {"sched_switch", "sched_waking", "sched_wakeup"};

static const char metadata_head[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 8; align = 8; signed = false; } := uint8_t;\n"
    "typealias integer { size = 32; align = 8; signed = false; } := uint32_t;\n"
    "typealias integer { size = 32; align = 8; signed = true; } := int32_t;\n"
    "typealias integer { size = 64; align = 8; signed = false; } := uint64_t;\n"
    "trace { major = 1; minor = 8; byte_order = %s; packet.header := struct { uint32_t magic; }; };\n"
    "env { domain = \"kernel\"; tracer_name = \"timeslice\"; hostname = \"synthetic\"; cpu_count = %u; };\n"
    "clock { name = simulated; freq = 1000000000; };\n"
    "typealias integer { size = 64; align = 8; signed = false; map = clock.simulated.value; } := time_t;\n"
    "stream {\n"
    "    packet.context := struct {\n"
    "        time_t timestamp_begin; time_t timestamp_end;\n"
    "        uint64_t content_size; uint64_t packet_size; uint32_t cpu_id;\n"
    "    };\n"
    "    event.header := struct { uint8_t id; time_t timestamp; };\n"
    "};\n";
static const char switch_fields[] =
    "string prev_comm; int32_t prev_pid; int32_t prev_prio; int32_t prev_state; "
    "string next_comm; int32_t next_pid; int32_t next_prio;";
static const char wake_fields[] = "string comm; int32_t pid; int32_t prio; int32_t target_cpu;";

typedef struct __attribute__((packed)) {
    guint32 magic;
    guint64 first_time;
    guint64 last_time;
    guint64 content_bits;
    guint64 packet_bits;
    guint32 cpu;
} PacketHead;

struct TsSynthOutput {
    const TsScenario *scenario;
    TsSynthCpu *totals;
    guint cpu;
    int fd;
    guint64 written;
    TsSynthTask idle;
    gint64 switch_time; /* or TS_SYNTH_NEVER */
    gint64 packet_time;
    char *end;
    char packet[FULL_PACKET_BYTES + MAX_EVENT_BYTES];
};

static void free_task(gpointer data)
{
    TsSynthTask *task = data;
    g_free(task->name);
    g_free(task);
}

TsSynthOutput *ts_synth_output_open(const TsScenario *scenario, const char *folder, guint cpu,
                                    TsSynthCpu *totals)
{
    g_autofree char *path = g_strdup_printf("%s/cpu%u", folder, cpu);
    TsSynthOutput *output = g_new0(TsSynthOutput, 1);

    *totals = (TsSynthCpu){g_ptr_array_new_with_free_func(free_task), {0}, TS_SYNTH_NEVER, TS_SYNTH_NEVER};
    output->scenario = scenario;
    output->totals = totals;
    output->cpu = cpu;
    output->idle =
        (TsSynthTask){g_strdup_printf("swapper/%u", cpu), 0, IDLE_PRIORITY, .waking_time = TS_SYNTH_NEVER};
    output->switch_time = TS_SYNTH_NEVER;
    output->end = output->packet + sizeof(PacketHead);
    output->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    totals->failure = output->fd < 0 ? errno : 0;
    return output;
}

static void write_packet(TsSynthOutput *output)
{
    const guint64 size = output->end - output->packet;
    const PacketHead head = {PACKET_MAGIC, output->packet_time, output->totals->last_time, size * 8,
                             size * 8,     output->cpu};

    memcpy(output->packet, &head, sizeof head);
    if (size > sizeof head && !output->totals->failure &&
        !ts_write_at(output->fd, output->packet, size, output->written))
        output->totals->failure = errno;
    output->written += size;
    output->end = output->packet + sizeof head;
}

void ts_synth_output_close(TsSynthOutput *output)
{
    write_packet(output);
    if (output->fd >= 0 && close(output->fd) != 0)
        output->totals->failure = errno;
    g_free(output->idle.name);
    g_free(output);
}

TsSynthTask *ts_synth_output_add_task(TsSynthOutput *output, char *name, gint32 tid, int priority)
{
    TsSynthTask *task = g_new(TsSynthTask, 1);
    *task = (TsSynthTask){NULL, tid, priority, .waking_time = TS_SYNTH_NEVER};
    task->name = name;
    g_ptr_array_add(output->totals->tasks, task);
    return task;
}

/* FALSE if the event is not recorded. */
static gboolean begin_event(TsSynthOutput *output, gint64 time, TsSynthEvent event)
{
    const TsRange recorded = output->scenario->recorded[output->cpu];
    TsSynthCpu *totals = output->totals;

    if (time < recorded.begin || time > recorded.end)
        return FALSE;
    if (output->end - output->packet >= FULL_PACKET_BYTES)
        write_packet(output);
    totals->event_counts[event]++;
    totals->last_time = output->scenario->start + time;
    if (totals->first_time == TS_SYNTH_NEVER)
        totals->first_time = totals->last_time;
    if (output->end == output->packet + sizeof(PacketHead))
        output->packet_time = totals->last_time;
    *output->end++ = (char)event;
    output->end = mempcpy(output->end, &totals->last_time, sizeof totals->last_time);
    return TRUE;
}

static void put_number(TsSynthOutput *output, gint32 number)
{
    output->end = mempcpy(output->end, &number, sizeof number);
}

static void put_task(TsSynthOutput *output, TsSynthTask *task)
{
    task->is_named = TRUE;
    output->end = stpcpy(output->end, task->name) + 1;
    put_number(output, task->tid);
    put_number(output, task->priority);
}

void ts_synth_output_switch(TsSynthOutput *output, gint64 time, TsSynthTask *prev, gboolean prev_sleeps,
                            TsSynthTask *next)
{
    if (!begin_event(output, time, TS_SYNTH_SWITCH))
        return;
    prev = prev ? prev : &output->idle;
    next = next ? next : &output->idle;
    put_task(output, prev);
    put_number(output, prev_sleeps);
    put_task(output, next);

    if (output->switch_time != TS_SYNTH_NEVER)
        prev->run_ns += time - output->switch_time;
    output->switch_time = time;
    next->switch_ins++;
    if (next->waking_time != TS_SYNTH_NEVER) {
        next->wakeups++;
        next->wake_latency_max_ns = MAX(next->wake_latency_max_ns, time - next->waking_time);
        next->waking_time = TS_SYNTH_NEVER;
    }
}

void ts_synth_output_wake(TsSynthOutput *output, gint64 time, TsSynthEvent event, TsSynthTask *task)
{
    if (!output->scenario->has_wakeups || !begin_event(output, time, event))
        return;
    put_task(output, task);
    put_number(output, output->cpu);
    /* A completion stands for a beginning that was not recorded. */
    if (event == TS_SYNTH_WAKING || task->waking_time == TS_SYNTH_NEVER)
        task->waking_time = time;
}

gboolean ts_synth_write_metadata(const TsScenario *scenario, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "metadata", NULL);
    g_autoptr(GString) text = g_string_new("");

    g_string_printf(text, metadata_head, G_BYTE_ORDER == G_BIG_ENDIAN ? "be" : "le", scenario->n_cpus);
    for (TsSynthEvent event = 0; event < TS_SYNTH_N_EVENTS; event++)
        g_string_append_printf(
            text, "event {\n    name = \"%s\";\n    id = %u;\n    fields := struct { %s };\n};\n",
            ts_synth_event_names[event], event, event == TS_SYNTH_SWITCH ? switch_fields : wake_fields);
    return g_file_set_contents(path, text->str, text->len, error);
}
