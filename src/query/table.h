/* The one table that the panel, text, CSV, JSON and the comparison all read. It is an interface, so rows need
 * not exist before they are asked for. Once returned by its report it never changes, and any thread may read
 * it. */
#pragma once

#include "base/holder.h"
#include "base/range.h"
#include "model/subject.h"
#include "model/tracks/slices.h"
#include "query/chart.h"

#define TS_NO_ROW G_MAXUINT
#define TS_PREFETCH_ROWS 2048

typedef enum {
    TS_COLUMN_COUNT,
    TS_COLUMN_ID,       /* a tid or a CPU: no digit grouping */
    TS_COLUMN_PRIORITY, /* the kernel's number, or a list of them; people get its words */
    TS_COLUMN_DURATION,
    TS_COLUMN_TIME,
    TS_COLUMN_BOOLEAN,
    TS_COLUMN_REAL,
    TS_COLUMN_PERCENT,
    TS_COLUMN_PERCENT_CHANGE, /* shown with its sign */
    TS_COLUMN_TEXT,
    TS_COLUMN_TASK_NAME, /* text, shown with the task's colour */
    TS_COLUMN_LIST,
} TsColumnType;

typedef enum {
    TS_COLUMN_DETAIL = 1 << 0, /* always in CSV and JSON; on screen only if asked for */
    /* A report with these two is part of the comparison of two traces. */
    TS_COLUMN_SUBJECT = 1 << 1, /* these cells together name the row in any trace */
    TS_COLUMN_TOTAL = 1 << 2,   /* grows with the trace's length, so is compared per second */
    TS_COLUMN_LEVEL = 1 << 3,   /* a mean or a share, compared as it is */
    TS_COLUMN_JSON = 1 << 4,    /* its text is a JSON value, which CSV leaves out */
    TS_COLUMN_SAMPLES = 1 << 5, /* counts what the row's figures rest on */
    TS_COLUMN_OF_CPU = 1 << 6,  /* a subject that is a CPU, whose totals are per second that it was seen */
    TS_COLUMN_OF_KHZ = 1 << 7,  /* a subject that is a frequency */
    TS_COLUMN_SLOW = 1 << 8, /* its cells wait for a prefetch, so the window neither sorts nor searches by it */
} TsColumnFlags;

typedef struct {
    const char *key;   /* in JSON and CSV */
    const char *title; /* N_() */
    TsColumnType type;
    TsColumnFlags flags;
    const char *description; /* N_(), or NULL */
} TsColumn;

typedef enum {
    TS_CELL_NULL,
    TS_CELL_INTEGER,
    TS_CELL_REAL,
    TS_CELL_TEXT,
    TS_CELL_LIST,
} TsCellKind;

typedef struct TsCell TsCell;
struct TsCell {
    TsCellKind kind;
    guint n_items;
    union {
        gint64 integer;
        double real;
        const char *text; /* valid UTF-8 */
        const TsCell *items;
    };
};

static inline TsCell ts_cell_null(void)
{
    return (TsCell){TS_CELL_NULL};
}

static inline TsCell ts_cell_int(gint64 value)
{
    return (TsCell){TS_CELL_INTEGER, .integer = value};
}

static inline TsCell ts_cell_int_if(gboolean is_known, gint64 value)
{
    return is_known ? ts_cell_int(value) : ts_cell_null();
}

/* For a sum over CPUs, tasks or rows, which may pass what an integer holds. It is then a real. */
static inline TsCell ts_cell_total(long double value)
{
    return value < 0x1p63L ? ts_cell_int((gint64)value) : (TsCell){TS_CELL_REAL, .real = (double)value};
}

/* Null for NaN and infinity. */
static inline TsCell ts_cell_real(double value)
{
    return __builtin_isfinite(value) ? (TsCell){TS_CELL_REAL, .real = value} : ts_cell_null();
}

/* `part` of `whole` in per cent; null if there is no whole. */
static inline TsCell ts_cell_percent(gint64 part, gint64 whole)
{
    return whole > 0 ? ts_cell_real(100.0 * (double)part / (double)whole) : ts_cell_null();
}

/* Null for NULL. */
static inline TsCell ts_cell_text(const char *text)
{
    return text ? (TsCell){TS_CELL_TEXT, .text = text} : ts_cell_null();
}

static inline TsCell ts_cell_list(const TsCell *items, guint n_items)
{
    return (TsCell){TS_CELL_LIST, n_items, .items = items};
}

/* A list that a TsRowSource builds in its scratch. */
static inline void ts_scratch_list_add(GString *scratch, TsCell item)
{
    g_string_append_len(scratch, (const char *)&item, sizeof item);
}

static inline TsCell ts_scratch_list(const GString *scratch)
{
    return ts_cell_list((const TsCell *)scratch->str, scratch->len / sizeof(TsCell));
}

/* Where a row leads when it is clicked. Start from TS_NO_TARGET. */
typedef struct {
    TsRange range;    /* or TS_NO_TIME twice */
    guint cpu;        /* or TS_NO_CPU */
    guint task;       /* or TS_NO_TASK */
    guint32 event;    /* or TS_NO_EVENT */
    const char *lane; /* the name of a lane under that task, CPU or the trace ("util_avg"); static, or NULL */
    /* For the row of a group, in place of a task or a CPU. Both last as long as the trace. */
    const TsTask *process; /* any of its threads, or NULL */
    const char *cgroup;    /* or NULL */
} TsTarget;

/* A row or one of its lanes, at no particular time. */
#define TS_ROW_TARGET(cpu, task, lane) ((TsTarget){{TS_NO_TIME, TS_NO_TIME}, cpu, task, TS_NO_EVENT, lane})
#define TS_NO_TARGET TS_ROW_TARGET(TS_NO_CPU, TS_NO_TASK, NULL)

