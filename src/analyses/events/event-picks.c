#include "analyses/events/event-picks.h"

#include "base/ordering.h"
#include "base/units.h"
#include "model/logger.h"

#include <glib/gi18n-lib.h>

static const char *name_in(const char *task_key)
{
    const char *space = strchr(task_key, ' ');
    return space ? space + 1 : "";
}

static gint64 number_in(const char *key)
{
    return g_ascii_strtoll(key, NULL, 10);
}

static int compare_task_keys(const char *a, const char *b)
{
    const int order = g_ascii_strcasecmp(name_in(a), name_in(b));
    return order ? order : TS_COMPARE(number_in(a), number_in(b));
}

TS_DEFINE_POINTER_ORDER(by_task_name, char, compare_task_keys(a, b))
TS_DEFINE_POINTER_ORDER(by_name, char, strcmp(a, b))

static void add_events(GPtrArray *keys, const TsStore *store)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (store->classes[i].count > 0 && g_utf8_validate(store->classes[i].name, -1, NULL))
            g_ptr_array_add(keys, g_strdup(ts_class_short_name(&store->classes[i])));
    g_ptr_array_sort(keys, by_name);
}

static void add_tasks(GPtrArray *keys, const TsSchedule *schedule)
{
    g_ptr_array_add(keys, g_strdup("0 " TS_IDLE_LOGGER));
    for (guint i = 0; i < schedule->n_tasks; i++)
        g_ptr_array_add(keys, g_strdup_printf("%d %s", schedule->tasks[i]->tid, schedule->tasks[i]->name));
    g_ptr_array_sort(keys, by_task_name);
}

GStrv ts_pick_keys(TsTrace *trace, TsPickKind kind)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    if (kind == TS_PICK_EVENT)
        add_events(keys, ts_trace_store(trace));
    if (kind == TS_PICK_TASK)
        add_tasks(keys, ts_trace_schedule(trace));
    for (guint cpu = 0; kind == TS_PICK_CPU && cpu < ts_trace_schedule(trace)->n_cpus; cpu++)
        g_ptr_array_add(keys, g_strdup_printf("%u", cpu));
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();
    for (guint i = 0; i < keys->len; i++)
        if (i == 0 || !g_str_equal(keys->pdata[i], keys->pdata[i - 1]))
            g_strv_builder_add(distinct, keys->pdata[i]);
    return g_strv_builder_end(distinct);
}

char *ts_pick_label(TsPickKind kind, const char *key)
{
    if (kind == TS_PICK_CPU)
        return g_strdup_printf(_("CPU %u"), (guint)number_in(key));
    g_autofree char *name = ts_text_printable(kind == TS_PICK_TASK ? name_in(key) : key);
    return kind == TS_PICK_TASK ? g_strdup_printf("%s (%d)", name, (int)number_in(key))
                                : g_steal_pointer(&name);
}

static gboolean add_named(GArray *tids, const TsSchedule *schedule, const char *key, gboolean needs_tid)
{
    const guint before = tids->len;
    const gint64 tid = number_in(key);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        if ((!needs_tid || task->tid == tid) && g_str_equal(task->name, name_in(key)))
            g_array_append_vals(tids, &(TsNumberRange){task->tid, task->tid}, 1);
    }
    return tids->len > before;
}

GArray *ts_pick_tids(TsTrace *trace, const char *const *keys)
{
    GArray *tids = TS_ARRAY_OF(TsNumberRange);
    for (; *keys; keys++) {
        if (g_str_equal(name_in(*keys), TS_IDLE_LOGGER))
            g_array_append_vals(tids, &(TsNumberRange){0, 0}, 1);
        else if (!add_named(tids, ts_trace_schedule(trace), *keys, TRUE))
            add_named(tids, ts_trace_schedule(trace), *keys, FALSE);
    }
    return tids;
}

GArray *ts_pick_cpus(const char *const *keys)
{
    GArray *cpus = TS_ARRAY_OF(TsNumberRange);
    for (; *keys; keys++)
        g_array_append_vals(cpus, &(TsNumberRange){number_in(*keys), number_in(*keys)}, 1);
    return cpus;
}
