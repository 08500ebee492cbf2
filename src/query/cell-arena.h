/* Keeps the text and the items of cells, in bulk memory. */
#pragma once

#include "query/table.h"

typedef struct TsCellArena TsCellArena;

TsCellArena *ts_cell_arena_new(void);
void ts_cell_arena_free(TsCellArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCellArena, ts_cell_arena_free)

/* A copy that lasts as long as the arena. */
TsCell ts_cell_arena_keep(TsCellArena *arena, TsCell cell);