/* Its task, else its CPU, else the trace. */
TsSubject ts_target_owner(TsTrace *trace, const TsTarget *target);

typedef struct TsTable TsTable;

/* Rows made on demand. Both calls are quick and thread-safe. */
typedef struct {
    /* Text is borrowed from something that lasts, or built in `scratch`, which comes empty. */
    TsCell (*cell)(gconstpointer data, guint row, guint column, GString *scratch);
    TsTarget (*target)(gconstpointer data, guint row); /* may be NULL */
    GDestroyNotify free;                               /* may be NULL */
    /* Only of a slow source, whose cells wait on another process unless this has just fetched their rows. */
    void (*prefetch)(gconstpointer data, const guint *rows, guint n_rows);
    /* For millions of rows: replaces each row's number with a rank that sorts as its cell does, or TS_NO_ROW
     * for null. FALSE, with nothing replaced, for a column that has no ranks. May be NULL, and may be slow. */
    gboolean (*rank)(gconstpointer data, guint column, guint *rows, guint n_rows);
} TsRowSource;

/* Adds TsCharts about one row, or about the whole table for TS_NO_ROW. It may be slow. */
typedef void (*TsChartFunc)(TsTable *table, guint row, gconstpointer data, GPtrArray *charts);

/* The table keeps `trace` alive, if it is not NULL; the texts of `columns` must last as long. */
TsTable *ts_table_new(TsTrace *trace, const TsColumn *columns, guint n_columns);
TsTable *ts_table_ref(TsTable *table);
void ts_table_unref(TsTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTable, ts_table_unref)

/* Copies one cell per column, with their text and items. `target` may be NULL. */
void ts_table_add_row(TsTable *table, const TsCell *cells, const TsTarget *target);

/* Instead of adding rows. Takes `data`. */
void ts_table_set_rows(TsTable *table, guint n_rows, const TsRowSource *source, gpointer data);

/* Puts a detail column on screen. */
void ts_table_show_column(TsTable *table, guint column);

/* `func` gets the rows as they were added, however the table is sorted later. */
void ts_table_set_charts(TsTable *table, TsChartFunc func, gpointer data, GDestroyNotify free_data);

/* That of its trace alone, until another is set. */
void ts_table_set_colouring(TsTable *table, const TsColouring *colouring);
const TsColouring *ts_table_colouring(const TsTable *table);

/* A translated sentence that the reader should see with the figures. */
void ts_table_add_note(TsTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A note that the trace's data is in doubt. The first ts_table_n_warnings() notes are these. Copies `text`. */
void ts_table_add_warning(TsTable *table, const char *text);
guint ts_table_n_warnings(const TsTable *table);

/* Says which events the trace lacks for this report, and the command that records them; NULL if they were
 * enabled, and so are not missing. Copies both. */
void ts_table_set_missing(TsTable *table, const char *events, const char *command);

/* Of the layers that it borrows: the one that was current when it was made, or NULL. */
TsHolder *ts_table_holder(const TsTable *table);

TsTrace *ts_table_trace(const TsTable *table);
guint ts_table_n_rows(const TsTable *table);
guint ts_table_n_columns(const TsTable *table);
const TsColumn *ts_table_column(const TsTable *table, guint column);

/* -1 if there is none. */
int ts_table_find_column(const TsTable *table, const char *key);

/* The cells of a slow table are for a worker to read, each batch of at most TS_PREFETCH_ROWS after a prefetch.
 */
gboolean ts_table_is_slow(const TsTable *table);
void ts_table_prefetch(const TsTable *table, guint first, guint count);

/* Text lasts until `scratch` is used again. */
TsCell ts_table_cell(const TsTable *table, guint row, guint column, GString *scratch);
TsTarget ts_table_target(const TsTable *table, guint row);

/* The task that a cell of TS_COLUMN_TASK_NAME stands for; TS_NO_TASK if it is just a name. A column such as
 * `waker_comm` goes by `waker_tid`. */
guint ts_table_named_task(const TsTable *table, guint row, guint column);

/* The TsCharts of a row, or of the table for TS_NO_ROW; often none. Slow: call it in a worker. */
GPtrArray *ts_table_charts(TsTable *table, guint row);

/* Ends with NULL. */
const char *const *ts_table_notes(const TsTable *table);

/* Those that the report had to do without, whether missing or never fired; else NULL. */
const char *ts_table_lacked_events(const TsTable *table);

/* NULL if nothing is missing. */
const char *ts_table_missing_events(const TsTable *table);
const char *ts_table_missing_command(const TsTable *table);

/* The same rows in another order: stable, with nulls last. Slow: call it in a worker. */
TsTable *ts_table_sorted(TsTable *table, guint column, gboolean descending);

/* Only these of its rows. Notes and charts stay those of the whole table. */
TsTable *ts_table_subset(TsTable *table, const guint *rows, guint n_rows);

/* Where a row of the report's own table stands in one that was sorted or narrowed from it, or TS_NO_ROW. */
guint ts_table_place_of(const TsTable *table, guint original);

/* Whether cells of this type are figures, which stand to the right. */
static inline gboolean ts_column_is_numeric(const TsColumn *column)
{
    return column->type < TS_COLUMN_TEXT;
}

/* The order that a first click gives: figures from the largest, the rest from the smallest. */
gboolean ts_column_sorts_descending(const TsColumn *column);

/* A cell for people: "21.0 ms", "17,406", "–" for null. Control characters are spelt out. Free with g_free().
 */
char *ts_cell_format(TsCell cell, TsColumnType type);

/* The same for a list. With `joins_runs`, "0, 1, 2, 5" reads "0-2, 5". */
char *ts_list_format(TsCell cell, TsColumnType type, gboolean joins_runs);
