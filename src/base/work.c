#include "base/work.h"

#include "base/containers.h"

typedef struct {
    TsWorkType type;
    gpointer data;
    gpointer owner;
    GCancellable **slot;
} Work;

static guint n_pending;

static void work_free(gpointer data)
{
    Work *work = data;
    work->type.clear(work->data);
    g_free(work->data);
    g_free(work);
}

static void run_work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Work *work = data;
    if (!g_cancellable_is_cancelled(cancellable))
        work->type.run(work->data, cancellable);
    g_task_return_boolean(task, TRUE);
}

static void on_work_done(GObject *source, GAsyncResult *result, gpointer data)
{
    Work *work = data;
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    g_clear_object(work->slot);
    n_pending--;
    work->type.done(work->owner, work->data);
}

void ts_work_start(GCancellable **slot, const TsWorkType *type, gconstpointer data, gpointer owner)
{
    ts_work_cancel(slot);
    *slot = g_cancellable_new();
    n_pending++;

    Work *work = TS_NEW(Work, .type = *type, .data = g_memdup2(data, type->size), .owner = owner, .slot = slot);
    g_autoptr(GTask) task = g_task_new(NULL, *slot, on_work_done, work);
    g_task_set_task_data(task, work, work_free);
    g_task_run_in_thread(task, run_work);
}

void ts_work_cancel(GCancellable **slot)
{
    if (!*slot)
        return;
    g_cancellable_cancel(*slot);
    g_clear_object(slot);
    n_pending--;
}

gboolean ts_work_is_pending(void)
{
    return n_pending > 0;
}
