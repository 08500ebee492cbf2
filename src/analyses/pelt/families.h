/* Which signals are drawn together, in a lane of one name. */
#pragma once

#include "analyses/pelt/signal-set.h"
#include "query/lane.h"

#define TS_TOPIC_PELT N_("PELT")

typedef struct {
    const char *lane;  /* static */
    const char *title; /* N_(), or NULL if it is the lane's name */
    const char *topic;
    double least_top; /* of its axis */
    const char *signals;
} TsFamily;

/* The known families, in the order of their lanes. Ends with a zeroed entry. */
extern const TsFamily ts_families[];

/* A signal of no known family is one of its own, as are the cgroups' curves of one name. */
TsFamily ts_signal_family(const TsSignal *signal);

/* A trace of counters alone has CPUs and tasks that no scheduling event knows. Their lanes are the trace's,
 * with names that start with this. NULL for any other subject. Free with g_free(). */
char *ts_stray_lane_prefix(TsTrace *trace, TsSubject subject);

/* Whether any of them is one of PELT's. */
gboolean ts_signals_have_pelt(const TsSignalSet *set);

extern const TsNeed ts_need_pelt;
