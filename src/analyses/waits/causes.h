/* Parts summed by their cause, and put into words. */
#pragma once

#include "analyses/waits/account.h"
#include "query/report.h"

typedef struct {
    TsPart longest;
    long double ns; /* over many waits it may pass an integer */
} TsCause;

/* Sums parts by whose time they were, their kind and their culprit or name. It belongs to one thread. */
typedef struct TsCauseSums TsCauseSums;

TsCauseSums *ts_cause_sums_new(void);
void ts_cause_sums_free(TsCauseSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCauseSums, ts_cause_sums_free)

TsPartSink ts_cause_sums_sink(TsCauseSums *sums);

/* The sum so far of the parts that share a cause with this one. It only reads. */
long double ts_cause_sums_get(const TsCauseSums *sums, const TsPart *part);

/* The TsCauses so far, the largest first. The sums start afresh. */
GArray *ts_cause_sums_take(TsCauseSums *sums);

/* "task", "interrupt", "idle" and so on: the `cause` column. */
const char *ts_cause_kind_name(TsCauseKind kind);

/* For people, where it is clear whose time it was: "fifo-hog was running (real-time 80)". Free with g_free().
 */
char *ts_part_describe(TsTrace *trace, const TsPart *part);

/* The same with its task: "janitor was preempted by indexer (real-time 50)". Free with g_free(). */
char *ts_part_narrate(TsTrace *trace, const TsPart *part);

typedef char *(*TsPartWording)(TsTrace *trace, const TsPart *part);

/* Whether the task that kept the part's own task from running was less urgent than the real-time `waiter`. */
gboolean ts_part_keeps_out(TsTrace *trace, const TsPart *part, guint waiter);

/* Whether a less urgent task kept a real-time one out. */
static inline gboolean ts_part_inverts_priority(TsTrace *trace, const TsPart *part)
{
    return ts_part_keeps_out(trace, part, part->task);
}

/* Whether it did so although its CPU had been told to switch. */
gboolean ts_part_holds_off_switch(TsTrace *trace, const TsPart *part);

/* Whether the sums would put them together. */
gboolean ts_parts_share_cause(const TsPart *a, const TsPart *b);

/* The TsCauses of one wait, the largest first. */
GArray *ts_wait_causes(const TsAccounts *accounts, const TsWait *wait);

/* A sentence on what the first throttle among them rests on, or NULL. Free with g_free(). */
char *ts_causes_describe_throttling(const GArray *causes);

/* Its colour wherever it does not take that of a task. */
TsTone ts_part_tone(const TsPart *part);

#define TS_MOST_SHOWN_CAUSES 6

/* How many a breakdown names. It shows the rest as one. */
static inline guint ts_count_named_causes(const GArray *causes)
{
    return causes->len > TS_MOST_SHOWN_CAUSES ? TS_MOST_SHOWN_CAUSES - 1 : causes->len;
}

/* Gives a column of a chart the words and the colour of a part, or of all that have no column. */
void ts_chart_name_cause(TsChart *chart, guint column, TsTrace *trace, const TsPart *part, TsPartWording word);
void ts_chart_name_other_causes(TsChart *chart, guint column);

/* The largest few of `causes`, and the rest as one. */
TsChart *ts_causes_chart(TsTrace *trace, const GArray *causes, TsChartKind kind, const char *title,
                         TsPartWording word);

/* The columns that tell a cause, in their order. */
typedef enum {
    TS_CAUSE_COLUMN_PATH_TID,
    TS_CAUSE_COLUMN_PATH_COMM,
    TS_CAUSE_COLUMN_KIND,
    TS_CAUSE_COLUMN_CULPRIT_TID,
    TS_CAUSE_COLUMN_CULPRIT_COMM,
    TS_N_CAUSE_COLUMNS,
} TsCauseColumn;

// clang-format off
#define TS_CULPRIT_COLUMNS \
    {"cause", N_("Cause"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL}, \
    {"culprit_tid", N_("Culprit’s TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL}, \
    {"culprit_comm", N_("Culprit"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL, N_("The task that had the CPU")}
#define TS_CAUSE_COLUMNS \
    {"path_tid", N_("TID on the path"), TS_COLUMN_ID, TS_COLUMN_DETAIL}, \
    {"path_comm", N_("Task on the path"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL, N_("Whose time it was")}, \
    TS_CULPRIT_COLUMNS
// clang-format on

/* Both are null if `part` is NULL. */
TsCell ts_part_cell(TsTrace *trace, const TsPart *part, TsCauseColumn column);
TsCell ts_part_words_cell(TsTrace *trace, const TsPart *part, TsPartWording word, GString *scratch);
