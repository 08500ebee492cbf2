#include "readers/dat/container.h"

#include "base/error.h"
#include "readers/dat/dat-options.h"

#include <glib/gi18n.h>

enum {
    MIN_PAGE_SIZE = 64,
    MAX_OPTION_SECTIONS = 4096,
    MAX_FORMATS = 1 << 17,
    SECTION_IS_PACKED = 1 << 0,
};

static void read_formats(TsDatFile *file, TsCursor *cursor, const char *system)
{
    for (guint32 left = ts_cursor_number(cursor, 4); left && !cursor->overran; left--) {
        const TsDatFormat format = {system, ts_cursor_counted(cursor, 8)};
        if (format.text.length && file->formats->len < MAX_FORMATS)
            g_array_append_val(file->formats, format);
    }
}

/* Version 6 has these parts in the order of their ids, and version 7 as sections. */
static void read_part(TsDatFile *file, TsDatId id, TsCursor *cursor)
{
    switch (id) {
    case TS_DAT_HEADER_INFO:
        cursor->overran |= !g_str_equal(ts_cursor_string(cursor), "header_page");
        file->header_page = ts_cursor_counted(cursor, 8);
        cursor->overran |= !g_str_equal(ts_cursor_string(cursor), "header_event");
        ts_cursor_counted(cursor, 8);
        break;
    case TS_DAT_FTRACE_EVENTS:
        read_formats(file, cursor, "ftrace");
        break;
    case TS_DAT_EVENT_FORMATS:
        for (guint32 left = ts_cursor_number(cursor, 4); left && !cursor->overran; left--)
            read_formats(file, cursor, ts_cursor_string(cursor));
        break;
    case TS_DAT_KALLSYMS:
        file->kallsyms = ts_cursor_counted(cursor, 4);
        break;
    case TS_DAT_PRINTK:
        file->printk_formats = ts_cursor_counted(cursor, 4);
        break;
    case TS_DAT_CMDLINES:
        file->cmdlines = ts_cursor_counted(cursor, 8);
        break;
    default:
        g_assert_not_reached();
    }
}

static gboolean fail_in_header(GError **error)
{
    return ts_fail(error, TS_ERROR_INPUT, _("its trace.dat header is cut short or damaged"));
}

/* "local global [mono] boot" names "mono". */
static TsText chosen_clock(TsText list)
{
    return ts_skip_past(&list, "[") && ts_find(list, "]") ? ts_text_before(list, "]") : ts_text_of("");
}

static gboolean read_v6_cpu_table(TsDatFile *file, guint buffer, TsCursor *cursor)
{
    if (!g_str_equal(ts_cursor_string(cursor), "flyrecord"))
        return FALSE;
    for (guint cpu = 0; cpu < file->n_cpus && file->streams->len <= TS_DAT_MAX_STREAMS; cpu++) {
        TsDatStream stream = {buffer, cpu};
        stream.offset = ts_cursor_number(cursor, 8);
        stream.size = ts_cursor_number(cursor, 8);
        if (cursor->overran)
            return FALSE;
        g_array_append_val(file->streams, stream);
    }
    if (file->has_clock_option)
        g_array_index(file->buffers, TsDatBuffer, buffer).clock = chosen_clock(ts_cursor_counted(cursor, 8));
    return TRUE;
}

static gboolean take_word(TsCursor *cursor, const char *word)
{
    TsCursor ahead = *cursor;
    if (!g_str_equal(ts_cursor_string(&ahead), word))
        return FALSE;
    *cursor = ahead;
    return TRUE;
}

static gboolean read_v6(TsDatFile *file, TsCursor *cursor, GError **error)
{
    const TsDatBuffer top = {"", .page_size = file->page_size};
    g_array_append_val(file->buffers, top);

    for (TsDatId id = TS_DAT_HEADER_INFO; id <= TS_DAT_CMDLINES; id++)
        read_part(file, id, cursor);
    file->n_cpus = ts_cursor_number(cursor, 4);
    if (take_word(cursor, "options  "))
        ts_dat_read_options(file, cursor);
    if (take_word(cursor, "latency  ")) {
        file->latency_text = g_string_new_len(cursor->rest.bytes, cursor->rest.length);
        return TRUE;
    }
    if (!read_v6_cpu_table(file, 0, cursor))
        return fail_in_header(error);

    for (guint i = 1; i < file->buffers->len; i++) {
        const TsDatBuffer *buffer = &g_array_index(file->buffers, TsDatBuffer, i);
        TsCursor table = ts_cursor_at(&file->whole, buffer->offset);
        if (!read_v6_cpu_table(file, i, &table))
            ts_store_writer_warn(file->writer, _("The file is cut short or damaged: buffer “%s” is missing."),
                                 buffer->name);
    }
    return TRUE;
}

