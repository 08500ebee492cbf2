#include "base/work.h"

#include "base/containers.h"
#include "base/holder.h"
#include "base/shortage.h"

#include <glib/gi18n-lib.h>

/* Counted: by `pending`, and by its thread or its notice to the main thread. */
typedef struct {
    TsWorkType type;
    gpointer data;
    gpointer owner;
    GCancellable **slot;
    GCancellable *cancellable;
    GMainContext *context;
    TsHolder *holder; /* or NULL */
    gboolean has_begun;
} Work;

static GQueue pending;
static TsWorkTurn admitted = TS_TURN_LAST;
static TsWorkSupervisor supervisor;

static void clear_work(gpointer data)
{
    Work *work = data;
    work->type.clear(work->data);
    ts_holder_unref(work->holder);
    g_free(work->data);
    g_object_unref(work->cancellable);
    g_main_context_unref(work->context);
}

static void unref_work(gpointer work)
{
    g_atomic_rc_box_release_full(work, clear_work);
}

static void withdraw(Work *work)
{
    g_queue_remove(&pending, work);
    *work->slot = NULL;
    unref_work(work);
}

static void tell_failure(const Work *work, const char *cause)
{
    /* Translators: %s is a clause, such as "there is not enough memory". */
    g_autofree char *message = g_strdup_printf(_("This could not be worked out: %s."), cause);
    if (work->type.failed)
        work->type.failed(work->owner, work->data, message);
    else if (supervisor.data)
        supervisor.tell_failure(supervisor.data, message);
}

static gboolean hand_over(gpointer data)
{
    Work *work = data;
    if (!g_queue_find(&pending, work) || (supervisor.data && !supervisor.vouch(supervisor.data)))
        return G_SOURCE_REMOVE;
    withdraw(work);
    const char *cause = ts_cancel_cause(work->cancellable);
    if (cause)
        tell_failure(work, cause);
    else
        work->type.done(work->owner, work->data);
    if (supervisor.data && !ts_work_is_pending())
        supervisor.rest(supervisor.data);
    return G_SOURCE_REMOVE;
}

/* Takes a reference. */
static void hand_over_soon(Work *work)
{
    g_autoptr(GSource) source = g_idle_source_new();
    g_autoptr(GMainContext) context = g_main_context_ref(work->context);
    g_source_set_priority(source, G_PRIORITY_DEFAULT);
    g_source_set_callback(source, hand_over, work, unref_work);
    g_source_attach(source, context);
}

static gpointer run_work(gpointer data)
{
    Work *work = data;
    g_cancellable_push_current(work->cancellable);
    ts_holder_swap(work->holder);
    if (!g_cancellable_is_cancelled(work->cancellable))
        work->type.run(work->data, work->cancellable);
    ts_holder_swap(NULL);
    g_cancellable_pop_current(work->cancellable);
    hand_over_soon(work);
    return NULL;
}

/* GTask's pool would keep the work waiting for ever if no thread can start. */
static void begin_if_admitted(gpointer data, gpointer unused)
{
    Work *work = data;
    if (work->has_begun || work->type.turn > admitted)
        return;
    work->has_begun = TRUE;
    GThread *thread = g_thread_try_new("ts-work", run_work, g_atomic_rc_box_acquire(work), NULL);
    if (thread) {
        g_thread_unref(thread);
        return;
    }
    ts_cancel_with_cause(work->cancellable, _("the system lets no further thread start"));
    hand_over_soon(work);
}

void ts_work_start(GCancellable **slot, const TsWorkType *type, gconstpointer data, gpointer owner)
{
    ts_work_cancel(slot);
    Work *work = g_atomic_rc_box_new(Work);
    *work = (Work){.type = *type,
                   .data = g_memdup2(data, type->size),
                   .owner = owner,
                   .slot = slot,
                   .cancellable = g_cancellable_new(),
                   .context = g_main_context_ref_thread_default(),
                   .holder = type->has_own_holder ? ts_holder_new() : NULL};
    *slot = work->cancellable;
    g_queue_push_tail(&pending, work);
    begin_if_admitted(work, NULL);
}

void ts_work_cancel(GCancellable **slot)
{
    if (!*slot)
        return;
    const GList *link = pending.head;
    while (((const Work *)link->data)->slot != slot)
        link = link->next;
    g_cancellable_cancel(*slot);
    withdraw(link->data);
}

void ts_work_cancel_all(void)
{
    while (pending.head)
        ts_work_cancel(((const Work *)pending.head->data)->slot);
}

gboolean ts_work_is_pending(void)
{
    return pending.head != NULL;
}

void ts_work_admit(TsWorkTurn latest)
{
    admitted = latest;
    g_queue_foreach(&pending, begin_if_admitted, NULL);
}

typedef struct {
    gpointer thing;
    GDestroyNotify destroy;
} Waste;

static gpointer destroy_waste(gpointer data)
{
    g_autofree Waste *waste = data;
    waste->destroy(waste->thing);
    return NULL;
}

static void destroy_in_worker(gpointer waste)
{
    GThread *thread = g_thread_try_new("ts-discard", destroy_waste, waste, NULL);
    if (thread)
        g_thread_unref(thread);
    else
        destroy_waste(waste);
}

void ts_work_discard(gpointer thing, GDestroyNotify destroy)
{
    g_idle_add_once(destroy_in_worker, TS_NEW(Waste, .thing = thing, .destroy = destroy));
}

void ts_work_supervise(TsWorkSupervisor new_supervisor)
{
    supervisor = new_supervisor;
}

void ts_work_dismiss_supervisor(gpointer data)
{
    if (supervisor.data != data)
        return;
    supervisor = (TsWorkSupervisor){0};
    ts_work_admit(TS_TURN_LAST);
}
