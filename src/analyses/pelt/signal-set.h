/* Named curves, each of the trace, a CPU or a task. */
#pragma once

#include "model/subject.h"
#include "model/topology.h"
#include "model/tracks/labels.h"

typedef struct {
    TsSubject subject;
    const char *name;      /* "util_avg" */
    const char *full_name; /* the same, or "util_avg@/cgroup" */
    const char *comm;      /* of a task; may be NULL */
    gboolean is_simulated; /* its samples are joined by straight lines; for a recorded one, see decay.h */
    double peak;
    double shared_peak; /* of the curves of this name on all CPUs; else `peak` */
    TsCounter *counter;
} TsSignal;

typedef struct {
    GPtrArray *signals;  /* TsSignal: the trace's, the CPUs' and then the tasks' */
    GPtrArray *notes;    /* translated sentences about them */
    GPtrArray *warnings; /* likewise, about junk that was dropped */
    GHashTable *unclosed;
    TsLabels *strings;
} TsSignalSet;

typedef struct {
    const TsSignal *const *items;
    guint n;
} TsSignalList;

TsSignalSet *ts_signal_set_new(void);
void ts_signal_set_free(TsSignalSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSignalSet, ts_signal_set_free)

/* The set's one copy of `text`. */
const char *ts_signal_set_intern(TsSignalSet *set, TsText text);

/* The curve to append to, made if it is new. `name` and the cgroup are interned. */
TsSignal *ts_signal_set_open(TsSignalSet *set, TsSubject subject, const char *name);

/* Drops the empty curves and orders the rest. Nothing is added after this. */
void ts_signal_set_close(TsSignalSet *set, const TsSchedule *schedule);

/* The curves of a subject; a CPU's include those of its cgroups. */
TsSignalList ts_signal_set_list(const TsSignalSet *set, TsSubject subject);

/* NULL if there is none. */
const TsSignal *ts_signal_set_find(const TsSignalSet *set, TsSubject subject, const char *full_name);
