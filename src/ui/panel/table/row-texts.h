/* A few screenfuls of a table's cells, formatted for people. */
#pragma once

#include "query/table.h"

typedef struct {
    char *text;
    gboolean has_swatch;
    TsTint tint;
    gboolean is_null;
} TsCellText;

typedef struct {
    guint first;
    guint count;
    guint n_columns;
    TsCellText *cells;
} TsRowTexts;

/* As slow as the table: see ts_table_is_slow(). */
TsRowTexts *ts_row_texts_new(TsTable *table, guint first, guint count);
void ts_row_texts_free(TsRowTexts *texts);

/* A row's cells, one per column; NULL if it is not among them. `texts` may be NULL. */
const TsCellText *ts_row_texts_get(const TsRowTexts *texts, guint row);
