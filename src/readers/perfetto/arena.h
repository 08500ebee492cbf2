/* Memory for messages, all given back at once. */
#pragma once

#include "readers/perfetto/protobuf-fields.h"

/* The allowance for the names that are printed for one event. */
#define TS_MADE_UP_NAMES_MEMORY (1 << 20)

/* All zeros is an empty arena that allows nothing. It belongs to one thread at a time. */
typedef struct {
    gsize allowance; /* the bytes that it will still hand out */
    gboolean has_refused;
    GPtrArray *blocks;
    guint n_used_blocks;
    gsize room; /* in the last of those */
    GSList *large;
} TsArena;

/* Takes back all that it has handed out. It keeps as much memory as that took. */
void ts_arena_reset(TsArena *arena, gsize allowance);

void ts_arena_clear(TsArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsArena, ts_arena_clear)

/* NULL if there is no room. */
gpointer ts_arena_allocate(TsArena *arena, gsize size);

/* NULL if the bytes are no such message, or there is no room. The result does not point into `bytes`. */
gpointer ts_arena_unpack(TsArena *arena, const ProtobufCMessageDescriptor *descriptor, TsText bytes);

/* Empty if there is no room. */
TsText ts_arena_printf(TsArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
