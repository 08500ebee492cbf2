/* Files that people take for a trace and that are not read. Each is refused by name, with what to do. */
#include "readers/reader.h"
#include "readers/text/line-layout.h"

#include <glib/gi18n.h>

enum {
    SEARCHED_WRAPPER_SIZE = 64 << 10,
    SEARCHED_OUTPUT_SIZE = 1 << 10, /* further down, a manual may quote the same */
    SAMPLED_LINES = 200,
};

typedef struct {
    const char *pattern;     /* a regular expression for the file's start */
    const char *explanation; /* N_() */
    GRegex *regex;           /* compiled when it is first needed, and kept */
} Format;

/* These may hold ftrace lines, and so are looked for first. */
static Format wrappers[] = {
    {"\\A(\\xef\\xbb\\xbf)?\\s*(\\{(?s:.*?)\"(traceEvents|systemTraceEvents)\"\\s*:|\\[\\s*\\{(?s:.*?)"
     "\"ph\"\\s*:)",
     N_("it is in Chrome’s JSON trace format, which is not read: record in Perfetto’s own format, or take the "
        "kernel’s text out of it with “jq -r .systemTraceEvents” and open that")},
};

static Format others[] = {
    {"wait time +sch delay +run time|^Runtime summary\\s+comm +parent +sched-in",
     N_("it is the output of “perf sched timehist”, which holds no events: open the perf.data, or the output "
        "of “perf script --ns”")},
    {"Task +\\| +Runtime ms +\\| +(Switches|Count)|\\d\\.\\d{6} secs +[A-Z.]\\d? +=> ",
     N_("it is a summary from “perf sched”, which holds no events: open the perf.data, or the output of “perf "
        "script --ns”")},
    {"\\(\\+\\?\\.\\?{9}\\) |^\\[[-0-9:. ]{12,40}\\] [^{\\n]{1,200}: \\{ \\w+ = ",
     N_("it is the text that babeltrace2 prints, which is not read: open the CTF folder that it was printed "
        "from")},
    {"\\ASIMPLEPERF|\\ACmdline: \\S*simpleperf |^sample:\\s+event_type: ",
     N_("it is a profile from simpleperf, which is not read: record the scheduler with Perfetto or atrace")},
    {"^ +\\S.{0,80} sched:sched_\\w+: ",
     N_("it looks like the output of “perf script”, but its lines have no time: print it again with “perf "
        "script --ns” and no list of fields")},
};

static const char *find_format(const TsSource *source, gsize searched_size, Format *formats, guint n_formats)
{
    for (Format *format = formats; format < formats + n_formats; format++) {
        if (!format->regex)
            format->regex = g_regex_new(format->pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        if (g_regex_match_full(format->regex, (const char *)source->bytes,
                               (gssize)MIN(source->size, searched_size), 0, 0, NULL, NULL))
            return _(format->explanation);
    }
    return NULL;
}

static gboolean is_colour_parameter(char c)
{
    return ts_is_digit(c) || c == ';';
}

static void remove_colours(TsText line, GString *plain)
{
    g_string_truncate(plain, 0);
    while (line.length) {
        TsText code = line;
        const gboolean is_escape = ts_skip(&code, "\x1b[");
        ts_take_while(&code, is_colour_parameter);
        if (is_escape && (ts_skip(&code, "m") || ts_skip(&code, "K")))
            line = code;
        else
            g_string_append_c(plain, *ts_take(&line, 1).bytes);
    }
}

static gboolean has_colour_in_columns(TsText line)
{
    TsLineHead head;
    if (!ts_parse_line_head(line, &head))
        return TRUE;
    const gssize name_end = head.comm.length ? ts_text_end(head.comm) - line.bytes : 0;
    const TsText before_name = {line.bytes, MAX(name_end - TS_MAX_COMM_LENGTH, 0)};
    return ts_find(before_name, "\x1b") || ts_find(ts_text_before(head.body, ": "), "\x1b");
}

/* A task's name or a marker may hold colours of its own, and a prompt may leave some before the first line. So
 * what counts is grep's pair of codes, which is too long for a name, or colours in the columns of most lines.
 */
static gboolean is_coloured(TsText text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    guint n_events = 0;
    guint n_coloured = 0;
    TsLineHead head;

    if (!ts_find(text, "\x1b["))
        return FALSE;
    while (text.length && n_events < SAMPLED_LINES) {
        const TsText line = ts_take_line(&text);
        remove_colours(line, plain);
        if (!ts_parse_line_head((TsText){plain->str, plain->len}, &head))
            continue;
        n_events++;
        if (plain->len == line.length)
            continue;
        const gboolean is_marker =
            ts_starts_with(head.body, "tracing_mark_write") || ts_starts_with(head.body, "print:");
        TsText match = line;
        if (!is_marker && ts_skip_past(&match, "m\x1b[K") && ts_find(match, "\x1b[m\x1b[K"))
            return TRUE;
        n_coloured += has_colour_in_columns(line);
    }
    return 2 * n_coloured > n_events;
}

static const char *explain_wrapper(const TsSource *source)
{
    const char *explanation = find_format(source, SEARCHED_WRAPPER_SIZE, wrappers, G_N_ELEMENTS(wrappers));
    if (explanation || !is_coloured(ts_text_start(ts_source_text(source))))
        return explanation;
    return _("its text is coloured with a terminal’s escape codes: save it again without colours, as with "
             "“grep --color=never”, or remove them with “sed 's/\\x1b\\[[0-9;]*[mK]//g'”");
}

static const char *explain_other(const TsSource *source)
{
    return find_format(source, SEARCHED_OUTPUT_SIZE, others, G_N_ELEMENTS(others));
}

static gboolean recognises_wrapper(const TsSource *source)
{
    return explain_wrapper(source) != NULL;
}

static gboolean recognises_other(const TsSource *source)
{
    return explain_other(source) != NULL;
}

static gboolean refuse(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    const char *explanation = explain_wrapper(source);
    return ts_fail(error, TS_ERROR_INPUT, "%s", explanation ? explanation : explain_other(source));
}

static TsLikeness rate(const TsSource *source)
{
    return TS_FOREIGN_TRACE;
}

static const TsReader wrapper_refuser = {
    .order = TS_READER_WRAPPED_TEXT, .recognises = recognises_wrapper, .read = refuse, .rate = rate};
TS_REGISTER(ts_reader_register, wrapper_refuser)

static const TsReader other_refuser = {
    .order = TS_READER_FOREIGN, .recognises = recognises_other, .read = refuse, .rate = rate};
TS_REGISTER(ts_reader_register, other_refuser)
