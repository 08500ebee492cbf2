/* bare-walk TRACE.DAT: prints how many seconds one thread takes to walk the mapped pages of an uncompressed
 * little-endian trace.dat and to put its switches and wakings in time order. It checks nothing and builds
 * nothing, so that is the least that any open costs. */
#include "base/time-heap.h"
#include "readers/dat/container.h"

#include <stdio.h>

enum {
    PAGE_HEADER = 16,
    TYPE_PADDING = 29,
    TYPE_TIME_EXTEND = 30,
};

typedef struct {
    const guint8 *next_page;
    const guint8 *pages_end;
    const guint8 *at;
    const guint8 *end;
    guint32 page_size;
    gint64 time;
} Cursor;

static guint32 word_at(const guint8 *at)
{
    return ts_load_integer(at, sizeof(guint32), FALSE, FALSE);
}

/* Moves to the next wanted event. FALSE at the end. */
static gboolean advance(Cursor *cursor, const guint8 *is_wanted)
{
    for (;;) {
        while (cursor->at >= cursor->end) {
            const guint8 *page = cursor->next_page;
            if (page >= cursor->pages_end)
                return FALSE;
            cursor->next_page += cursor->page_size;
            cursor->time = ts_load_integer(page, sizeof(gint64), TRUE, FALSE);
            cursor->at = page + PAGE_HEADER;
            cursor->end = cursor->at + word_at(page + sizeof(gint64)) % cursor->page_size;
        }
        const guint8 *entry = cursor->at;
        const guint type = word_at(entry) % 32;
        __builtin_prefetch(entry + 1024);
        cursor->time += word_at(entry) / 32;
        if (type == TYPE_TIME_EXTEND)
            cursor->time += (gint64)word_at(entry + 4) << 27;
        cursor->at += type >= TYPE_TIME_EXTEND            ? 8
                      : type == 0 || type == TYPE_PADDING ? 4 + word_at(entry + 4)
                                                          : 4 + 4 * type;
        if (type > 0 && type < TYPE_PADDING && is_wanted[word_at(entry + 4) & G_MAXUINT16])
            return TRUE;
    }
}

static guint8 *find_wanted_types(const TsDatFile *file)
{
    guint8 *is_wanted = g_new0(guint8, G_MAXUINT16 + 1);
    TS_FOR_EACH (const TsDatFormat, format, file->formats) {
        TsText rest = format->text;
        guint64 id;
        if ((ts_skip(&rest, "name: sched_switch\nID: ") || ts_skip(&rest, "name: sched_waking\nID: ")) &&
            ts_take_decimal(&rest, G_MAXUINT16, &id))
            is_wanted[id] = TRUE;
    }
    return is_wanted;
}

int main(int argc, char **argv)
{
    const gint64 start = g_get_monotonic_time();
    g_autoptr(GMappedFile) mapped = argc == 2 ? g_mapped_file_new(argv[1], FALSE, NULL) : NULL;
    const char *bytes = mapped ? g_mapped_file_get_contents(mapped) : NULL;
    g_autoptr(TsStoreWriter) warnings = ts_store_writer_new(-1);
    g_autoptr(TsDatFile) file =
        bytes ? ts_dat_file_new((TsText){bytes, g_mapped_file_get_length(mapped)}, warnings, NULL) : NULL;
    if (!file || file->compression != TS_DAT_PLAIN || file->is_big_endian) {
        fputs("Usage: bare-walk TRACE.DAT\n", stderr);
        return EXIT_FAILURE;
    }
    g_autofree guint8 *is_wanted = find_wanted_types(file);
    g_autofree Cursor *cursors = g_new(Cursor, file->streams->len);
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(file->streams->len);
    for (guint i = 0; i < file->streams->len; i++) {
        const TsDatStream *stream = &g_array_index(file->streams, TsDatStream, i);
        const guint8 *pages = (const guint8 *)bytes + stream->offset;
        cursors[i] =
            (Cursor){.next_page = pages, .pages_end = pages + stream->size, .page_size = file->page_size};
        if (advance(&cursors[i], is_wanted))
            ts_time_heap_add(heap, cursors[i].time, i);
    }
    guint64 n_merged = 0;
    for (; heap->n > 0; n_merged++) {
        Cursor *cursor = &cursors[heap->entries[0].track];
        if (advance(cursor, is_wanted))
            ts_time_heap_advance(heap, cursor->time);
        else
            ts_time_heap_remove_first(heap);
    }
    printf("%.6f %" G_GUINT64_FORMAT "\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, n_merged);
    return EXIT_SUCCESS;
}
