#include "readers/perfetto/arena.h"

enum {
    BLOCK_SIZE = 512 << 10,
    ALIGNMENT = 8,
    MAX_PRINTED_LENGTH = 256,
};

void ts_arena_reset(TsArena *arena, gsize allowance)
{
    if (arena->blocks && arena->blocks->len > MAX(arena->n_used_blocks, 1))
        g_ptr_array_set_size(arena->blocks, MAX(arena->n_used_blocks, 1));
    g_clear_slist(&arena->large, g_free);
    *arena = (TsArena){.allowance = allowance, .blocks = arena->blocks};
}

void ts_arena_clear(TsArena *arena)
{
    g_clear_pointer(&arena->blocks, g_ptr_array_unref);
    ts_arena_reset(arena, 0);
}

static gpointer allocate_large(TsArena *arena, gsize size)
{
    arena->large = g_slist_prepend(arena->large, g_try_malloc(size));
    arena->has_refused |= !arena->large->data;
    return arena->large->data;
}

static void begin_block(TsArena *arena)
{
    if (!arena->blocks)
        arena->blocks = g_ptr_array_new_with_free_func(g_free);
    if (arena->n_used_blocks == arena->blocks->len)
        g_ptr_array_add(arena->blocks, g_malloc(BLOCK_SIZE));
    arena->n_used_blocks++;
    arena->room = BLOCK_SIZE;
}

gpointer ts_arena_allocate(TsArena *arena, gsize size)
{
    const gsize taken = (MAX(size, 1) + ALIGNMENT - 1) & ~(gsize)(ALIGNMENT - 1);
    if (MAX(size, taken) > arena->allowance) {
        arena->has_refused = TRUE;
        return NULL;
    }
    arena->allowance -= taken;
    if (taken > BLOCK_SIZE / 2)
        return allocate_large(arena, taken);
    if (taken > arena->room)
        begin_block(arena);
    guint8 *start = (guint8 *)arena->blocks->pdata[arena->n_used_blocks - 1] + BLOCK_SIZE - arena->room;
    arena->room -= taken;
    return start;
}

static void *allocate(void *arena, size_t size)
{
    return ts_arena_allocate(arena, size);
}

static void free_later(void *arena, void *pointer)
{
}

gpointer ts_arena_unpack(TsArena *arena, const ProtobufCMessageDescriptor *descriptor, TsText bytes)
{
    ProtobufCAllocator allocator = {allocate, free_later, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.length, (const guint8 *)bytes.bytes);
}

TsText ts_arena_printf(TsArena *arena, const char *format, ...)
{
    char text[MAX_PRINTED_LENGTH];
    va_list args;
    va_start(args, format);
    g_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    char *copy = ts_arena_allocate(arena, strlen(text) + 1);
    return ts_text_of(copy ? memcpy(copy, text, strlen(text) + 1) : "");
}
