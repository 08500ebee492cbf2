/* Runs a report in this process, and reads its cells by column name. */
#pragma once

#include "query/lane.h"
#include "query/report.h"
#include "support/running.h"

/* The head of a line of ftrace text, `us` microseconds (six digits) into second 1. */
#define LINE(task, cpu, flags, us) task " [00" #cpu "] " flags " 1." us ": "
#define SWITCH(prev, prev_pid, state, next, next_pid)                                         \
    "sched_switch: prev_comm=" prev " prev_pid=" #prev_pid " prev_prio=120 prev_state=" state \
    " ==> next_comm=" next " next_pid=" #next_pid " next_prio=120\n"
#define WAKE(event, comm, pid, cpu) event ": comm=" comm " pid=" #pid " prio=120 target_cpu=00" #cpu "\n"

#define SECOND_1 G_GINT64_CONSTANT(1000000000)

/* `options` is "name=value" words, with `comm` for the filter. Asserts success. Freed when the test ends. */
TsTable *ask(TsTrace *trace, const char *report, const char *options);
TsTable *ask_query(TsTrace *trace, const char *report, const TsQuery *query);

TsCell cell_at(const TsTable *table, guint row, const char *key);

/* Asserts that the cell is an integer. */
gint64 int_at(const TsTable *table, guint row, const char *key);

/* NULL for a null cell. */
const char *text_at(const TsTable *table, guint row, const char *key);

/* These assert that there is such a row. */
guint row_with_int(const TsTable *table, const char *key, gint64 value);
guint row_with_text(const TsTable *table, const char *key, const char *value);

gint64 column_sum(const TsTable *table, const char *key);
gboolean has_note(const TsTable *table, const char *part);

/* One of a CPU's lanes, loaded; NULL if it has none of that name. Free with ts_lane_unref(). */
TsLane *load_lane(TsTrace *trace, guint cpu, const char *name);
