#include "base/parallel.h"

#include <gio/gio.h>

enum {
    MAX_THREADS = 16
};

typedef struct {
    TsJobFunc func;
    gpointer data;
    guint n_jobs;
    gint next;
    GCancellable *cancellable; /* the caller's current one, or NULL */
} Batch;

static gpointer take_jobs(gpointer data)
{
    Batch *batch = data;
    for (guint job; (job = g_atomic_int_add(&batch->next, 1)) < batch->n_jobs;)
        batch->func(job, batch->data);
    return NULL;
}

static gpointer help(gpointer data)
{
    const Batch *batch = data;
    if (batch->cancellable)
        g_cancellable_push_current(batch->cancellable);
    take_jobs(data);
    if (batch->cancellable)
        g_cancellable_pop_current(batch->cancellable);
    return NULL;
}

guint ts_parallel_width(void)
{
    return MIN(g_get_num_processors(), MAX_THREADS);
}

void ts_parallel_for(guint n_jobs, TsJobFunc func, gpointer data)
{
    Batch batch = {.func = func, .data = data, .n_jobs = n_jobs, .cancellable = g_cancellable_get_current()};
    GThread *threads[MAX_THREADS] = {0};
    const guint n_threads = MIN(ts_parallel_width(), n_jobs);

    /* A thread that cannot start leaves its jobs to the others. */
    for (guint i = 1; i < n_threads; i++)
        threads[i] = g_thread_try_new("ts-job", help, &batch, NULL);
    take_jobs(&batch);
    for (guint i = 1; i < n_threads; i++)
        if (threads[i])
            g_thread_join(threads[i]);
}
