/* The reader of ftrace and perf text: finds the trace in the file, and has its parts read in parallel. */
#include "readers/text/text.h"

#include "base/parallel.h"
#include "readers/text/body.h"
#include "readers/text/part.h"
#include "readers/text/remarks.h"

#include <glib/gi18n.h>

enum {
    PART_SIZE = 8 << 20,
    MAX_PREAMBLE = 1 << 20,
    MAX_PAGE_PREAMBLE = 64 << 20, /* a systrace page carries its viewer */
};

/* Where the trace lies in the file. */
typedef struct {
    TsText preamble;
    TsText events;
    TsLineStyle style;
    gboolean is_page;
    gboolean has_header;
} Layout;

static gboolean is_space(char c)
{
    return g_ascii_isspace(c);
}

static gboolean is_web_page(TsText file)
{
    const gsize length = strlen("<!doctype html");
    file.length = MIN(file.length, MAX_PREAMBLE);
    ts_take_while(&file, is_space);
    return file.length >= length && (g_ascii_strncasecmp(file.bytes, "<!doctype html", length) == 0 ||
                                     g_ascii_strncasecmp(file.bytes, "<html", strlen("<html")) == 0);
}

static TsText cut_at_script_end(TsText text)
{
    for (TsText rest = text; ts_skip_past(&rest, "</script>");) {
        TsText before = ts_text_between(text.bytes, rest.bytes - strlen("</script>"));
        ts_skip_last_blanks(&before);
        if (ts_last_char(before) == '\n')
            return before;
    }
    return text;
}

static Layout find_layout(TsText file)
{
    ts_skip(&file, "\xef\xbb\xbf");
    Layout layout = {file, {ts_text_end(file), 0}, .is_page = is_web_page(file)};
    TsText rest = {file.bytes, MIN(file.length, layout.is_page ? MAX_PAGE_PREAMBLE : MAX_PREAMBLE)};
    TsLineHead head;

    while (rest.length) {
        const TsText line = ts_take_line(&rest);
        if (ts_parse_line_head(line, &head)) {
            layout.preamble = ts_text_between(file.bytes, line.bytes);
            layout.events = ts_text_between(line.bytes, ts_text_end(file));
            layout.style = head.style;
            break;
        }
        layout.has_header |= ts_parse_remark(line).kind == TS_REMARK_HEADER;
    }
    return layout;
}

/* The first `size` bytes, and as many more as keep the last event whole. */
static TsText take_part(TsText *text, gsize size)
{
    TsText rest = *text;
    ts_take(&rest, MIN(size, rest.length));
    do
        ts_take_raw_line(&rest);
    while (ts_may_be_frame(rest));
    return ts_take(text, text->length - rest.length);
}

static GArray *split(const Layout *layout, gsize part_size, TsStoreWriter *writer)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(TsTextPart));
    TsText rest = layout->is_page ? cut_at_script_end(layout->events) : layout->events;
    TsTextPart part = {layout->preamble, .is_preamble = layout->events.length > 0};

    for (;; part = (TsTextPart){take_part(&rest, part_size)}) {
        part.stream = ts_store_writer_add_stream(writer, "text", 0);
        g_array_append_val(parts, part);
        if (!rest.length)
            return parts;
    }
}

static void read_part(guint job, gpointer parts)
{
    ts_text_part_read((TsTextPart *)parts + job);
}

/* The figures of all parts, as if they were one. */
static TsTextPart sum_up(const TsTextPart *parts, guint n_parts)
{
    TsTextPart sum = {0};
    for (const TsTextPart *part = parts; part < parts + n_parts; part++) {
        if (!sum.n_strange)
            sum.first_strange = sum.n_lines + part->first_strange;
        sum.n_strange += part->n_strange;
        sum.n_lines += part->n_lines;
        sum.resolution = MAX(sum.resolution, part->resolution);
        sum.has_bare_times |= part->has_bare_times;
        sum.is_cut_short = part->is_cut_short;
        sum.lost_last_line = part->lost_last_line;
    }
    return sum;
}

static void warn(const TsTextPart *sum, TsStoreWriter *writer)
{
    const unsigned long long n_strange = sum->n_strange;
    const unsigned long long n_lines = sum->n_lines;
    if (n_strange)
        ts_store_writer_warn(
            writer,
            ngettext("%llu line was not understood and is left out: line %llu.",
                     "%llu lines were not understood and are left out; the first is line %llu.", n_strange),
            n_strange, (unsigned long long)sum->first_strange);
    if (sum->lost_last_line)
        ts_store_writer_warn(writer, _("The text is cut short in line %llu, which is left out."), n_lines);
    else if (sum->is_cut_short)
        ts_store_writer_warn(writer, _("The text may be cut short: line %llu has no line end."), n_lines);
    if (sum->has_bare_times)
        ts_store_writer_warn(writer, _("The timestamps have no unit and are read as nanoseconds. Durations are "
                                       "wrong if the trace clock counted cycles or events."));
}

static void describe(const Layout *layout, const TsTextPart *sum, TsStoreWriter *writer)
{
    const gboolean is_perf = layout->style == TS_STYLE_PERF;
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT, "text");
    ts_store_writer_set_property(writer, TS_PROPERTY_TRACER, is_perf ? "perf" : "ftrace");
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT_DETAIL,
                                 layout->is_page ? _("systrace page")
                                 : is_perf       ? _("perf script text")
                                                 : _("ftrace text"));
    if (sum->resolution > 1) {
        g_autofree char *resolution = g_strdup_printf("%" G_GINT64_FORMAT, sum->resolution);
        ts_store_writer_set_property(writer, TS_PROPERTY_RESOLUTION_NS, resolution);
    }
}

static gboolean explain_no_events(TsText preamble, GError **error)
{
    preamble.length = MIN(preamble.length, MAX_PREAMBLE);
    if (ts_find(preamble, "# tracer: function_graph"))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("its function_graph lines have no timestamps: set the trace options "
                         "“funcgraph-abstime” and “funcgraph-proc”, and save it again"));
    return ts_fail(error, TS_ERROR_INPUT, _("it has a trace's header, but none of its lines is an event"));
}

static gboolean has_bare_carriage_returns(TsText file)
{
    file.length = MIN(file.length, MAX_PREAMBLE);
    const TsText line = ts_take_line(&file);
    return !file.length && memchr(line.bytes, '\r', line.length);
}

gboolean ts_read_text(TsText file, gsize part_size, TsStoreWriter *writer, GError **error)
{
    if (has_bare_carriage_returns(file))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("its lines end in a carriage return alone: save it with LF or CRLF"));

    const Layout layout = find_layout(file);
    g_autoptr(GArray) array = split(&layout, part_size, writer);
    TsTextPart *parts = (TsTextPart *)array->data;

    ts_progress_begin(file.length);
    ts_parallel_for(array->len, read_part, parts);
    ts_text_parts_finish(parts, array->len, writer);

    const TsTextPart sum = sum_up(parts, array->len);
    if (!layout.events.length && sum.n_strange)
        return explain_no_events(layout.preamble, error);
    warn(&sum, writer);
    describe(&layout, &sum, writer);
    return TRUE;
}

static gboolean recognises(const TsSource *source)
{
    if (source->kind != TS_SOURCE_FILE)
        return FALSE;
    const Layout layout = find_layout(ts_source_text(source));
    return layout.events.length || layout.has_header;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_text(ts_source_text(source), PART_SIZE, writer, error);
}

static const TsReader text_reader = {90, recognises, read_source};
TS_REGISTER(ts_reader_register, text_reader)
