#include "base/parallel.h"

#include "base/holder.h"

#include <gio/gio.h>
#include <sched.h>

enum {
    MAX_THREADS = 16
};

typedef struct {
    TsJobFunc func;
    gpointer data;
    guint n_jobs;
    gint next;
    GCancellable *cancellable; /* the caller's current one, or NULL */
    TsHolder *holder;          /* likewise */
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
    ts_holder_swap(batch->holder);
    take_jobs(data);
    ts_holder_swap(NULL);
    if (batch->cancellable)
        g_cancellable_pop_current(batch->cancellable);
    return NULL;
}

guint ts_parallel_width(void)
{
    /* Older GLib counts the processors that `taskset` or a container has ruled out. */
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? MIN(CPU_COUNT(&allowed), MAX_THREADS)
                                                               : MAX_THREADS;
}

void ts_parallel_for(guint n_jobs, TsJobFunc func, gpointer data)
{
    Batch batch = {.func = func,
                   .data = data,
                   .n_jobs = n_jobs,
                   .cancellable = g_cancellable_get_current(),
                   .holder = ts_holder_current()};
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
