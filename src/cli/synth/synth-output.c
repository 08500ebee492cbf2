#include "cli/synth/synth-output.h"

#include "base/containers.h"
#include "ctf-writer/ctf-file.h"
#include "ctf-writer/ctf-metadata.h"
#include "ctf-writer/ctf-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define IDLE_PRIORITY 120

const char *const ts_synth_event_names[] = {"sched_switch", "sched_waking", "sched_wakeup"};

static const TsCtfField switch_fields[] = {
    {"string", "prev_comm"}, {"int32_t", "prev_pid"}, {"int32_t", "prev_prio"}, {"int32_t", "prev_state"},
    {"string", "next_comm"}, {"int32_t", "next_pid"}, {"int32_t", "next_prio"}, {NULL},
};
static const TsCtfField wake_fields[] = {
    {"string", "comm"}, {"int32_t", "pid"}, {"int32_t", "prio"}, {"int32_t", "target_cpu"}, {NULL},
};

struct TsSynthOutput {
    const TsScenario *scenario;
    TsSynthCpu *totals;
    TsCtfStream stream;
    TsCtfFile file;
    TsSynthTask idle;
    gint64 switch_time; /* or TS_SYNTH_NEVER */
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
    TsSynthOutput *output = g_new(TsSynthOutput, 1);

    *totals = (TsSynthCpu){.tasks = g_ptr_array_new_with_free_func(free_task),
                           .first_time = TS_SYNTH_NEVER,
                           .last_time = TS_SYNTH_NEVER};
    *output = (TsSynthOutput){
        .scenario = scenario,
        .totals = totals,
        .idle = {g_strdup_printf("swapper/%u", cpu), .priority = IDLE_PRIORITY, .waking_time = TS_SYNTH_NEVER},
        .switch_time = TS_SYNTH_NEVER,
    };
    output->file.fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    totals->failure = output->file.failure = output->file.fd < 0 ? errno : 0;
    ts_ctf_stream_init(&output->stream, cpu, (TsCtfSink){ts_ctf_file_write, &output->file});
    return output;
}

void ts_synth_output_close(TsSynthOutput *output)
{
    if (output->totals->last_time != TS_SYNTH_NEVER)
        ts_ctf_stream_flush(&output->stream, output->totals->last_time);
    output->totals->failure = output->file.failure;
    if (output->file.fd >= 0 && close(output->file.fd) != 0)
        output->totals->failure = errno;
    ts_ctf_stream_clear(&output->stream);
    g_free(output->idle.name);
    g_free(output);
}

TsSynthTask *ts_synth_output_add_task(TsSynthOutput *output, char *name, gint32 tid, int priority)
{
    TsSynthTask *task = TS_NEW(TsSynthTask, NULL, tid, priority, .waking_time = TS_SYNTH_NEVER);
    task->name = name;
    g_ptr_array_add(output->totals->tasks, task);
    return task;
}

/* FALSE if the event is not recorded. */
static gboolean begin_event(TsSynthOutput *output, gint64 time, TsSynthEvent event)
{
    const TsRange recorded = output->scenario->recorded[output->stream.cpu];
    TsSynthCpu *totals = output->totals;

    if (time < recorded.begin || time > recorded.end)
        return FALSE;
    totals->event_counts[event]++;
    totals->last_time = output->scenario->start + time;
    if (totals->first_time == TS_SYNTH_NEVER) {
        totals->first_time = totals->last_time;
        ts_ctf_stream_begin(&output->stream, totals->first_time);
    }
    ts_ctf_stream_begin_event(&output->stream, event, totals->last_time);
    return TRUE;
}

static void end_event(TsSynthOutput *output)
{
    ts_ctf_stream_end_event(&output->stream);
    output->totals->failure = output->file.failure;
}

static void put_number(TsSynthOutput *output, gint32 number)
{
    g_string_append_len(output->stream.packet, (const char *)&number, sizeof number);
}

static void put_task(TsSynthOutput *output, TsSynthTask *task)
{
    task->is_named = TRUE;
    g_string_append_len(output->stream.packet, task->name, strlen(task->name) + 1);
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
    end_event(output);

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
    put_number(output, output->stream.cpu);
    end_event(output);
    /* A completion stands for a beginning that was not recorded. */
    if (event == TS_SYNTH_WAKING || task->waking_time == TS_SYNTH_NEVER)
        task->waking_time = time;
}

gboolean ts_synth_write_metadata(const TsScenario *scenario, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "metadata", NULL);
    const TsCtfVariable environment[] = {
        {"hostname", "synthetic"}, {"cpu_count", .number = scenario->n_cpus}, {NULL}};
    g_autoptr(GString) text = ts_ctf_metadata_new("simulated", FALSE, environment);

    for (TsSynthEvent event = 0; event < TS_SYNTH_N_EVENTS; event++)
        ts_ctf_metadata_add_class(text, ts_synth_event_names[event], event, FALSE,
                                  event == TS_SYNTH_SWITCH ? switch_fields : wake_fields);
    return g_file_set_contents(path, text->str, text->len, error);
}
