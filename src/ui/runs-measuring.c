#include "ui/runs-measuring.h"

#define PROGRESS_INTERVAL_MS 100

typedef struct {
    GStrv paths[TS_N_SIDES];
    TsRunSource source;
    guint n_runs;
    gint n_done;
    GPtrArray *runs[TS_N_SIDES];
    const char *typical[TS_N_SIDES];
} Measuring;

static void free_measuring(gpointer data)
{
    Measuring *measuring = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_strfreev(measuring->paths[side]);
        g_clear_pointer(&measuring->runs[side], g_ptr_array_unref);
    }
    g_hash_table_unref(measuring->source.options);
    g_free(measuring);
}

static void count_run(gpointer measuring)
{
    g_atomic_int_inc(&((Measuring *)measuring)->n_done);
}

static gboolean measure_side(Measuring *measuring, TsSide side, GCancellable *cancellable, GError **error)
{
    measuring->runs[side] =
        ts_measure_runs((const char *const *)measuring->paths[side], &measuring->source, cancellable, error);
    if (!measuring->runs[side])
        return FALSE;
    const TsRunDigest *typical = ts_typical_run(measuring->runs[side]);
    measuring->typical[side] = typical ? typical->path : NULL;
    return typical || ts_fail(error, TS_ERROR_INPUT, _("A run that came through a pipe cannot be shown"));
}

static void measure_in_worker(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Measuring *measuring = data;
    GError *error = NULL;
    g_cancellable_push_current(cancellable);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (measuring->paths[side] && !measure_side(measuring, side, cancellable, &error))
            break;
    g_cancellable_pop_current(cancellable);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

typedef struct {
    GTask *task;
    GtkProgressBar *bar;
} Watch;

static void free_watch(gpointer data)
{
    Watch *watch = data;
    g_object_unref(watch->task);
    g_object_unref(watch->bar);
    g_free(watch);
}

static gboolean show_progress(gpointer data)
{
    const Watch *watch = data;
    Measuring *measuring = g_task_get_task_data(watch->task);
    const guint n_done = g_atomic_int_get(&measuring->n_done);
    g_autofree char *text = g_strdup_printf(_("Measured %u of %u runs"), n_done, measuring->n_runs);
    gtk_progress_bar_set_text(watch->bar, text);
    gtk_progress_bar_set_fraction(watch->bar, (double)n_done / measuring->n_runs);
    return !g_task_get_completed(watch->task);
}

void ts_measure_sides_async(GtkProgressBar *bar, const GStrv paths[TS_N_SIDES], gboolean use_cache,
                            TsOptions *options, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer data)
{
    Measuring *measuring = g_new0(Measuring, 1);
    measuring->source = (TsRunSource){
        .use_cache = use_cache, .options = ts_options_copy(options), .count_run = count_run, .data = measuring};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        measuring->paths[side] = g_strdupv(paths[side]);
        measuring->n_runs += paths[side] ? g_strv_length(paths[side]) : 0;
    }
    Watch *watch =
        TS_NEW(Watch, .task = g_task_new(NULL, cancellable, callback, data), .bar = g_object_ref(bar));
    g_task_set_task_data(watch->task, measuring, free_measuring);
    show_progress(watch);
    g_timeout_add_full(G_PRIORITY_DEFAULT, PROGRESS_INTERVAL_MS, show_progress, watch, free_watch);
    g_task_run_in_thread(watch->task, measure_in_worker);
}

gboolean ts_measure_sides_finish(GAsyncResult *result, GPtrArray *runs[TS_N_SIDES],
                                 const char *typical[TS_N_SIDES], GError **error)
{
    Measuring *measuring = g_task_get_task_data(G_TASK(result));
    if (!g_task_propagate_boolean(G_TASK(result), error))
        return FALSE;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        runs[side] = g_steal_pointer(&measuring->runs[side]);
        typical[side] = measuring->typical[side];
    }
    return TRUE;
}
