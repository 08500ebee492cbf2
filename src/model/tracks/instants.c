#include "model/tracks/instants.h"

#include "base/bulk.h"
#include "base/containers.h"
#include "model/tracks/search.h"

TsInstants *ts_instants_new(const TsLabels *labels)
{
    return TS_NEW(TsInstants, .labels = labels);
}

void ts_instants_free(TsInstants *instants)
{
    if (instants)
        ts_bulk_free(instants->items);
    g_free(instants);
}

void ts_instants_append(TsInstants *instants, const TsInstant *instant)
{
    if (instants->n == instants->room) {
        instants->room = ts_more_room(instants->room);
        instants->items = ts_bulk_renew(TsInstant, instants->items, instants->room);
    }
    instants->items[instants->n++] = *instant;
}

guint ts_instants_seek(const TsInstants *instants, gint64 time)
{
    return ts_seek_time(instants->items, sizeof(TsInstant), 0, instants->n, time);
}
