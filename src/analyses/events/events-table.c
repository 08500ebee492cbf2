#include "analyses/events/events.h"
#include "base/parallel.h"
#include "model/logger.h"
#include "printing/printer.h"
#include "query/output.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define ROWS_PER_JOB (1 << 17)

typedef enum {
    TIME,
    CPU,
    TID,
    TASK,
    EVENT,
    TEXT,
    FIELDS,
} Column;

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID},
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID},
    [TASK] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    [EVENT] = {"event", N_("Event"), TS_COLUMN_TEXT},
    [TEXT] = {"text", N_("Fields"), TS_COLUMN_TEXT, TS_COLUMN_SLOW},
    [FIELDS] = {"fields", N_("Fields"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL | TS_COLUMN_JSON},
};

/* The latest prefetch. */
typedef struct {
    GMutex lock;
    GHashTable *texts; /* by row */
} Printed;

typedef struct {
    TsTrace *trace;
    TsMatches *matches;
    TsPrinter *printer;
    Printed *printed;
} Rows;

static guint index_of(const Rows *rows, guint row)
{
    return rows->matches ? g_array_index(rows->matches, guint32, row) : row;
}

static void prefetch(gconstpointer data, const guint *wanted, guint n_wanted)
{
    const Rows *rows = data;
    g_autofree guint *indices = g_new(guint, n_wanted);
    for (guint i = 0; i < n_wanted; i++)
        indices[i] = index_of(rows, wanted[i]);
    g_autofree char **texts = ts_printer_print(rows->printer, indices, n_wanted);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&rows->printed->lock);
    g_hash_table_remove_all(rows->printed->texts);
    for (guint i = 0; i < n_wanted; i++)
        g_hash_table_insert(rows->printed->texts, GUINT_TO_POINTER(wanted[i]), texts[i]);
}

static char *dup_printed(const Rows *rows, guint row)
{
    g_mutex_lock(&rows->printed->lock);
    char *text = g_strdup(g_hash_table_lookup(rows->printed->texts, GUINT_TO_POINTER(row)));
    g_mutex_unlock(&rows->printed->lock);
    if (text)
        return text;
    g_autofree char **texts = ts_printer_print(rows->printer, &(guint){index_of(rows, row)}, 1);
    return texts[0];
}

/* A stack has a frame on each line, and a row has one line. */
static TsCell one_line(const char *text, GString *scratch)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_assign(scratch, g_strdelimit(g_strstrip(valid), "\n\t", ' '));
    return ts_cell_text(scratch->str);
}

static void append_json_value(GString *out, const TsEvent *event, const TsField *field)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (field->type == TS_FIELD_TEXT) {
        g_autofree char *text = ts_text_dup(ts_event_text(event, field));
        ts_json_append_string(out, text);
    } else if (field->type == TS_FIELD_ARRAY) {
        const char *format =
            field->flags & TS_FIELD_SIGNED_ELEMENTS ? "%s%" G_GINT64_FORMAT : "%s%" G_GUINT64_FORMAT;
        g_string_append_c(out, '[');
        for (guint i = 0; i < ts_event_array_length(event, field); i++)
            g_string_append_printf(out, format, i ? ", " : "", ts_event_array_at(event, field, i));
        g_string_append_c(out, ']');
    } else if (!isfinite(ts_event_real(event, field))) {
        g_string_append(out, "null");
    } else if (field->type == TS_FIELD_REAL) {
        g_string_append(out, g_ascii_dtostr(digits, sizeof digits, ts_event_real(event, field)));
    } else {
        g_string_append_printf(out, field->type == TS_FIELD_SIGNED ? "%" G_GINT64_FORMAT : "%" G_GUINT64_FORMAT,
                               ts_event_int(event, field, 0));
    }
}

/* A context field yields to a payload field of its name. */
static TsCell fields_as_json(const TsEvent *event, GString *out)
{
    g_string_append_c(out, '{');
    for (guint i = 0; i < event->klass->n_fields; i++) {
        const TsField *field = &event->klass->fields[i];
        if (g_str_equal(field->name, "_text") ||
            ((field->flags & TS_FIELD_CONTEXT) && ts_class_find_field(event->klass, field->name) != field))
            continue;
        g_string_append(out, out->len > 1 ? ", " : "");
        ts_json_append_string(out, field->name);
        g_string_append(out, ": ");
        append_json_value(out, event, field);
    }
    return ts_cell_text(g_string_append_c(out, '}')->str);
}

static TsCell cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Rows *rows = data;
    const TsEvent event = ts_store_event(ts_trace_store(rows->trace), index_of(rows, row));
    switch ((Column)column) {
    case TIME:
        return ts_cell_int(event.time);
    case CPU:
        return ts_cell_int_if(event.cpu != TS_NO_CPU, event.cpu);
    case TID: {
        const gint32 tid = ts_event_tid(ts_trace_schedule(rows->trace), &event);
        return ts_cell_int_if(tid != TS_NO_PID, tid);
    }
    case TASK:
        return ts_cell_text(ts_event_task_name(rows->trace, &event));
    case EVENT:
        return one_line(event.klass->name, scratch);
    case TEXT: {
        g_autofree char *text = dup_printed(rows, row);
        return one_line(text, scratch);
    }
    default:
        return fields_as_json(&event, scratch);
    }
}

