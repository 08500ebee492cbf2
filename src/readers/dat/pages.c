#include "readers/dat/pages.h"

#include "readers/dat/dat-options.h"
#include "readers/reader.h"

#include <glib/gi18n.h>

/* A page starts with a timestamp and a long, `commit`: the size of its entries, and these flags. */
#define COMMIT_SIZE_MASK ((1U << 27) - 1)
#define COMMIT_HAS_LOST_COUNT (1U << 30)
#define COMMIT_LOST_EVENTS (1U << 31)

/* An absolute timestamp among the entries has only the low bits. */
#define ABSOLUTE_TIME_MASK (((guint64)1 << 59) - 1)
#define MAX_RAW_TIME ((guint64)1 << 62)

enum {
    WORD = 4,
    TYPE_BITS = 5,
    DELTA_BITS = 27,
    PREFETCH_DISTANCE = 1024,
    PAGES_PER_REPORT = 256,
};

enum {
    TYPE_LONG = 0,     /* the second word is the length, itself included */
    TYPE_PADDING = 29, /* likewise; with no time, it fills the rest of the page */
    TYPE_TIME_EXTEND = 30,
    TYPE_ABSOLUTE_TIME = 31,
};

typedef struct {
    const TsDatFile *file;
    const TsDatStream *stream;
    TsDatClasses *classes;
    TsStreamWriter *out;
    guint32 page_size;
    gboolean is_clock_raw;
    gboolean is_lent;
    gboolean is_usual; /* both, and little-endian like this machine */
    gint64 last_time;
    gboolean is_losing; /* until the next event */
    gint64 lost_count;
    gboolean is_damaged;
} Walk;

static void end_loss(Walk *walk, gint64 time)
{
    const TsLoss loss = {walk->last_time, time, walk->lost_count, walk->stream->cpu, walk->stream->buffer};
    ts_store_writer_add_loss(walk->file->writer, &loss);
    walk->is_losing = FALSE;
}

static void begin_loss(Walk *walk, gint64 count)
{
    if (!walk->is_losing || walk->lost_count == TS_UNKNOWN_COUNT)
        walk->lost_count = count;
    else if (count != TS_UNKNOWN_COUNT)
        walk->lost_count += count;
    walk->is_losing = TRUE;
}

static void note_damage(Walk *walk, const char *place)
{
    if (!walk->is_damaged)
        ts_store_writer_warn(
            walk->file->writer,
            _("The data of CPU %u is damaged, first at byte %zu of the file. The damaged pages "
              "are left out."),
            walk->stream->cpu, (gsize)(place - walk->file->whole.rest.bytes));
    walk->is_damaged = TRUE;
    begin_loss(walk, TS_UNKNOWN_COUNT);
}

static inline guint32 word_at(const Walk *walk, const char *at)
{
    return ts_load_integer((const guint8 *)at, WORD, FALSE, walk->file->whole.swapped);
}

/* Older kernels leave room for eight more callers, holding whatever was in the buffer before. */
static gsize stack_length(const Walk *walk, TsText record, guint32 callers_offset)
{
    if (record.length < callers_offset)
        return record.length;
    const guint64 depth = word_at(walk, record.bytes + sizeof(TsRecordHeader));
    return MIN(record.length, callers_offset + depth * walk->classes->long_size);
}

static inline void append_record(Walk *walk, guint64 raw_time, TsText record)
{
    const guint cpu = walk->stream->cpu;
    const gint64 time =
        walk->is_clock_raw ? (gint64)raw_time : ts_dat_clock_convert(&walk->file->clock, cpu, raw_time);
    const guint16 type =
        ts_load_integer((const guint8 *)record.bytes, sizeof type, FALSE, walk->file->whole.swapped);
    const TsDatClass *klass = g_atomic_pointer_get(&walk->classes->table[type]);

    if (G_UNLIKELY(!klass))
        klass = ts_dat_classes_add(walk->classes, type);
    if (G_UNLIKELY(walk->is_losing))
        end_loss(walk, time);
    walk->last_time = time;
    if (G_UNLIKELY(klass->callers_offset))
        record.length = stack_length(walk, record, klass->callers_offset);
    if (G_UNLIKELY(klass->message_offset))
        ts_dat_classes_append_message(walk->classes, klass, record, time, cpu, walk->out);
    else if (walk->is_lent)
        ts_stream_writer_refer(walk->out, time, cpu, klass->id, (const guint8 *)record.bytes, record.length);
    else
        memcpy(ts_stream_writer_append(walk->out, time, cpu, klass->id, record.length), record.bytes,
               record.length);
}

