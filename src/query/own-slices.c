#include "query/own-slices.h"

static void free_own_slices(gpointer data)
{
    TsOwnSlices *own = data;
    ts_slices_free(own->slices);
    ts_labels_free(own->labels);
    g_hash_table_unref(own->label_of_number);
    g_free(own);
}

TsOwnSlices *ts_lane_own_slices(TsLane *lane)
{
    TsOwnSlices *own = TS_NEW(TsOwnSlices, .labels = ts_labels_new());
    own->slices = ts_slices_new(own->labels);
    own->label_of_number = g_hash_table_new(NULL, NULL);
    lane->data = own;
    lane->free_data = free_own_slices;
    lane->slices = own->slices;
    return own;
}

void ts_own_slices_add(TsOwnSlices *own, TsRange range, gboolean is_unfinished, guint32 event,
                       char *(*name_of)(gint64 number), int number)
{
    gpointer label;
    if (!g_hash_table_lookup_extended(own->label_of_number, GINT_TO_POINTER(number), NULL, &label)) {
        g_autofree char *name = name_of(number);
        label = GUINT_TO_POINTER(ts_labels_add(own->labels, ts_text_of(name)));
        g_hash_table_insert(own->label_of_number, GINT_TO_POINTER(number), label);
    }
    ts_slices_enter(own->slices, range.begin, GPOINTER_TO_UINT(label), event, number);
    ts_slices_leave(own->slices, range.end, is_unfinished);
}
