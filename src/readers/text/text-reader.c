/* The reader of ftrace and perf text: finds the trace in the file, and has its parts read in parallel. */
#include "readers/text/text-reader.h"

#include "base/parallel.h"
#include "readers/text/body.h"
#include "readers/text/part.h"
#include "readers/text/remarks.h"
#include "readers/text/unsafe-string.h"

#include <glib/gi18n.h>

enum {
    RATED_EVENTS = 50,
};

typedef struct {
    TsTextPart *parts;
    guint n_parts;
    GMutex lock;
    guint n_given; /* the parts that have given their tasks */
} Reading;

/* The first `size` bytes, and as many more as keep the last event whole. */
static TsText take_part(TsText *text, gsize size)
{
    TsText rest = *text;
    ts_take(&rest, MIN(size, rest.length));
    do
        ts_take_raw_line(&rest);
    while (ts_may_be_frame(rest) ||
           ts_is_within_unsafe_string(ts_text_between(text->bytes, rest.bytes), rest.length));
    return ts_take(text, text->length - rest.length);
}

static void add_parts(GArray *parts, const TsTextLayout *block, const TsDialect *dialect, gsize part_size,
                      TsStoreWriter *writer)
{
    TsText rest = block->events;
    TsTextPart part = {.text = block->preamble, .is_preamble = block->events.length > 0};

    for (;; part = (TsTextPart){.text = take_part(&rest, part_size)}) {
        part.dialect = dialect;
        part.stream = ts_store_writer_add_stream(writer, "text", 0);
        g_array_append_val(parts, part);
        if (!rest.length)
            return;
    }
}

static GArray *split(TsTextLayout block, const TsDialect *dialect, gsize part_size, TsStoreWriter *writer)
{
    GArray *parts = TS_ARRAY_OF(TsTextPart);
    do {
        ts_end_text_block(&block);
        add_parts(parts, &block, dialect, part_size, writer);
        block = ts_find_next_text_block(&block);
    } while (block.events.length);
    return parts;
}

/* Tasks are given as soon as their turn comes. Kept to the end, those of all parts would grow with the file. */
static void read_part(guint job, gpointer data)
{
    Reading *reading = data;
    ts_text_part_read(&reading->parts[job]);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reading->lock);
    reading->parts[job].is_read = TRUE;
    while (reading->n_given < reading->n_parts && reading->parts[reading->n_given].is_read)
        ts_text_part_give_tasks(&reading->parts[reading->n_given++]);
}

static void read_parts(TsTextPart *parts, guint n_parts)
{
    Reading reading = {.parts = parts, .n_parts = n_parts};
    g_mutex_init(&reading.lock);
    ts_parallel_for(n_parts, read_part, &reading);
    g_mutex_clear(&reading.lock);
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
        sum.n_events += part->n_events;
        sum.has_long_line |= part->has_long_line;
        sum.has_high_cpu |= part->has_high_cpu;
        sum.has_switch_without_cpu |= part->has_switch_without_cpu;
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
    if (sum->has_long_line)
        ts_store_writer_warn(writer, _("A line of more than %d KiB is not read."), TS_MAX_LINE_LENGTH >> 10);
    if (sum->has_high_cpu)
        ts_store_writer_warn(writer, _("A line that names a CPU past the limit of %u CPUs is not read."),
                             TS_MAX_CPUS);
    if (sum->lost_last_line)
        ts_store_writer_warn(writer, _("The text is cut short in line %llu, which is left out."), n_lines);
    else if (sum->is_cut_short)
        ts_store_writer_warn(writer, _("The text may be cut short: line %llu has no line end."), n_lines);
}

static void describe_bare_times(TsBareTimes times, TsStoreWriter *writer)
{
    if (times == TS_BARE_TIMES_MAY_BE_NS) {
        ts_store_writer_warn(writer,
                             _("The timestamps have no unit and are read as nanoseconds, as trace-cmd "
                               "prints the boot clock. Durations are wrong if the clock counted cycles."));
    } else if (times == TS_BARE_TIMES_ARE_TICKS) {
        ts_store_writer_set_property(writer, TS_PROPERTY_CLOCK_IS_NOT_NS, "1");
        ts_store_writer_warn(writer, _("The timestamps have no unit, as when the trace clock counts cycles or "
                                       "events. They are shown as if they were nanoseconds, so times and "
                                       "durations may not be real."));
    }
}

static void describe(const TsTextLayout *layout, const TsTextPart *sum, TsStoreWriter *writer)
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

static gboolean fail_past_preamble(gsize limit, GError **error)
{
    return ts_fail(error, TS_ERROR_INPUT,
                   _("it is text with no event in its first %zu MiB, and no more is searched: if it holds a "
                     "trace, cut off what stands above that"),
                   limit >> 20);
}

