/* The tasks of a trace, and their names, by how long they ran. */
#pragma once

#include "model/trace.h"

#define TS_N_BUSIEST_NAMES 12

/* Stands for a name in any trace. */
typedef guint64 TsNameHash;

TsNameHash ts_name_hash(const char *name);

typedef struct {
    gint64 run_ns;
    TsNameHash name;
    guint n_busier_namesakes;
} TsTaskRank;

typedef struct {
    TsNameHash name;
    double share; /* of all the time that tasks ran */
} TsBusyName;

typedef struct {
    TsTaskRank *tasks; /* by their index */
    guint *order;      /* their indexes, the busiest first */
    guint n_names;
    TsBusyName names[TS_N_BUSIEST_NAMES]; /* by ts_compare_busy_names() */
} TsRanking;

const TsRanking *ts_trace_ranking(TsTrace *trace);

/* The busier of two TsBusyNames comes first. */
gint ts_compare_busy_names(gconstpointer a, gconstpointer b);

/* For TsTrace, which owns one. */
TsRanking ts_rank_tasks(const TsSchedule *schedule);
void ts_ranking_clear(TsRanking *ranking);