/* The section at `offset` as it is stored. The cursor has overrun if it is not there. */
static TsCursor find_section(const TsDatFile *file, guint64 offset, TsDatId id, gboolean *is_packed)
{
    TsCursor header = ts_cursor_at(&file->whole, offset);
    const gboolean matches = ts_cursor_number(&header, 2) == id;
    *is_packed = (ts_cursor_number(&header, 2) & SECTION_IS_PACKED) && file->compression != TS_DAT_PLAIN;
    ts_cursor_bytes(&header, sizeof(guint32)); /* the id of its description */
    TsCursor body = ts_cursor_over(&header, ts_cursor_counted(&header, 8));
    body.overran = header.overran || !matches;
    return body;
}

static TsCursor open_section(TsDatFile *file, guint64 offset, TsDatId id)
{
    gboolean is_packed;
    TsCursor body = find_section(file, offset, id, &is_packed);
    if (!is_packed || body.overran)
        return body;

    TsDatUnpacker *unpacker = ts_dat_unpacker_new(file->compression);
    TsText block = {"", 0};
    g_ptr_array_add(file->unpacked, unpacker);
    const gboolean is_whole = ts_dat_unpack(unpacker, &body, &block);
    file->unpacked_size += block.length;
    file->has_met_limit |= unpacker->has_met_limit || file->unpacked_size > TS_DAT_MAX_BLOCK_SIZE;
    return (TsCursor){block, body.swapped, !is_whole || file->has_met_limit};
}

/* Sections of options form a chain. FALSE if it breaks off or runs in a circle. */
static gboolean read_option_sections(TsDatFile *file, guint64 offset)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    while (offset) {
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(offset)) || g_hash_table_size(seen) > MAX_OPTION_SECTIONS)
            return FALSE;
        TsCursor section = open_section(file, offset, TS_DAT_OPTIONS);
        ts_dat_read_options(file, &section);
        TsCursor last = ts_cursor_over(&section, ts_cursor_counted(&section, 4));
        offset = ts_cursor_number(&last, 8);
        if (last.overran)
            return FALSE;
    }
    return TRUE;
}

static gboolean read_latency_section(TsDatFile *file)
{
    gboolean is_packed;
    TsCursor body = find_section(file, file->sections[TS_DAT_BUFFER_TEXT], TS_DAT_BUFFER_TEXT, &is_packed);
    g_autoptr(TsDatUnpacker) unpacker = ts_dat_unpacker_new(file->compression);

    file->latency_text = g_string_new_len(body.rest.bytes, is_packed ? 0 : body.rest.length);
    for (guint32 left = is_packed ? ts_cursor_number(&body, 4) : 0; left; left--) {
        TsText block = {"", 0};
        const gboolean is_whole = ts_dat_unpack(unpacker, &body, &block);
        file->has_met_limit |=
            unpacker->has_met_limit || file->latency_text->len + block.length > TS_DAT_MAX_BLOCK_SIZE;
        if (!is_whole || file->has_met_limit)
            return FALSE;
        g_string_append_len(file->latency_text, block.bytes, block.length);
    }
    return !body.overran;
}

static gboolean read_compression(TsDatFile *file, TsCursor *cursor, GError **error)
{
    static const char *const names[] = {
        [TS_DAT_PLAIN] = "none", [TS_DAT_ZSTD] = "zstd", [TS_DAT_ZLIB] = "zlib"};

    file->compression_name = ts_cursor_string(cursor);
    ts_cursor_string(cursor); /* the library's version */
    if (cursor->overran)
        return fail_in_header(error);
    for (file->compression = 0; file->compression < G_N_ELEMENTS(names); file->compression++)
        if (g_str_equal(file->compression_name, names[file->compression]))
            return TRUE;
    return ts_fail(error, TS_ERROR_INPUT,
                   _("it is compressed with “%.20s”, and only zstd and zlib can be read"),
                   file->compression_name);
}

static gboolean read_v7_parts(TsDatFile *file, GError **error)
{
    for (TsDatId id = TS_DAT_HEADER_INFO; id <= TS_DAT_CMDLINES; id++) {
        if (!file->sections[id])
            continue;
        TsCursor section = open_section(file, file->sections[id], id);
        read_part(file, id, &section);
        if (section.overran && id <= TS_DAT_EVENT_FORMATS)
            return ts_fail(error, TS_ERROR_INPUT, _("its descriptions of events are cut short or damaged"));
        if (section.overran)
            ts_store_writer_warn(file->writer, _("A table of names in the file is damaged, so some tasks, "
                                                 "functions or messages appear as numbers."));
    }
    return TRUE;
}

