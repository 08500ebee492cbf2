#include "base/shortage.h"

#include "base/room.h"

#include <signal.h>
#include <sys/mman.h>

#define CAUSE_KEY "ts-cause"
#define BUDGET_STEP ((gsize)2 << 20)
#define AMPLE_BUDGET ((gsize)64 << 20)

void ts_cancel_with_cause(GCancellable *cancellable, const char *cause)
{
    char *copy = g_strdup(cause);
    if (!g_object_replace_data(G_OBJECT(cancellable), CAUSE_KEY, NULL, copy, g_free, NULL))
        g_free(copy);
    g_cancellable_cancel(cancellable);
}

const char *ts_cancel_cause(GCancellable *cancellable)
{
    return g_object_get_data(G_OBJECT(cancellable), CAUSE_KEY);
}

static void cancel_current(const char *cause)
{
    GCancellable *current = g_cancellable_get_current();
    if (current)
        ts_cancel_with_cause(current, cause);
}

/* The write then fails with EFBIG. Ignoring the signal instead would pass on to other programs. */
static void on_file_too_large(int number)
{
}

void ts_cancel_on_shortage(void)
{
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = on_file_too_large, .sa_flags = SA_RESTART}, NULL);
    ts_on_shortage(cancel_current);
}

static gboolean can_map(gsize size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return bytes != MAP_FAILED && munmap(bytes, size) == 0;
}

static gpointer do_nothing(gpointer data)
{
    return NULL;
}

gboolean ts_has_headroom(gsize size)
{
    GThread *thread = can_map(size) ? g_thread_try_new("ts-trial", do_nothing, NULL, NULL) : NULL;
    if (thread)
        g_thread_join(thread);
    return thread != NULL;
}

void ts_keep_headroom(gsize size)
{
    gsize budget = 0;
    for (gsize step = (gsize)G_MAXSSIZE / 2 + 1; step >= BUDGET_STEP; step /= 2)
        budget += ts_budget_spend(step) ? step : 0;
    while (budget > 0 && !can_map(size + budget))
        budget = budget / 8 * 7;
    ts_budget_refund(budget);
}

gboolean ts_budget_is_tight(void)
{
    if (!ts_budget_spend(AMPLE_BUDGET))
        return TRUE;
    ts_budget_refund(AMPLE_BUDGET);
    return FALSE;
}
