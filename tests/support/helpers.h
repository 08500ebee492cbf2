#pragma once

#include "query/lane.h"
#include "support/running.h"

#define MS G_GINT64_CONSTANT(1000000)
#define START (1000 * MS)

/* Recorded for this project with sched-analyzer, in an x86-64 guest with 4 CPUs. */
#define JUNK_FIXTURE "signals/analyzer-x86-balance.perfetto-trace.xz"
#define COUNTERS_FIXTURE "signals/analyzer-app.perfetto-trace.xz"

/* Lines of ftrace text. The time is in milliseconds from 1 s, with three digits; task N is named tN. */
#define AT(ms, cpu, event) "  t-1 [00" #cpu "] d..2. 1." #ms "000: " event "\n"
#define SWITCH_TO_PRIO(ms, cpu, from, state, to, prio)                                          \
    AT(ms, cpu,                                                                                 \
       "sched_switch: prev_comm=t" #from " prev_pid=" #from " prev_prio=120 prev_state=" #state \
       " ==> next_comm=t" #to " next_pid=" #to " next_prio=" #prio)
#define SWITCH(ms, cpu, from, state, to) SWITCH_TO_PRIO(ms, cpu, from, state, to, 120)
#define WAKE(ms, cpu, tid) AT(ms, cpu, "sched_wakeup: comm=t" #tid " pid=" #tid " prio=120 target_cpu=00" #cpu)
#define MIGRATE(ms, cpu, tid, from, to) \
    AT(ms, cpu, "sched_migrate_task: comm=t" #tid " pid=" #tid " prio=120 orig_cpu=" #from " dest_cpu=" #to)
#define MARK(ms, cpu) AT(ms, cpu, "tick: n=1")

/* Writes the lines to a file, which is removed when the test ends. */
#define TRACE(...) write_trace((const char *const[]){__VA_ARGS__, NULL})
const char *write_trace(const char *const *lines);

/* Like these, all results are freed when the test ends. */
const char *fixture(const char *name);

#define RUN(name, ...) ts_test_run("report", name, __VA_ARGS__, "--json", NULL)
#define ROWS(name, ...) json_object_get_array_member(ts_test_json(RUN(name, __VA_ARGS__)), "rows")

/* The rows whose cells read as in "cpu=1 signal=util_avg tid=null". */
GPtrArray *rows_with(JsonArray *rows, const char *conditions);

/* Asserts that there is exactly one. */
JsonObject *row_with(JsonArray *rows, const char *conditions);

TsLane *find_lane(TsTrace *trace, guint cpu, guint task, const char *name, TsOptions *options);
const char *describe_item(const TsLane *lane, guint item);

#define assert_row(rows, conditions) g_assert_nonnull(row_with(rows, conditions))
#define assert_no_row(rows, conditions) g_assert_cmpuint(rows_with(rows, conditions)->len, ==, 0)
#define assert_has_text(text, part) g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)
#define assert_near(row, key, value, margin) \
    g_assert_cmpfloat(ABS(json_object_get_double_member(row, key) - (value)), <=, margin)
