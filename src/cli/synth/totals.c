#include "cli/synth/totals.h"

#include <json-glib/json-glib.h>

static gint64 count_of(const TsSynthCpu *cpus, guint n_cpus, TsSynthEvent event)
{
    gint64 count = 0;
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        count += cpus[cpu].event_counts[event];
    return count;
}

gint64 ts_synth_count_events(const TsSynthCpu *cpus, guint n_cpus)
{
    gint64 count = 0;
    for (TsSynthEvent event = 0; event < TS_SYNTH_N_EVENTS; event++)
        count += count_of(cpus, n_cpus, event);
    return count;
}

static void set_if_known(JsonObject *object, const char *name, gint64 value, gboolean is_known)
{
    if (is_known)
        json_object_set_int_member(object, name, value);
    else
        json_object_set_null_member(object, name);
}

static void describe_events(JsonObject *totals, const TsSynthCpu *cpus, guint n_cpus)
{
    JsonObject *counts = json_object_new();
    gint64 first = G_MAXINT64;
    gint64 last = TS_SYNTH_NEVER;

    for (TsSynthEvent event = 0; event < TS_SYNTH_N_EVENTS; event++)
        if (count_of(cpus, n_cpus, event) > 0)
            json_object_set_int_member(counts, ts_synth_event_names[event], count_of(cpus, n_cpus, event));
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (cpus[cpu].first_time != TS_SYNTH_NEVER) {
            first = MIN(first, cpus[cpu].first_time);
            last = MAX(last, cpus[cpu].last_time);
        }
    json_object_set_int_member(totals, "events", ts_synth_count_events(cpus, n_cpus));
    json_object_set_int_member(totals, "cpus", n_cpus);
    set_if_known(totals, "first_ts_ns", first, last != TS_SYNTH_NEVER);
    set_if_known(totals, "last_ts_ns", last, last != TS_SYNTH_NEVER);
    json_object_set_object_member(totals, "event_counts", counts);
}

static JsonObject *describe_task(const TsSynthTask *task, guint cpu, gboolean has_wakeups)
{
    JsonObject *row = json_object_new();
    json_object_set_int_member(row, "tid", task->tid);
    json_object_set_string_member(row, "comm", task->name);
    json_object_set_int_member(row, "cpu", cpu);
    json_object_set_int_member(row, "run_ns", task->run_ns);
    json_object_set_int_member(row, "switch_ins", task->switch_ins);
    set_if_known(row, "wakeups", task->wakeups, has_wakeups);
    set_if_known(row, "wake_latency_max_ns", task->wake_latency_max_ns, task->wakeups > 0);
    return row;
}

gboolean ts_synth_write_totals(const TsSynthCpu *cpus, guint n_cpus, const char *path, GError **error)
{
    g_autoptr(JsonObject) totals = json_object_new();
    JsonArray *tasks = json_array_new();
    const gboolean has_wakeups = count_of(cpus, n_cpus, TS_SYNTH_WAKING) > 0;

    describe_events(totals, cpus, n_cpus);
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        for (guint i = 0; i < cpus[cpu].tasks->len; i++) {
            const TsSynthTask *task = cpus[cpu].tasks->pdata[i];
            if (task->is_named)
                json_array_add_object_element(tasks, describe_task(task, cpu, has_wakeups));
        }
    json_object_set_array_member(totals, "tasks", tasks);

    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), totals);
    g_autofree char *json = json_to_string(root, TRUE);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return g_file_set_contents(path, text, -1, error);
}