static gboolean explain_no_events(const TsTextLayout *layout, const TsTextPart *sum, GError **error)
{
    const gsize searched = layout->is_page ? TS_MAX_PAGE_PREAMBLE : TS_MAX_PREAMBLE;
    if (ts_find(ts_text_start(layout->preamble), "# tracer: function_graph"))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("its function_graph lines have no timestamps: set the trace options "
                         "“funcgraph-abstime” and “funcgraph-proc”, and save it again"));
    if (sum->has_high_cpu)
        return ts_fail(error, TS_ERROR_INPUT, _("it has more than %u CPUs"), TS_MAX_CPUS);
    if (sum->has_long_line)
        return ts_fail(error, TS_ERROR_INPUT, _("its lines are longer than %d KiB"), TS_MAX_LINE_LENGTH >> 10);
    if (layout->events.length && layout->style == TS_STYLE_PERF)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("its lines lack the event’s name or fields: print it again with “perf script --ns” "
                         "and no list of fields"));
    if (!layout->events.length && layout->preamble.length > searched)
        return fail_past_preamble(searched, error);
    return ts_fail(error, TS_ERROR_INPUT, _("it looks like a trace, but none of its lines is an event"));
}

static gboolean has_bare_carriage_returns(TsText file)
{
    file = ts_text_start(file);
    const TsText line = ts_take_line(&file);
    return !file.length && memchr(line.bytes, '\r', line.length);
}

gboolean ts_read_text(TsText file, gsize part_size, TsStoreWriter *writer, GError **error)
{
    if (has_bare_carriage_returns(file))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("its lines end in a carriage return alone: save it with LF or CRLF"));

    const TsTextLayout layout = ts_find_text_layout(file);
    const TsDialect dialect = ts_learn_dialect(&layout);
    if (dialect.has_delta_times)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("each of its times counts from the line before: print it again with “perf script "
                         "--ns”, without “--deltatime”"));
    g_autoptr(GArray) array = split(layout, &dialect, part_size, writer);
    TsTextPart *parts = (TsTextPart *)array->data;

    ts_progress_begin(file.length);
    read_parts(parts, array->len);
    ts_text_parts_finish(parts, array->len, writer);

    const TsTextPart sum = sum_up(parts, array->len);
    if ((!layout.events.length || !sum.n_events) && sum.n_strange)
        return explain_no_events(&layout, &sum, error);
    if (sum.has_switch_without_cpu)
        return ts_fail(
            error, TS_ERROR_INPUT,
            _("its context switches have no CPU column: print it again with “perf script --ns -F +cpu”, "
              "or record with “--sample-cpu”"));
    warn(&sum, writer);
    if (sum.has_bare_times)
        describe_bare_times(dialect.bare_times, writer);
    describe(&layout, &sum, writer);
    return TRUE;
}

TsLikeness ts_rate_text(const TsSource *source)
{
    const TsTextLayout layout = ts_find_text_layout(ts_source_text(source));
    guint n_events = 0;
    guint n_others = 0;
    TsLineHead head;

    for (TsText rest = ts_text_start(layout.events); rest.length && n_events < RATED_EVENTS;) {
        const TsText line = ts_take_line(&rest);
        if (ts_parse_line_head(line, &head))
            n_events++;
        else if (n_events && !ts_may_be_frame(line) && !ts_find(line, " => ") &&
                 ts_parse_remark(line).kind == TS_REMARK_NONE)
            n_others++;
    }
    return n_events > n_others || (n_events && layout.is_page) ? TS_SURELY_TRACE : TS_PERHAPS_TRACE;
}

static gboolean recognises(const TsSource *source)
{
    const TsTextLayout layout = ts_find_text_layout(ts_source_text(source));
    return layout.events.length || layout.has_header;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_text(ts_source_text(source), TS_TEXT_PART_SIZE, writer, error);
}

static const TsReader text_reader = {
    .order = TS_READER_TEXT, .recognises = recognises, .read = read_source, .rate = ts_rate_text};
TS_REGISTER(ts_reader_register, text_reader)

/* Text that no reader takes may have its trace further down than any has looked. */
static gboolean is_long_text(const TsSource *source)
{
    return source->size >= TS_MAX_PREAMBLE && !memchr(source->bytes, '\0', TS_MAX_PREAMBLE);
}

static gboolean refuse_long_text(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    const gboolean is_page = ts_find_text_layout(ts_source_text(source)).is_page;
    if (is_page && source->size <= TS_MAX_PAGE_PREAMBLE)
        return ts_fail(error, TS_ERROR_INPUT, _("it is a web page with no ftrace text in it"));
    return fail_past_preamble(is_page ? TS_MAX_PAGE_PREAMBLE : TS_MAX_PREAMBLE, error);
}

static TsLikeness rate_long_text(const TsSource *source)
{
    /* The start of a packed page is only its viewer. */
    return source->depth && ts_find_text_layout(ts_source_text(source)).is_page ? TS_PERHAPS_TRACE
                                                                                : TS_NO_TRACE;
}

static const TsReader long_text_refuser = {
    .order = TS_READER_LONG_TEXT, .recognises = is_long_text, .read = refuse_long_text, .rate = rate_long_text};
TS_REGISTER(ts_reader_register, long_text_refuser)
