#include "readers/dat/dat-options.h"

#include "base/units.h"

#include <glib/gi18n.h>

/* The number that follows `label` in a text option, or 0. */
static guint64 number_after(const TsCursor *option, const char *label)
{
    g_autofree char *text = g_strndup(option->rest.bytes, option->rest.length);
    const char *found = strstr(text, label);
    return found ? g_ascii_strtoll(found + strlen(label), NULL, 0) : 0;
}

static char *name_cpu(const char *buffer, guint cpu)
{
    return g_strdup_printf("%u %s", cpu, buffer ? buffer : "");
}

/* An instance's statistics follow an option that has only its name. */
static void read_statistics(TsDatFile *file, const TsCursor *option)
{
    g_autofree char *text = g_strstrip(g_strndup(option->rest.bytes, option->rest.length));
    const guint64 dropped = number_after(option, "dropped events:");
    if (g_str_has_prefix(text, "Buffer: ")) {
        g_free(file->counted_buffer);
        file->counted_buffer = g_strdup(text + strlen("Buffer: "));
    } else if (dropped > 0) {
        file->dropped_events += dropped;
        g_hash_table_add(file->full_cpus, name_cpu(file->counted_buffer, number_after(option, "CPU:")));
    }
}

gboolean ts_dat_is_full(const TsDatFile *file, const TsDatStream *stream)
{
    g_autofree char *name =
        name_cpu(g_array_index(file->buffers, TsDatBuffer, stream->buffer).name, stream->cpu);
    return g_hash_table_contains(file->full_cpus, name);
}

static gboolean read_buffer(TsDatFile *file, TsCursor *option)
{
    TsDatBuffer buffer = {.page_size = file->page_size};
    guint32 n_cpus = 0;

    buffer.offset = ts_cursor_number(option, 8);
    buffer.name = ts_cursor_string(option);
    if (file->version >= 7) {
        buffer.clock = ts_text_of(ts_cursor_string(option));
        buffer.page_size = ts_cursor_number(option, 4);
        n_cpus = ts_cursor_number(option, 4);
    }
    if (option->overran)
        return FALSE;

    g_array_append_val(file->buffers, buffer);
    for (guint32 i = 0; i < n_cpus; i++) {
        TsDatStream stream = {.buffer = file->buffers->len - 1};
        stream.cpu = ts_cursor_number(option, 4);
        stream.offset = ts_cursor_number(option, 8);
        stream.size = ts_cursor_number(option, 8);
        if (option->overran)
            return FALSE;
        g_array_append_val(file->streams, stream);
    }
    return TRUE;
}

static gboolean read_option(TsDatFile *file, guint id, TsCursor *option)
{
    switch (id) {
    case TS_DAT_DATE:
        file->clock.offset += number_after(option, "") * TS_NS_PER_US;
        return TRUE;
    case TS_DAT_OFFSET:
        file->clock.offset += number_after(option, "");
        return TRUE;
    case TS_DAT_TIME_SHIFT:
        return ts_dat_clock_read_time_shift(&file->clock, option);
    case TS_DAT_TSC_TO_NS:
        return ts_dat_clock_read_tsc_to_ns(&file->clock, option);
    case TS_DAT_CPU_STATISTICS:
        read_statistics(file, option);
        return TRUE;
    case TS_DAT_BUFFER:
        return read_buffer(file, option);
    case TS_DAT_TRACE_CLOCK:
        file->has_clock_option = TRUE;
        return TRUE;
    case TS_DAT_UNAME:
        file->uname = option->rest;
        return TRUE;
    case TS_DAT_CPU_COUNT:
        /* The trace-cmd that came with GPUVis put text under this id. */
        if (option->rest.length == sizeof(guint32) && file->version >= 7)
            file->n_cpus = ts_cursor_number(option, 4);
        return TRUE;
    case TS_DAT_HEADER_INFO ... TS_DAT_BUFFER_TEXT:
        file->sections[id] = ts_cursor_number(option, 8);
        return TRUE;
    default:
        return TRUE;
    }
}

void ts_dat_read_options(TsDatFile *file, TsCursor *cursor)
{
    for (guint id; (id = ts_cursor_number(cursor, 2)) != TS_DAT_OPTIONS;) {
        TsCursor option = ts_cursor_over(cursor, ts_cursor_counted(cursor, 4));
        if (!cursor->overran && !read_option(file, id, &option))
            ts_store_writer_warn(
                file->writer,
                _("Header option %u is damaged, so events may be missing or their times shifted."), id);
    }
}
