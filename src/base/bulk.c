/* A small block is on the heap, a large one has a room of its own, and the others are cut from shared rooms. */
#include "base/bulk.h"

#include "base/containers.h"
#include "base/room.h"

#include <string.h>

enum {
    ALWAYS_ON_HEAP = 64, /* no larger than what points at it */
    LARGE = 1 << 20,
    SHARED_ROOM_SIZE = 8 << 20,
    GRADES_PER_DOUBLING = 4,
    N_GRADES = 21 * GRADES_PER_DOUBLING,
};

/* The sanitizer sees faults and leaks only on the heap. */
#ifdef __SANITIZE_ADDRESS__
#define LARGEST_ON_HEAP G_MAXSIZE
#else
#define LARGEST_ON_HEAP 512
#endif

typedef struct {
    TsRoom room;
    gsize used;
    guint n_blocks; /* that are in use */
    gboolean is_shared;
} Source;

typedef struct {
    Source *source; /* NULL for the heap */
    guint64 size;   /* with this header */
} Header;

/* A free block of a shared room. */
typedef struct Spare Spare;
struct Spare {
    Header header;
    Spare *next;
    Spare **link;
};

static GMutex lock;
static Spare *spares[N_GRADES];
static Source *newest;

/* Rounds `size` up to the next of a few sizes, so that what one track outgrows fits another. */
static guint grade_of(gsize *size)
{
    const guint shift = g_bit_storage(*size - 1) - g_bit_storage(GRADES_PER_DOUBLING);
    const gsize steps = ((*size - 1) >> shift) + 1;
    *size = steps << shift;
    return shift * GRADES_PER_DOUBLING + steps - GRADES_PER_DOUBLING;
}

static void unlink_spare(const Spare *spare)
{
    *spare->link = spare->next;
    if (spare->next)
        spare->next->link = spare->link;
}

static void link_spare(Spare *spare)
{
    gsize size = spare->header.size;
    spare->link = &spares[grade_of(&size)];
    spare->next = *spare->link;
    if (spare->next)
        spare->next->link = &spare->next;
    *spare->link = spare;
}

static Header *cut(Source *source, gsize size)
{
    Header *header = (Header *)(source->room.bytes + source->used);
    *header = (Header){.source = source, .size = size};
    source->used += size;
    source->n_blocks++;
    return header;
}

static void close_source(Source *source)
{
    ts_room_give_back(source->room);
    g_free(source);
}

static Header *take_shared(gsize size)
{
    const guint grade = grade_of(&size);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Spare *spare = spares[grade];
    if (spare) {
        unlink_spare(spare);
        spare->header.source->n_blocks++;
        return &spare->header;
    }
    if (!newest || newest->room.size - newest->used < size) {
        /* Finding room may take long, or never end. */
        g_clear_pointer(&locker, g_mutex_locker_free);
        Source *source = TS_NEW(Source, .room = ts_room_take(SHARED_ROOM_SIZE), .is_shared = TRUE);
        locker = g_mutex_locker_new(&lock);
        if (newest && newest->n_blocks == 0)
            close_source(newest);
        newest = source;
    }
    return cut(newest, size);
}

/* Returns whether that was the last block of its room. */
static gboolean put_back_shared(Header *header)
{
    Source *source = header->source;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    link_spare((Spare *)header);
    if (--source->n_blocks > 0)
        return FALSE;
    for (gsize at = 0; at < source->used; at += ((const Header *)(source->room.bytes + at))->size)
        unlink_spare((const Spare *)(source->room.bytes + at));
    source->used = 0;
    /* The newest stays, or a block that comes and goes would cost a room each time. */
    return source != newest;
}

static Header *take(gsize size)
{
    if (size <= ALWAYS_ON_HEAP || (size <= LARGEST_ON_HEAP && ts_budget_spend(size))) {
        Header *header = g_malloc(size);
        *header = (Header){.size = size};
        return header;
    }
    if (size < LARGE)
        return take_shared(size);
    Source *source = TS_NEW(Source, .room = ts_room_take(size));
    return cut(source, source->room.size);
}

void ts_bulk_free(gpointer block)
{
    if (!block)
        return;
    Header *header = (Header *)block - 1;
    Source *source = header->source;
    if (!source) {
        ts_budget_refund(header->size > ALWAYS_ON_HEAP ? header->size : 0);
        g_free(header);
    } else if (!source->is_shared || put_back_shared(header)) {
        close_source(source);
    }
}

static gboolean has_own_room(const Header *header)
{
    return header->source && !header->source->is_shared;
}

gpointer ts_bulk_resize(gpointer block, gsize count, gsize item_size)
{
    gsize size;
    if (!g_size_checked_mul(&size, count, item_size) || size > G_MAXSSIZE)
        g_error("%zu items of %zu bytes have no address", count, item_size);
    /* Even an empty block's address lies within it, or a leak check would find nothing that points there. */
    size = MAX(size, 1) + sizeof(Header);
    if (!block)
        return take(size) + 1;

    const Header *old = (const Header *)block - 1;
    Source *source = old->source;
    if (source && size <= old->size && size > old->size / 4)
        return block;
    if (has_own_room(old) && size > old->size && ts_room_extend(&source->room, size)) {
        Header *moved = (Header *)source->room.bytes;
        moved->size = source->room.size;
        return moved + 1;
    }
    Header *header = take(size);
    memcpy(header + 1, block, MIN(size, old->size) - sizeof(Header));
    ts_bulk_free(block);
    return header + 1;
}

gpointer ts_bulk_zeroed(gsize count, gsize item_size)
{
    gpointer block = ts_bulk_resize(NULL, count, item_size);
    return has_own_room((const Header *)block - 1) ? block : memset(block, 0, count * item_size);
}
