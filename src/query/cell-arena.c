#include "query/cell-arena.h"

#include "base/bulk.h"

enum {
    FIRST_BLOCK_SIZE = 400,
    LARGEST_BLOCK_SIZE = 4 << 20,
};

struct TsCellArena {
    GSList *blocks; /* the newest first */
    gsize size;     /* of the newest */
    gsize used;
};

TsCellArena *ts_cell_arena_new(void)
{
    return g_new0(TsCellArena, 1);
}

void ts_cell_arena_free(TsCellArena *arena)
{
    g_slist_free_full(arena->blocks, ts_bulk_free);
    g_free(arena);
}

static gpointer copy_bytes(TsCellArena *arena, gconstpointer bytes, gsize size, gsize alignment)
{
    gsize start = (arena->used + alignment - 1) / alignment * alignment;
    if (start + size > arena->size) {
        arena->size = MAX(size, CLAMP(2 * arena->size, FIRST_BLOCK_SIZE, LARGEST_BLOCK_SIZE));
        arena->blocks = g_slist_prepend(arena->blocks, ts_bulk_new(char, arena->size));
        start = 0;
    }
    arena->used = start + size;
    return memcpy((char *)arena->blocks->data + start, bytes, size);
}

TsCell ts_cell_arena_keep(TsCellArena *arena, TsCell cell)
{
    if (cell.kind == TS_CELL_TEXT)
        return ts_cell_text(copy_bytes(arena, cell.text, strlen(cell.text) + 1, 1));
    if (cell.kind != TS_CELL_LIST)
        return cell;
    if (cell.n_items == 0)
        return ts_cell_list(NULL, 0);
    TsCell *items = copy_bytes(arena, cell.items, cell.n_items * sizeof(TsCell), G_ALIGNOF(TsCell));
    for (guint i = 0; i < cell.n_items; i++)
        items[i] = ts_cell_arena_keep(arena, items[i]);
    return ts_cell_list(items, cell.n_items);
}