/* Nearly all entries of nearly all files are short records that need nothing but a slot. This takes as many of
 * those as there are in a row, and leaves the first of any other kind. */
static inline const char *refer_to_usual(Walk *walk, const char *at, const char *end, guint64 *time)
{
    TsReferences references =
        ts_stream_writer_begin_references(walk->out, walk->stream->cpu, (const guint8 *)end);
    TsDatClass **table = walk->classes->table;
    const char *first = at;
    guint64 now = *time;
    while (references.next < references.end && end - at >= 2 * WORD) {
        const guint32 head = ts_load_integer((const guint8 *)at, WORD, FALSE, FALSE);
        const guint32 size = (head & ((1U << TYPE_BITS) - 1)) * WORD;
        const TsDatClass *klass = g_atomic_pointer_get(
            &table[ts_load_integer((const guint8 *)at + WORD, sizeof(guint16), FALSE, FALSE)]);
        if (size < sizeof(TsRecordHeader) || size >= TYPE_PADDING * WORD || size > end - at - WORD || !klass ||
            (klass->callers_offset | klass->message_offset))
            break;
        __builtin_prefetch(at + PREFETCH_DISTANCE);
        now += head >> TYPE_BITS;
        ts_references_add(&references, (gint64)now, klass->id, (const guint8 *)at + WORD, size);
        at += WORD + size;
    }
    ts_stream_writer_end_references(walk->out, &references);
    if (at != first)
        walk->last_time = (gint64)(*time = now);
    return at;
}

/* An entry starts with a word of type and time since the last one. A type up to 28 is the record's length in
 * words; with the others a second word follows. libtraceevent's kbuffer does this too, but it follows a damaged
 * length out of the page, and it takes a fifth of the time of reading a file. */
static gboolean read_entries(Walk *walk, TsText entries, guint64 time)
{
    const gboolean is_big_endian = walk->file->is_big_endian;
    const char *end = entries.bytes + entries.length;

    for (const char *at = entries.bytes; end - at >= 2 * WORD;) {
        if (walk->is_usual && !walk->is_losing && time < MAX_RAW_TIME / 2) {
            at = refer_to_usual(walk, at, end, &time);
            if (end - at < 2 * WORD)
                break;
        }
        const guint32 head = word_at(walk, at);
        const guint type = is_big_endian ? head >> DELTA_BITS : head & ((1U << TYPE_BITS) - 1);
        const guint64 delta = is_big_endian ? head & ((1U << DELTA_BITS) - 1) : head >> TYPE_BITS;
        TsText record = {at + WORD, type * WORD};

        __builtin_prefetch(at + PREFETCH_DISTANCE);
        time += delta;
        if (G_UNLIKELY(type >= TYPE_TIME_EXTEND)) {
            const guint64 high = (guint64)word_at(walk, at + WORD) << DELTA_BITS;
            time = type == TYPE_ABSOLUTE_TIME ? ((time - delta) & ~ABSOLUTE_TIME_MASK) | high | delta
                                              : time + high;
            at += 2 * WORD;
            continue;
        }
        if (G_UNLIKELY(type == TYPE_PADDING && delta == 0))
            break;
        if (G_UNLIKELY(type == TYPE_LONG || type == TYPE_PADDING))
            record = (TsText){at + 2 * WORD, (word_at(walk, at + WORD) - 1) / WORD * WORD};
        if (G_UNLIKELY(record.length > (gsize)(end - record.bytes) || time > MAX_RAW_TIME))
            return FALSE;
        at = record.bytes + record.length;
        if (G_UNLIKELY(type == TYPE_PADDING))
            continue;
        if (G_UNLIKELY(record.length < sizeof(TsRecordHeader)))
            return FALSE;
        append_record(walk, time, record);
    }
    return TRUE;
}

static gboolean read_page(Walk *walk, TsText bytes)
{
    TsCursor page = ts_cursor_over(&walk->file->whole, bytes);
    const guint64 time = ts_cursor_number(&page, sizeof time);
    const guint32 commit = ts_cursor_number(&page, walk->classes->long_size);
    const TsText entries = ts_cursor_bytes(&page, commit & COMMIT_SIZE_MASK);

    /* Zeros are what a file system leaves of pages that never reached the disk. */
    if (page.overran || (time == 0 && commit == 0))
        return FALSE;
    if (commit & COMMIT_LOST_EVENTS) {
        const guint64 count =
            commit & COMMIT_HAS_LOST_COUNT ? ts_cursor_number(&page, walk->classes->long_size) : 0;
        begin_loss(walk, count > 0 && count < TS_MAX_LOST_EVENTS ? (gint64)count : TS_UNKNOWN_COUNT);
    }
    return read_entries(walk, entries, time);
}

