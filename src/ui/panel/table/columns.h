/* Which of a table's columns are on screen, and where. */
#pragma once

#include "query/table.h"

#define TS_CELL_PADDING 8

typedef struct {
    guint index; /* in the table */
    const TsColumn *column;
    int least;  /* what its heading needs */
    int wanted; /* what the widest cell seen so far needs */
    int x;
    int width;
} TsShownColumn;

/* An array of TsShownColumn, not yet placed. `table` may be NULL. */
GArray *ts_table_columns_new(const TsTable *table, gboolean with_details);

/* The width at which no figure and no short text is cut. */
int ts_table_columns_natural_width(GArray *columns);

/* Figures are never cut short; text gives way to them. Returns the width used, which may exceed `width`. */
int ts_table_columns_place(GArray *columns, int width);
