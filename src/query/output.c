#include "query/output.h"

#include "base/error.h"
#include "base/parallel.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define ROWS_PER_JOB 128

typedef struct {
    const TsTable *table;
    TsOutputFormat format;
    guint n_columns;
    guint *columns;
    guint *widths; /* of text */
    GStrv leads;   /* of JSON: what stands before each value */
    GString *scratch;
    GString *out;
} Writer;

static void append_json_escaped(GString *out, const char *text)
{
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    for (const char *at = mended ? mended : text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (character >= ' ' && character < 0x7f)
            g_string_append_c(out, character);
        else if (ts_is_control(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
}

void ts_json_append_string(GString *out, const char *text)
{
    const char *rest = text;
    while (g_ascii_isprint(*rest) && *rest != '"' && *rest != '\\')
        rest++;
    g_string_append_c(out, '"');
    g_string_append_len(out, text, rest - text);
    if (*rest)
        append_json_escaped(out, rest);
    g_string_append_c(out, '"');
}

/* printf() would take most of the time of a long table. */
static void append_integer(GString *out, gint64 value)
{
    char digits[sizeof "-9223372036854775808"];
    char *first = digits + sizeof digits;
    guint64 rest = value < 0 ? -(guint64)value : (guint64)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        *--first = '-';
    g_string_append_len(out, first, digits + sizeof digits - first);
}

static void append_number(GString *out, TsCell cell, TsColumnType type)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (type == TS_COLUMN_BOOLEAN)
        g_string_append(out, cell.integer ? "true" : "false");
    else if (cell.kind == TS_CELL_INTEGER)
        append_integer(out, cell.integer);
    else
        g_string_append(
            out, g_ascii_formatd(digits, sizeof digits,
                                 type == TS_COLUMN_DURATION && fabs(cell.real) < 0x1p63 ? "%.0f" : "%.15g",
                                 cell.real));
}

static void append_json(GString *out, TsCell cell, TsColumnType type)
{
    if (cell.kind == TS_CELL_NULL) {
        g_string_append(out, "null");
    } else if (cell.kind == TS_CELL_TEXT) {
        ts_json_append_string(out, cell.text);
    } else if (cell.kind == TS_CELL_LIST) {
        g_string_append_c(out, '[');
        for (guint i = 0; i < cell.n_items; i++) {
            g_string_append(out, i ? ", " : "");
            append_json(out, cell.items[i], type);
        }
        g_string_append_c(out, ']');
    } else {
        append_number(out, cell, type);
    }
}

static void append_csv(GString *out, TsCell cell, TsColumnType type)
{
    if (cell.kind == TS_CELL_INTEGER || cell.kind == TS_CELL_REAL)
        append_number(out, cell, type);
    if (cell.kind != TS_CELL_TEXT && cell.kind != TS_CELL_LIST)
        return;
    g_autofree char *text =
        cell.kind == TS_CELL_LIST ? ts_list_format(cell, TS_COLUMN_LIST, FALSE) : ts_cell_format(cell, type);
    const char first = text[strspn(text, " ")];
    const gboolean needs_quotes = strpbrk(text, "\",;") != NULL;
    g_string_append(out, needs_quotes ? "\"" : "");
    /* A spreadsheet would run it as a formula. */
    if (first && strchr("=+-@", first))
        g_string_append_c(out, '\'');
    for (const char *at = text; *at; at++)
        g_string_append_len(out, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
    g_string_append(out, needs_quotes ? "\"" : "");
}

/* Forges make links of "@name", "#12" and addresses even if they are escaped; an unseen joiner stops them. */
static char *escape_markdown(const char *text)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        const gboolean is_in_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        const gboolean starts_block =
            at == text + strspn(text, "0123456789 ") && strchr("+-.)", *at) && (at[1] == ' ' || at[1] == '-');
        if ((strchr("\\`*_[]<>|&~$#", *at) && !is_in_word) || starts_block)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (strchr("@#", *at) || g_str_has_prefix(at, "://") || g_ascii_strncasecmp(at, "www.", 4) == 0)
            g_string_append(out, "&#8288;");
    }
    return g_string_free(out, FALSE);
}

/* Takes `text`. */
static char *for_people(const Writer *writer, char *text)
{
    g_autofree char *plain = text;
    return writer->format == TS_OUTPUT_MARKDOWN ? escape_markdown(plain) : g_steal_pointer(&plain);
}

static gboolean is_numeric_at(const Writer *writer, guint position)
{
    return ts_column_is_numeric(ts_table_column(writer->table, writer->columns[position]));
}

static void append_aligned(const Writer *writer, guint position, const char *text)
{
    const gboolean is_numeric = is_numeric_at(writer, position);
    const gboolean is_last = position + 1 == writer->n_columns;
    if (writer->format == TS_OUTPUT_MARKDOWN) {
        ts_append_padded(g_string_append(writer->out, "| "), text, writer->widths[position], is_numeric);
        g_string_append(writer->out, is_last ? " |" : " ");
        return;
    }
    g_string_append(writer->out, position ? "  " : "");
    ts_append_padded(writer->out, text, is_last && !is_numeric ? 0 : writer->widths[position], is_numeric);
}

static void append_row(const Writer *writer, guint row)
{
    GString *out = writer->out;
    if (writer->format == TS_OUTPUT_JSON)
        g_string_append(out, row ? ",\n{" : "\n{");
    for (guint i = 0; i < writer->n_columns; i++) {
        const TsColumn *column = ts_table_column(writer->table, writer->columns[i]);
        const TsCell cell = ts_table_cell(writer->table, row, writer->columns[i], writer->scratch);
        if (writer->format == TS_OUTPUT_JSON) {
            g_string_append(out, writer->leads[i]);
            if (column->flags & TS_COLUMN_JSON)
                g_string_append(out, cell.text);
            else
                append_json(out, cell, column->type);
        } else if (writer->format == TS_OUTPUT_CSV) {
            g_string_append(out, i ? "," : "");
            append_csv(out, cell, column->type);
        } else {
            g_autofree char *text = for_people(writer, ts_cell_format(cell, column->type));
            append_aligned(writer, i, text);
        }
    }
    g_string_append(out, writer->format == TS_OUTPUT_JSON ? "}" : "\n");
}

typedef struct {
    const Writer *writer;
    guint first;
    guint n_rows;
    GString *parts[TS_PREFETCH_ROWS / ROWS_PER_JOB];
} Batch;

static void format_part(guint job, gpointer data)
{
    Batch *batch = data;
    g_autoptr(GString) scratch = g_string_new(NULL);
    Writer writer = *batch->writer;
    writer.scratch = scratch;
    writer.out = batch->parts[job] = g_string_new(NULL);
    for (guint i = job * ROWS_PER_JOB; i < MIN((job + 1) * ROWS_PER_JOB, batch->n_rows); i++)
        append_row(&writer, batch->first + i);
}

/* On all cores, since cells may be worked out only now. */
static void append_batch(const Writer *writer, guint first, guint n_rows)
{
    Batch batch = {.writer = writer, .first = first, .n_rows = n_rows};
    const guint n_jobs = (n_rows + ROWS_PER_JOB - 1) / ROWS_PER_JOB;
    ts_parallel_for(n_jobs, format_part, &batch);
    for (guint job = 0; job < n_jobs; job++) {
        g_string_append_len(writer->out, batch.parts[job]->str, (gssize)batch.parts[job]->len);
        g_string_free(batch.parts[job], TRUE);
    }
}

/* Only the first batch is measured, so that output can stream. */
static void measure_columns(const Writer *writer, guint n_rows)
{
    for (guint i = 0; i < writer->n_columns; i++) {
        const TsColumn *column = ts_table_column(writer->table, writer->columns[i]);
        writer->widths[i] = ts_text_width(_(column->title));
        for (guint row = 0; row < MIN(n_rows, TS_PREFETCH_ROWS); row++) {
            g_autofree char *text = for_people(
                writer, ts_cell_format(ts_table_cell(writer->table, row, writer->columns[i], writer->scratch),
                                       column->type));
            writer->widths[i] = MAX(writer->widths[i], ts_text_width(text));
        }
    }
}

static void append_markdown_rule(const Writer *writer)
{
    for (guint i = 0; i < writer->n_columns; i++) {
        g_autofree char *dashes = g_strnfill(writer->widths[i] + 1, '-');
        g_string_append_printf(writer->out, "|%s%c", dashes, is_numeric_at(writer, i) ? ':' : '-');
    }
    g_string_append(writer->out, "|\n");
}

static void append_markdown_notes(const Writer *writer)
{
    for (const char *const *note = ts_table_notes(writer->table); *note; note++) {
        g_autofree char *text = for_people(writer, ts_text_printable(*note));
        g_string_append_printf(writer->out, "\n%s\n", text);
    }
}

static void append_heading(const Writer *writer, guint n_rows)
{
    if (writer->format == TS_OUTPUT_JSON) {
        g_string_append(writer->out, "{\"rows\": [");
        return;
    }
    if (writer->format != TS_OUTPUT_CSV)
        measure_columns(writer, n_rows);
    for (guint i = 0; i < writer->n_columns; i++) {
        const TsColumn *column = ts_table_column(writer->table, writer->columns[i]);
        if (writer->format != TS_OUTPUT_CSV) {
            append_aligned(writer, i, _(column->title));
        } else {
            g_string_append(writer->out, i ? "," : "");
            append_csv(writer->out, ts_cell_text(column->key), TS_COLUMN_TEXT);
        }
    }
    g_string_append_c(writer->out, '\n');
    if (writer->format == TS_OUTPUT_MARKDOWN)
        append_markdown_rule(writer);
}

static GStrv list_json_leads(const Writer *writer)
{
    GStrv leads = g_new0(char *, writer->n_columns + 1);
    for (guint i = 0; i < writer->n_columns; i++) {
        GString *lead = g_string_new(i ? ", " : "");
        ts_json_append_string(lead, ts_table_column(writer->table, writer->columns[i])->key);
        leads[i] = g_string_free(g_string_append(lead, ": "), FALSE);
    }
    return leads;
}

static gboolean is_shown(const TsColumn *column, const TsOutput *output)
{
    if (column->flags & TS_COLUMN_JSON)
        return output->format == TS_OUTPUT_JSON;
    return output->format == TS_OUTPUT_CSV || output->format == TS_OUTPUT_JSON || output->all_columns ||
           !(column->flags & TS_COLUMN_DETAIL);
}

gboolean ts_table_write(const TsTable *table, const TsOutput *output, FILE *file, GError **error)
{
    g_autofree guint *columns = g_new(guint, ts_table_n_columns(table));
    g_autofree guint *widths = g_new(guint, ts_table_n_columns(table));
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {.table = table,
                     .format = output->format,
                     .columns = columns,
                     .widths = widths,
                     .scratch = scratch,
                     .out = out};
    for (guint column = 0; column < ts_table_n_columns(table); column++)
        if (is_shown(ts_table_column(table, column), output))
            columns[writer.n_columns++] = column;
    g_auto(GStrv) leads = list_json_leads(&writer);
    writer.leads = leads;

    const guint n_rows = MIN(ts_table_n_rows(table), output->limit);
    ts_table_prefetch(table, 0, n_rows);
    if (n_rows > 0 || output->format != TS_OUTPUT_MARKDOWN)
        append_heading(&writer, n_rows);
    for (guint row = 0, count; row < n_rows && !ferror(file); row += count) {
        count = MIN(n_rows - row, TS_PREFETCH_ROWS);
        if (row > 0) {
            fwrite(out->str, 1, out->len, file);
            g_string_truncate(out, 0);
            ts_table_prefetch(table, row, n_rows - row);
        }
        append_batch(&writer, row, count);
    }
    if (output->format == TS_OUTPUT_JSON)
        g_string_append(out, "\n]}\n");
    if (output->format == TS_OUTPUT_MARKDOWN)
        append_markdown_notes(&writer);
    fwrite(out->str, 1, out->len, file);
    return ts_output_finish(file, error);
}

gboolean ts_output_finish(FILE *file, GError **error)
{
    if (fflush(file) == 0 && !ferror(file))
        return TRUE;
    const int cause = errno;
    return ts_fail(error, ts_error_of_write(cause), _("Cannot write the result: %s"), g_strerror(cause));
}
