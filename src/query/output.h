/* Streams a table as text, CSV, JSON or Markdown. Text from a trace stays text in each. */
#pragma once

#include "query/table.h"

#include <stdio.h>

typedef enum {
    TS_OUTPUT_TEXT,
    TS_OUTPUT_CSV,
    TS_OUTPUT_JSON,
    TS_OUTPUT_MARKDOWN, /* the columns of text, and then the notes */
} TsOutputFormat;

typedef struct {
    TsOutputFormat format;
    guint limit;          /* of rows; G_MAXUINT for all */
    gboolean all_columns; /* in text and Markdown, the TS_COLUMN_DETAIL ones too */
} TsOutput;

gboolean ts_table_write(const TsTable *table, const TsOutput *output, FILE *file, GError **error);

/* A chart as bars or a grid of numbers, for a terminal. */
void ts_chart_write(const TsChart *chart, FILE *file);

/* Appends a JSON string, quotes included. `text` need not be UTF-8. */
void ts_json_append_string(GString *out, const char *text);

/* Flushes `file` and turns a failed write into an error. */
gboolean ts_output_finish(FILE *file, GError **error);
