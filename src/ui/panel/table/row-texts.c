#include "ui/panel/table/row-texts.h"

#include "model/logger.h"

static TsTint tint_of(const TsTable *table, guint row, guint column, const char *name)
{
    const guint task = ts_table_named_task(table, row, column);
    return task == TS_NO_TASK ? ts_name_tint(ts_table_colouring(table), name, 0)
                              : ts_task_tint(ts_table_colouring(table), ts_table_trace(table), task);
}

TsRowTexts *ts_row_texts_new(TsTable *table, guint first, guint count)
{
    guint n_columns = ts_table_n_columns(table);
    TsRowTexts *texts =
        TS_NEW(TsRowTexts, first, count, n_columns, g_new0(TsCellText, (gsize)count * n_columns));

    TsHolder *before = ts_holder_swap(ts_table_holder(table));
    ts_table_prefetch(table, first, count);
    g_autoptr(GString) scratch = g_string_new(NULL);
    TsCellText *out = texts->cells;
    for (guint row = first; row < first + count; row++) {
        const TsTarget target = ts_table_target(table, row);
        const gboolean is_about_task = target.task != TS_NO_TASK || target.event != TS_NO_EVENT;
        for (guint column = 0; column < n_columns; column++, out++) {
            TsColumnType type = ts_table_column(table, column)->type;
            TsCell cell = ts_table_cell(table, row, column, scratch);
            out->text = ts_cell_format(cell, type);
            out->is_null = cell.kind == TS_CELL_NULL;
            out->has_swatch = is_about_task && type == TS_COLUMN_TASK_NAME && cell.kind == TS_CELL_TEXT &&
                              !g_str_equal(cell.text, TS_IDLE_LOGGER);
            if (out->has_swatch)
                out->tint = tint_of(table, row, column, cell.text);
        }
    }
    ts_holder_swap(before);
    return texts;
}

void ts_row_texts_free(TsRowTexts *texts)
{
    for (gsize i = 0; i < (gsize)texts->count * texts->n_columns; i++)
        g_free(texts->cells[i].text);
    g_free(texts->cells);
    g_free(texts);
}

const TsCellText *ts_row_texts_get(const TsRowTexts *texts, guint row)
{
    if (!texts || row < texts->first || row - texts->first >= texts->count)
        return NULL;
    return &texts->cells[(gsize)(row - texts->first) * texts->n_columns];
}
