/* A run of whole lines, read by one thread. What needs the neighbouring parts is kept for afterwards. */
#pragma once

#include "readers/text/dialect.h"
#include "store/writer.h"

/* What the headers say of their buffers. */
typedef struct {
    guint n_headers;
    guint64 n_kept;
    gint64 n_overwritten;
    gint64 most_overwritten; /* by one header's count */
} TsBufferTotals;

typedef struct {
    TsText text;
    const TsDialect *dialect;
    gboolean is_preamble; /* above the first event, where anything may stand */
    TsStreamWriter *stream;

    guint64 n_lines;
    guint64 n_events;
    guint64 n_strange;     /* lines that are not understood */
    guint64 first_strange; /* counted from 1 within the part */
    gboolean is_cut_short; /* in its last line */
    gboolean lost_last_line;
    gboolean has_long_line; /* among those not understood */
    gboolean has_high_cpu;  /* likewise */
    gboolean has_switch_without_cpu;
    TsBufferTotals totals;
    gint64 resolution; /* the coarsest of its times, in ns */
    gboolean has_bare_times;
    GArray *cpus;
    GArray *losses;
    GHashTable *tasks;
    gboolean is_read;
} TsTextPart;

void ts_text_part_read(TsTextPart *part);

/* Gives the store the part's tasks, and frees them. Parts do so in turn, so that the last line to tell of a
 * task decides. */
void ts_text_part_give_tasks(TsTextPart *part);

/* Gives the store the losses of all parts, and frees what they hold. */
void ts_text_parts_finish(TsTextPart *parts, guint n_parts, TsStoreWriter *writer);
