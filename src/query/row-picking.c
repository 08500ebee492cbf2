#include "query/row-picking.h"

#include "base/parallel.h"

enum {
    ROWS_PER_JOB = 1 << 16
};

typedef struct {
    guint first;
    guint end;
    TsPickFunc pick;
    gconstpointer data;
    GCancellable *cancellable;
    TsBulkArray **found; /* by job */
} Picking;

static void run_job(guint job, gpointer data)
{
    const Picking *picking = data;
    picking->found[job] = TS_BULK_ARRAY_OF(guint);
    if (g_cancellable_is_cancelled(picking->cancellable))
        return;
    const guint first = picking->first + job * ROWS_PER_JOB;
    const guint count = MIN(picking->end - first, ROWS_PER_JOB);
    g_autofree guint *picked = g_new(guint, count);
    const guint n_picked = picking->pick(picking->data, first, first + count, picked);
    ts_bulk_array_reserve(picking->found[job], n_picked);
    ts_bulk_array_append_many(picking->found[job], picked, n_picked);
}

TsBulkArray *ts_pick_rows(guint first, guint end, TsPickFunc pick, gconstpointer data,
                          GCancellable *cancellable)
{
    const guint n_jobs = ((guint64)end - first + ROWS_PER_JOB - 1) / ROWS_PER_JOB;
    g_autofree TsBulkArray **found = g_new(TsBulkArray *, n_jobs);
    ts_parallel_for(n_jobs, run_job, &(Picking){first, end, pick, data, cancellable, found});

    guint n_rows = 0;
    for (guint job = 0; job < n_jobs; job++)
        n_rows += found[job]->len;
    g_autoptr(TsBulkArray) rows = TS_BULK_ARRAY_OF(guint);
    ts_bulk_array_reserve(rows, n_rows);
    for (guint job = 0; job < n_jobs; job++) {
        ts_bulk_array_append_many(rows, found[job]->data, found[job]->len);
        ts_bulk_array_free(found[job]);
    }
    return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&rows);
}
