/* Text with something before each line: a mail's quote marks, a terminal's time stamps, the kernel log's.
 * The prefix is learnt from the start of the file, and a copy without it is read. */
#include "readers/packed/spool.h"
#include "readers/text/line-layout.h"
#include "readers/text/text-reader.h"

enum {
    MAX_PREFIX = 160,
    SAMPLED_LINES = 32,
};

static gboolean is_blank_text(TsText text)
{
    ts_skip_blanks(&text);
    return !text.length;
}

static gboolean is_letter(char c)
{
    return g_ascii_isalpha(c);
}

static gboolean take_quote_marks(TsText *text)
{
    const gboolean found = ts_skip(text, ">");
    while (found && (ts_skip(text, ">") || ts_skip(text, " >")))
        continue;
    return found;
}

/* Takes a prefix of the same shape as `model`: numbers, words, padding and the depth of quoting may differ. */
static gboolean skip_prefix(TsText *line, TsText model)
{
    const TsText gap = ts_take_last_while(&model, ts_is_blank);
    TsText rest = *line;
    while (model.length) {
        ts_skip_blanks(&model);
        ts_skip_blanks(&rest);
        const gboolean matches =
            ts_take_while(&model, ts_is_digit).length ? ts_take_while(&rest, ts_is_digit).length > 0
            : ts_take_while(&model, is_letter).length ? ts_take_while(&rest, is_letter).length > 0
            : take_quote_marks(&model)                ? take_quote_marks(&rest)
                                       : rest.length && *ts_take(&model, 1).bytes == *ts_take(&rest, 1).bytes;
        if (!matches)
            return FALSE;
    }
    for (gsize i = 0; i < gap.length && ts_first_char(rest) == gap.bytes[i]; i++)
        ts_take(&rest, 1);
    *line = rest;
    return TRUE;
}

/* trace-cmd puts the name of an instance before its lines, and that belongs to the trace. */
static gboolean is_instance(TsText prefix)
{
    ts_skip_blanks(&prefix);
    const TsText word = ts_take_while(&prefix, ts_is_in_word);
    return !ts_is_digit(ts_first_char(word)) && ts_last_char(word) == ':' && prefix.length &&
           is_blank_text(prefix);
}

/* What stands to the left of the task's column, whose width is fixed. Empty if nothing does. */
static TsText find_overhang(TsText line, const TsLineHead *head)
{
    const TsText none = {line.bytes, 0};
    const gsize name_end = ts_text_end(head->comm) - line.bytes;
    if (!head->comm.length || !head->comm_column || name_end <= head->comm_column)
        return none;
    const TsText overhang = {line.bytes, name_end - head->comm_column};
    const gboolean cuts_word =
        g_ascii_isalnum(ts_last_char(overhang)) && !ts_is_blank(line.bytes[overhang.length]);
    return cuts_word || is_blank_text(overhang) || is_instance(overhang) ? none : overhang;
}

/* What stands before a line of the header, if an event below has the same before it. */
static TsText learn_from_header(TsText text)
{
    static const char *const marks[] = {"# tracer: ", "Dumping ftrace buffer:", "# ========", "cpus="};
    TsText model = {text.bytes, 0};
    TsLineHead head;

    /* Most files that a search looks at have none, and are spared the walk. */
    gboolean has_mark = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(marks) && !has_mark; i++)
        has_mark = ts_find(text, marks[i]) != NULL;

    while (has_mark && text.length) {
        TsText line = ts_take_line(&text);
        TsText bare = line;
        if (model.length && skip_prefix(&bare, model) && ts_parse_line_head(bare, &head))
            return model;
        if (ts_parse_line_head(line, &head))
            break;
        line.length = MIN(line.length, MAX_PREFIX);
        for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
            const char *mark = ts_find(line, marks[i]);
            if (mark && ts_first_char(line) != '#' && !is_instance(ts_text_between(line.bytes, mark)))
                model = ts_text_between(line.bytes, mark);
        }
    }
    return (TsText){text.bytes, 0};
}

/* What all of the first events have before them. A mail may have lost the column's padding. */
static TsText learn_from_events(TsText text)
{
    TsText model = {text.bytes, 0};
    gboolean all_overhang = TRUE;
    gboolean all_quoted = TRUE;
    TsText line;
    TsLineHead head;

    for (guint i = 0; i < SAMPLED_LINES && ts_take_event_line(&text, &line, &head); i++) {
        const TsText overhang = find_overhang(line, &head);
        model = model.length ? model : overhang;
        all_overhang &= overhang.length > 0;
        all_quoted &= ts_starts_with(line, "> ") || ts_starts_with(line, ">> ");
        if (!all_overhang && !all_quoted)
            return (TsText){text.bytes, 0};
    }
    return all_overhang ? model : ts_text_of("> ");
}

/* Empty if the lines have no prefix. */
static TsText learn_prefix(const TsSource *source)
{
    TsText start = ts_text_start(ts_source_text(source));
    ts_skip(&start, TS_BYTE_ORDER_MARK);
    const TsText model = learn_from_header(start);
    return model.length ? model : learn_from_events(start);
}

static gboolean recognises(const TsSource *source)
{
    return learn_prefix(source).length > 0;
}

static TsText without_prefix(TsText line, TsText model)
{
    TsLineHead head;
    if (!skip_prefix(&line, model) && ts_parse_line_head(line, &head))
        ts_take(&line, find_overhang(line, &head).length);
    return line;
}

static gboolean copy_lines(TsSpool *spool, GError **error)
{
    const TsText model = learn_prefix(spool->source);
    TsText rest = ts_source_text(spool->source);
    gsize n_filled = 0;

    ts_skip(&rest, TS_BYTE_ORDER_MARK);
    ts_progress_begin(rest.length);
    while (rest.length) {
        const TsText line = without_prefix(ts_take_raw_line(&rest), model);
        for (TsText kept = ts_text_between(line.bytes, rest.bytes); kept.length;) {
            const TsText piece = ts_take(&kept, MIN(kept.length, TS_SPOOL_BLOCK - n_filled));
            memcpy(spool->block + n_filled, piece.bytes, piece.length);
            n_filled += piece.length;
            if (n_filled < TS_SPOOL_BLOCK)
                continue;
            if (!ts_spool_write_block(spool, n_filled, error))
                return FALSE;
            ts_progress_add(n_filled);
            n_filled = 0;
        }
    }
    return ts_spool_write_block(spool, n_filled, error);
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(TsSpool) spool = ts_spool_new(source);
    if (!ts_spool_begin_file(spool, "unprefixed", error) || !copy_lines(spool, error))
        return FALSE;
    g_autoptr(GMappedFile) copy = g_mapped_file_new(spool->path, FALSE, error);
    return copy && ts_read_text(ts_mapped_text(copy), TS_TEXT_PART_SIZE, writer, error);
}

static const TsReader prefix_reader = {
    .order = TS_READER_PREFIXED_TEXT, .recognises = recognises, .read = read_source, .rate = ts_rate_text};
TS_REGISTER(ts_reader_register, prefix_reader)