static gboolean read_v7(TsDatFile *file, TsCursor *cursor, GError **error)
{
    if (!read_compression(file, cursor, error))
        return FALSE;
    const gboolean has_all_options = read_option_sections(file, ts_cursor_number(cursor, 8));
    if (file->sections[TS_DAT_BUFFER_TEXT] && file->streams->len == 0)
        return read_latency_section(file) || fail_in_header(error);
    if (file->buffers->len == 0)
        return ts_fail(
            error, TS_ERROR_INPUT,
            _("it is cut short or unfinished: trace.dat version 7 keeps its table of CPUs at the end, "
              "and that table is missing"));
    if (!has_all_options)
        ts_store_writer_warn(file->writer, _("The end of the file is cut short or damaged, so buffers listed "
                                             "there are missing."));

    TS_FOR_EACH (TsDatBuffer, buffer, file->buffers)
        if (find_section(file, buffer->offset, TS_DAT_BUFFER, &buffer->is_packed).overran)
            buffer->is_packed = file->compression != TS_DAT_PLAIN;
    return read_v7_parts(file, error);
}

static gboolean check_limits(const TsDatFile *file, GError **error)
{
    gboolean has_too_many_cpus = file->n_cpus > TS_MAX_CPUS;
    for (guint i = 0; i < file->streams->len; i++)
        has_too_many_cpus |= g_array_index(file->streams, TsDatStream, i).cpu >= TS_MAX_CPUS;
    if (has_too_many_cpus)
        return ts_fail(error, TS_ERROR_INPUT, _("it has more than %u CPUs"), TS_MAX_CPUS);
    if (file->streams->len > TS_DAT_MAX_STREAMS)
        return ts_fail(error, TS_ERROR_INPUT, _("it has more than %u streams"), TS_DAT_MAX_STREAMS);

    for (guint i = 0; i < file->buffers->len; i++) {
        const guint32 size = g_array_index(file->buffers, TsDatBuffer, i).page_size;
        if (size < MIN_PAGE_SIZE || size > TS_DAT_MAX_PAGE_SIZE)
            return ts_fail(error, TS_ERROR_INPUT, _("its page size, %u bytes, is not between %u and %u"), size,
                           MIN_PAGE_SIZE, TS_DAT_MAX_PAGE_SIZE);
    }
    return TRUE;
}

static gboolean read_container(TsDatFile *file, GError **error)
{
    TsCursor cursor = ts_cursor_at(&file->whole, strlen(TS_DAT_MAGIC));
    const char *version = ts_cursor_string(&cursor);

    file->is_big_endian = ts_cursor_number(&cursor, 1) != 0;
    file->whole.swapped = cursor.swapped = file->is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
    file->long_size = ts_cursor_number(&cursor, 1);
    file->page_size = ts_cursor_number(&cursor, 4);
    if (cursor.overran)
        return fail_in_header(error);
    if (!ts_spellings_contain("6|7", version))
        return ts_fail(error, TS_ERROR_INPUT, _("it is trace.dat version %.20s, and only 6 and 7 can be read"),
                       version);
    file->version = g_ascii_digit_value(*version);
    const gboolean was_read = (file->version == 6 ? read_v6 : read_v7)(file, &cursor, error);
    if (!file->has_met_limit)
        return was_read && check_limits(file, error);
    g_clear_error(error);
    return ts_fail(error, TS_ERROR_INPUT,
                   _("its headers unpack to more than the limit of %u MiB, or are damaged"),
                   TS_DAT_MAX_BLOCK_SIZE >> 20);
}

TsDatFile *ts_dat_file_new(TsText bytes, TsStoreWriter *writer, GError **error)
{
    g_autoptr(TsDatFile) file = g_new0(TsDatFile, 1);
    file->writer = writer;
    file->whole.rest = bytes;
    file->header_page = file->kallsyms = file->printk_formats = file->cmdlines = file->uname = ts_text_of("");
    file->full_cpus = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    file->formats = TS_ARRAY_OF(TsDatFormat);
    file->buffers = TS_ARRAY_OF(TsDatBuffer);
    file->streams = TS_ARRAY_OF(TsDatStream);
    file->unpacked = g_ptr_array_new_with_free_func((GDestroyNotify)ts_dat_unpacker_free);
    return read_container(file, error) ? g_steal_pointer(&file) : NULL;
}

void ts_dat_file_free(TsDatFile *file)
{
    ts_dat_clock_clear(&file->clock);
    g_hash_table_unref(file->full_cpus);
    g_free(file->counted_buffer);
    g_array_unref(file->formats);
    g_array_unref(file->buffers);
    g_array_unref(file->streams);
    g_ptr_array_unref(file->unpacked);
    if (file->latency_text)
        g_string_free(file->latency_text, TRUE);
    g_free(file);
}
