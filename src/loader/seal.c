#include "loader/seal.h"

#include "base/files.h"
#include "base/parallel.h"

#include <string.h>
#include <xxhash.h>
#ifdef HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h> /* the same sums, with the widest vectors that the processor has */
#endif

enum {
    BLOCK_SIZE = 8 << 20
};

typedef struct {
    const char *bytes;
    gsize size;
    guint64 *sums;
    GCancellable *cancellable;
} Blocks;

static void sum_block(guint block, gpointer data)
{
    const Blocks *blocks = data;
    const gsize offset = (gsize)block * BLOCK_SIZE;
    if (!g_cancellable_is_cancelled(blocks->cancellable))
        blocks->sums[block] = XXH3_64bits(blocks->bytes + offset, MIN(blocks->size - offset, BLOCK_SIZE));
}

static guint64 checksum(const char *bytes, gsize size, GCancellable *cancellable)
{
    const guint n_blocks = (size + BLOCK_SIZE - 1) / BLOCK_SIZE;
    g_autofree guint64 *sums = g_new0(guint64, n_blocks);
    ts_parallel_for(n_blocks, sum_block,
                    &(Blocks){.bytes = bytes, .size = size, .sums = sums, .cancellable = cancellable});
    return XXH3_64bits(sums, n_blocks * sizeof *sums);
}

gboolean ts_seal_append(int fd, TsSeal *seal)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (!file)
        return FALSE;
    seal->sum = checksum(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), NULL);
    return ts_write_at(fd, seal, sizeof *seal, g_mapped_file_get_length(file));
}

GMappedFile *ts_seal_check(int fd, TsSeal *seal, GCancellable *cancellable)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    TsSeal found;
    if (!file || g_mapped_file_get_length(file) <= sizeof found)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    const gsize size = g_mapped_file_get_length(file) - sizeof found;
    memcpy(&found, bytes + size, sizeof found);
    if (found.origin != seal->origin || found.sum != checksum(bytes, size, cancellable))
        return NULL;
    *seal = found;
    return g_steal_pointer(&file);
}
