/* What stopped a recording of `timeslice record`, and what led to it. */
#pragma once

#include "analyses/waits/causes.h"

#define TS_TRIGGER_EVENTS "stop_on_wait|stop_on_marker"

typedef enum {
    TS_TRIGGER_WAIT,
    TS_TRIGGER_MARKER,
} TsTriggerKind;

/* What the recorder noted. */
typedef struct {
    TsTriggerKind kind;
    gint64 time; /* at which the wait reached the limit, or of the marker */
    gint32 tid;
    const TsTask *task; /* or NULL */
    TsText text;        /* the waiting task's name, or the marker */
    /* These are of a wait, as the kernel measured it. */
    gint64 limit;
    TsRange wait;
    gboolean is_open; /* it outlasted the recording */
} TsTrigger;

/* FALSE if the trace has none. Quick. */
gboolean ts_trigger_read(TsTrace *trace, TsTrigger *trigger);

/* A few words for the timeline. Free with g_free(). */
char *ts_trigger_caption(const TsTrigger *trigger);

typedef struct {
    TsTrigger trigger;
    /* The wait, or the longest hold-up on the critical path of the marker's writer shortly before. Its begin is
     * TS_NO_TIME if the trace does not show it. */
    TsRange delay;
    gboolean is_open; /* the delay's length is a lower bound */
    GArray *causes;   /* its TsCauses, the largest first */
    TsTarget target;
    char *words; /* whole sentences */
} TsTriggerStory;

/* The layer. Slow at first: call it in a worker. NULL if the trace has no trigger, or if cancelled. */
const TsTriggerStory *ts_trigger_story(TsTrace *trace, GCancellable *cancellable);
