/* What the rows of a trace are called and how they are grouped: a layer, built once in a worker. */
#pragma once

#include "query/lane.h"
#include "view/digest.h"

#define TS_OVERVIEW_BUCKETS 2048
#define TS_TASKS_KEY "tasks"
#define TS_CGROUPS_KEY "cgroups"

typedef struct {
    const char *key;
    const char *title;
} TsCaption;

typedef struct {
    TsCaption caption;
    TsSubject subject; /* a process or a cgroup; the trace for a cluster */
    GArray *members;   /* guint: CPUs, or tasks with the busiest first */
    TsLane *activity;  /* NULL for a cluster, and for a process of one thread, which has no row of its own */
    double run_ns;     /* of its tasks */
} TsGroup;

typedef struct {
    TsCaption *cpus;
    GPtrArray *digests; /* a coarse TsDigest or NULL for each CPU */
    TsCaption *tasks;   /* of several with one name, the busiest has the plain key */

    GArray *clusters;                /* TsGroup; empty unless there are several */
    GArray *processes;               /* TsGroup, the busiest first */
    GArray *cgroups;                 /* likewise */
    float busy[TS_OVERVIEW_BUCKETS]; /* the share of all CPUs, from the trace's start to its end */
    GHashTable *owners;
    GHashTable *groups; /* from its key to a TsGroup that has an activity */
    GPtrArray *activities;
    GStringChunk *strings;
} TsOutline;

extern const TsLayerType ts_outline_layer;

/* The CPU or task that has this key, or NULL. */
const TsSubject *ts_outline_find(const TsOutline *outline, const char *key);

/* The process or cgroup that has this key, or NULL. */
const TsGroup *ts_outline_find_group(const TsOutline *outline, const char *key);

/* The one that a target names, or NULL. */
const TsGroup *ts_outline_group_of(const TsOutline *outline, const TsTarget *target);

/* From start to end, and never empty. */
TsRange ts_trace_extent(TsTrace *trace);

/* The task of this name that ran longest, or TS_NO_TASK. */
guint ts_trace_busiest_named(TsTrace *trace, const char *name);
