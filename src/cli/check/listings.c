#include "cli/check/listings.h"

#include "model/tracks/search.h"

#include <glib/gi18n-lib.h>

typedef enum {
    STREAM,
    POSITION,
    TIME,
    CPU,
    EVENT,
} StreamColumn;

static const TsColumn stream_columns[] = {
    [STREAM] = {"stream", N_("Stream"), TS_COLUMN_TEXT},
    [POSITION] = {"position", N_("Position"), TS_COLUMN_ID},
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID},
    [EVENT] = {"event", N_("Event"), TS_COLUMN_TEXT},
};

typedef struct {
    const TsStore *store;
    gint64 *first_rows;  /* by chunk */
    gint64 *stream_rows; /* the first row of the chunk's stream */
} Streams;

static TsCell stream_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Streams *streams = data;
    const TsStore *store = streams->store;
    const guint chunk = ts_seek_after(streams->first_rows, 0, store->n_chunks, row) - 1;
    const TsEvent event = ts_chunk_event(store, &store->chunks[chunk], row - streams->first_rows[chunk]);
    switch ((StreamColumn)column) {
    case STREAM:
        return ts_cell_text(store->streams[store->chunks[chunk].stream].name);
    case POSITION:
        return ts_cell_int(row - streams->stream_rows[chunk]);
    case TIME:
        return ts_cell_int(event.time);
    case CPU:
        return ts_cell_int_if(event.cpu != TS_NO_CPU, event.cpu);
    default:
        return ts_cell_text(event.klass->name);
    }
}

static void free_streams(gpointer data)
{
    Streams *streams = data;
    g_free(streams->first_rows);
    g_free(streams->stream_rows);
    g_free(streams);
}

TsTable *ts_list_streams(TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    Streams *streams = TS_NEW(Streams, store, g_new0(gint64, store->n_chunks), g_new0(gint64, store->n_chunks));
    for (guint i = 1; i < store->n_chunks; i++) {
        const TsChunk *before = &store->chunks[i - 1];
        const gboolean goes_on =
            g_str_equal(store->streams[before->stream].name, store->streams[before[1].stream].name);
        streams->first_rows[i] = streams->first_rows[i - 1] + before->n_events;
        streams->stream_rows[i] = goes_on ? streams->stream_rows[i - 1] : streams->first_rows[i];
    }
    TsTable *table = ts_table_new(trace, stream_columns, G_N_ELEMENTS(stream_columns));
    ts_table_set_rows(table, store->n_events, &(TsRowSource){stream_cell, NULL, free_streams}, streams);
    return table;
}

static const TsColumn state_columns[] = {
    {"subject", N_("Subject"), TS_COLUMN_TEXT}, {"cpu", N_("CPU"), TS_COLUMN_ID},
    {"tid", N_("TID"), TS_COLUMN_ID},           {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"state", N_("State"), TS_COLUMN_TEXT},     {"since_ns", N_("Since"), TS_COLUMN_TIME},
    {"until_ns", N_("Until"), TS_COLUMN_TIME},
};

/* For a CPU, `task` is NULL; for a task, `cpu` is TS_NO_CPU. */
static void add_state(TsTable *table, const TsSpans *spans, gint64 time, guint cpu, const TsTask *task)
{
    static const char *const names[TS_N_SPAN_KINDS] = {
        [TS_SPAN_NONE] = "idle",       [TS_SPAN_UNKNOWN] = "unknown",
        [TS_SPAN_RUN] = "running",     [TS_SPAN_OPEN_RUN] = "running (inferred)",
        [TS_SPAN_WAKING] = "runnable", [TS_SPAN_PREEMPTED] = "preempted",
        [TS_SPAN_SLEEP] = "sleeping",  [TS_SPAN_BLOCKED] = "uninterruptible",
    };
    const guint span = ts_spans_at(spans, time);
    if (span == TS_NO_SPAN)
        return;
    const TsSpanValue value = spans->values[span];
    const TsTask *named = task ? task : ts_schedule_owner(ts_trace_schedule(ts_table_trace(table)), cpu, time);
    const TsCell cells[G_N_ELEMENTS(state_columns)] = {
        ts_cell_text(task ? "task" : "cpu"),
        task ? ts_cell_int_if(value.ref != TS_NO_REF, value.ref) : ts_cell_int(cpu),
        named ? ts_cell_int(named->tid) : ts_cell_null(),
        ts_cell_text(named ? named->name : NULL),
        ts_cell_text(names[value.kind]),
        ts_cell_int(spans->times[span]),
        ts_cell_int(spans->times[span + 1]),
    };
    ts_table_add_row(table, cells, NULL);
}

TsTable *ts_list_state(TsTrace *trace, gint64 time)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsTable *table = ts_table_new(trace, state_columns, G_N_ELEMENTS(state_columns));
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        add_state(table, &schedule->cpus[cpu], time, cpu, NULL);
    for (guint i = 0; i < schedule->n_tasks; i++)
        add_state(table, &schedule->tasks[i]->states, time, TS_NO_CPU, schedule->tasks[i]);
    return table;
}
