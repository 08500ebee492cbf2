#include "analyses/waits/row-causes.h"

#include "query/table.h"

/* A prime, so that threads which are a round number of rows apart do not share a place. */
enum {
    N_KEPT = 251
};

typedef struct {
    guint row;
    gboolean has_cause;
    TsCause largest;
} Kept;

struct TsRowCauses {
    TsRowCausesFunc list;
    gconstpointer data;
    GMutex lock;
    Kept kept[N_KEPT];
};

TsRowCauses *ts_row_causes_new(TsRowCausesFunc list, gconstpointer data)
{
    TsRowCauses *causes = TS_NEW(TsRowCauses, .list = list, .data = data);
    g_mutex_init(&causes->lock);
    for (guint i = 0; i < N_KEPT; i++)
        causes->kept[i].row = TS_NO_ROW;
    return causes;
}

void ts_row_causes_free(TsRowCauses *causes)
{
    g_mutex_clear(&causes->lock);
    g_free(causes);
}

gboolean ts_row_causes_largest(TsRowCauses *causes, guint row, TsCause *largest)
{
    g_mutex_lock(&causes->lock);
    Kept kept = causes->kept[row % N_KEPT];
    g_mutex_unlock(&causes->lock);
    if (kept.row != row) {
        g_autoptr(GArray) all = causes->list(causes->data, row);
        kept = (Kept){.row = row, .has_cause = all->len > 0};
        if (kept.has_cause)
            kept.largest = g_array_index(all, TsCause, 0);
        g_mutex_lock(&causes->lock);
        causes->kept[row % N_KEPT] = kept;
        g_mutex_unlock(&causes->lock);
    }
    *largest = kept.largest;
    return kept.has_cause;
}
