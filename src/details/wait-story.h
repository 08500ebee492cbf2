/* What the hover tells of a wait for a CPU. It comes from the account, as `explain` and `waits` do. */
#pragma once

#include "analyses/waits/waits.h"

typedef struct {
    /* What it is about: a span of a task's states, which is a part of the wait or the run that ended it. */
    guint task;
    guint span;

    gboolean has_wait; /* the rest is unset without one */
    TsWait wait;
    char *waker;   /* or NULL */
    char *heading; /* NULL if the span is a run */
    GStrv causes;  /* a line for each of the largest; likewise */
} TsWaitStory;

/* The wait that a span of the task is a part of or, if it is a run, that ended with it. Call it in a worker. */
gboolean ts_find_wait_of_span(TsTrace *trace, const TsTask *task, guint span, TsWait *found);

/* Slow: call it in a worker. */
TsWaitStory *ts_wait_story_new(TsTrace *trace, guint task, guint span);
void ts_wait_story_free(TsWaitStory *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsWaitStory, ts_wait_story_free)