/* FALSE if the file ends before the stream does. */
static gboolean read_plain(Walk *walk, TsCursor *data)
{
    guint n_pages = 0;
    for (guint64 left = walk->stream->size; left > 0;) {
        const TsText page = ts_cursor_bytes(data, MIN(left, walk->page_size));
        if (data->overran)
            return FALSE;
        if (!read_page(walk, page))
            note_damage(walk, page.bytes);
        left -= page.length;
        if (++n_pages % PAGES_PER_REPORT == 0) {
            ts_progress_add((guint64)PAGES_PER_REPORT * walk->page_size);
            if (ts_store_writer_has_failed(walk->file->writer))
                break;
        }
    }
    return TRUE;
}

static gboolean read_packed(Walk *walk, TsCursor *data)
{
    g_autoptr(TsDatUnpacker) unpacker = ts_dat_unpacker_new(walk->file->compression);
    const guint32 n_chunks = ts_cursor_number(data, sizeof n_chunks);
    if (data->overran)
        return FALSE;

    /* The stream's size leaves out the count. */
    const gboolean is_whole = walk->stream->size <= data->rest.length;
    TsCursor chunks = ts_cursor_over(data, is_whole ? ts_cursor_bytes(data, walk->stream->size) : data->rest);
    for (guint32 i = 0; i < n_chunks && !chunks.overran && !ts_store_writer_has_failed(walk->file->writer);
         i++) {
        const char *place = chunks.rest.bytes;
        TsText pages;
        if (!ts_dat_unpack(unpacker, &chunks, &pages)) {
            if (is_whole || !chunks.overran)
                note_damage(walk, place);
            pages.length = 0;
        }
        for (gsize at = 0; at < pages.length; at += walk->page_size)
            if (!read_page(walk, (TsText){pages.bytes + at, MIN(walk->page_size, pages.length - at)}))
                note_damage(walk, place);
        ts_progress_add(chunks.rest.bytes - place);
    }
    if (unpacker->has_met_limit)
        ts_store_writer_warn(walk->file->writer,
                             _("A block that unpacks to more than %u MiB counts as damaged."),
                             TS_DAT_MAX_BLOCK_SIZE >> 20);
    if (is_whole && !chunks.overran && chunks.rest.length > sizeof n_chunks)
        note_damage(walk, chunks.rest.bytes);
    return is_whole || !chunks.overran;
}

void ts_dat_read_stream(const TsDatFile *file, TsDatClasses *classes, const TsDatStream *stream,
                        TsStreamWriter *out)
{
    const TsDatBuffer *buffer = &g_array_index(file->buffers, TsDatBuffer, stream->buffer);
    TsCursor data = ts_cursor_at(&file->whole, stream->offset);
    Walk walk = {
        .file = file,
        .stream = stream,
        .classes = classes,
        .out = out,
        .page_size = buffer->page_size,
        .is_clock_raw = ts_dat_clock_is_raw(&file->clock),
        .is_lent = file->is_lent && !buffer->is_packed,
        .last_time = G_MININT64,
    };
    walk.is_usual = walk.is_lent && walk.is_clock_raw && !file->is_big_endian && !file->whole.swapped;

    if (!(buffer->is_packed ? read_packed : read_plain)(&walk, &data)) {
        if (walk.last_time == G_MININT64)
            ts_store_writer_warn(file->writer, _("The file is cut short at byte %zu: CPU %u has no events."),
                                 file->whole.rest.length, stream->cpu);
        else
            ts_store_writer_warn(file->writer,
                                 _("The file is cut short at byte %zu: the events of CPU %u end at %.6f s."),
                                 file->whole.rest.length, stream->cpu, (double)walk.last_time / 1e9);
        begin_loss(&walk, TS_UNKNOWN_COUNT);
    }
    if (walk.is_losing)
        end_loss(&walk, G_MAXINT64);
    else if (ts_dat_is_full(file, stream))
        ts_store_writer_add_loss(file->writer, &(TsLoss){.begin = walk.last_time,
                                                         .end = G_MAXINT64,
                                                         .cpu = stream->cpu,
                                                         .buffer = stream->buffer,
                                                         .cause = TS_GAP_EARLY_END});
    ts_stream_writer_flush(out);
}