static TsTarget target(gconstpointer data, guint row)
{
    const Rows *rows = data;
    const TsSlot *slot = ts_store_slot(ts_trace_store(rows->trace), index_of(rows, row));
    return (TsTarget){{slot->time, slot->time}, slot->cpu, TS_NO_TASK, index_of(rows, row)};
}

static int compare_names(gconstpointer a, gconstpointer b, gpointer data)
{
    const char *const *names = data;
    return g_ascii_strcasecmp(names[*(const guint *)a], names[*(const guint *)b]);
}

/* A rank for each class; or for each task, and then for idle. Names that sort alike share one. */
static guint *rank_names(TsTrace *trace, Column column)
{
    const TsStore *store = ts_trace_store(trace);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const guint n = column == EVENT ? store->n_classes : schedule->n_tasks + 1;
    g_autofree const char **names = g_new(const char *, n);
    g_autofree guint *order = g_new(guint, n);
    for (guint i = 0; i < n; i++) {
        order[i] = i;
        names[i] = column == EVENT         ? store->classes[i].name
                   : i < schedule->n_tasks ? schedule->tasks[i]->name
                                           : TS_IDLE_LOGGER;
    }
    g_qsort_with_data(order, n, sizeof *order, compare_names, names);
    guint *ranks = g_new(guint, n);
    for (guint i = 0; i < n; i++)
        ranks[order[i]] =
            i > 0 && compare_names(&order[i - 1], &order[i], names) == 0 ? ranks[order[i - 1]] : i;
    return ranks;
}

typedef struct {
    const Rows *rows;
    Column column;
    const guint *name_ranks;
    guint *ranked;
    guint n_ranked;
} Ranking;

static guint rank_of(const Ranking *ranking, guint index)
{
    const TsStore *store = ts_trace_store(ranking->rows->trace);
    const TsSlot *slot = ts_store_slot(store, index);
    if (ranking->column == TIME)
        return index > 0 && ts_store_slot(store, index - 1)->time == slot->time
                   ? ts_store_find_time(store, slot->time)
                   : index;
    if (ranking->column == CPU)
        return slot->cpu == TS_NO_CPU ? TS_NO_ROW : slot->cpu;
    if (ranking->column == EVENT)
        return ranking->name_ranks[slot->class_id];
    const TsSchedule *schedule = ts_trace_schedule(ranking->rows->trace);
    const TsEvent event = ts_store_event(store, index);
    const gint32 tid = ts_event_tid(schedule, &event);
    if (ranking->column == TID)
        return tid == TS_NO_PID ? TS_NO_ROW : (guint)tid;
    const TsTask *task = ts_schedule_find_task(schedule, tid, event.time);
    return task || tid == 0 ? ranking->name_ranks[task ? task->index : schedule->n_tasks] : TS_NO_ROW;
}

static void rank_some(guint job, gpointer data)
{
    const Ranking *ranking = data;
    const guint first = job * ROWS_PER_JOB;
    const guint end = first + MIN(ranking->n_ranked - first, ROWS_PER_JOB);
    for (guint i = first; i < end; i++)
        ranking->ranked[i] = rank_of(ranking, index_of(ranking->rows, ranking->ranked[i]));
}

static gboolean rank(gconstpointer data, guint column, guint *ranked, guint n_ranked)
{
    const Rows *rows = data;
    if (column == TEXT || column == FIELDS)
        return FALSE;
    g_autofree guint *name_ranks = column == TASK || column == EVENT ? rank_names(rows->trace, column) : NULL;
    ts_parallel_for(((guint64)n_ranked + ROWS_PER_JOB - 1) / ROWS_PER_JOB, rank_some,
                    &(Ranking){rows, column, name_ranks, ranked, n_ranked});
    return TRUE;
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_printer_free(rows->printer);
    g_clear_pointer(&rows->matches, ts_matches_unref);
    g_hash_table_unref(rows->printed->texts);
    g_mutex_clear(&rows->printed->lock);
    g_free(rows->printed);
    g_free(rows);
}

TsTable *ts_events_table(TsTrace *trace, TsMatches *matches)
{
    const TsStore *store = ts_trace_store(trace);
    Rows *rows =
        TS_NEW(Rows, trace, matches ? ts_matches_ref(matches) : NULL, ts_printer_new(store), g_new(Printed, 1));
    g_mutex_init(&rows->printed->lock);
    rows->printed->texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    TsTable *table = ts_table_new(trace, columns, G_N_ELEMENTS(columns));
    ts_table_set_rows(table, matches ? matches->len : store->n_events,
                      &(TsRowSource){cell, target, free_rows, prefetch, rank}, rows);
    return table;
}

GStrv ts_events_plottable_fields(TsTrace *trace, guint index)
{
    const TsClass *klass = ts_store_event(ts_trace_store(trace), index).klass;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < klass->n_fields; i++) {
        g_autofree char *name = g_strconcat(ts_class_short_name(klass), ".", klass->fields[i].name, NULL);
        if (ts_field_is_number(&klass->fields[i]) && g_utf8_validate(name, -1, NULL) && !strchr(name, ','))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}
