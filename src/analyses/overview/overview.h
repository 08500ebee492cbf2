/* The first page on a trace: what it holds, what it lacks, and what is worth a look. All text is plain and
 * translated. */
#pragma once

#include "query/report.h"

typedef struct {
    const char *key;   /* "duration": the same in every language */
    const char *label; /* "Duration" */
    char *value;       /* "3.31 s" */
} TsFact;

typedef struct {
    const char *what;   /* "Interrupts" */
    const char *events; /* "irq_handler_entry, softirq_entry" */
    char *command;      /* records them, with the tracer that made this trace where it can */
} TsLack;

typedef struct {
    GArray *facts;    /* TsFact, losses among them */
    GStrv warnings;   /* the trace's own, and the reports' */
    GArray *lacks;    /* TsLack, the gravest first */
    GArray *findings; /* TsFinding from every report that applies, the weightiest first */
} TsOverview;

/* Slow: call it in a worker. NULL only if cancelled. The trace must outlive it. */
TsOverview *ts_overview_new(TsTrace *trace, GCancellable *cancellable);
void ts_overview_free(TsOverview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsOverview, ts_overview_free)

/* "None", "3,640" or "More than 3,640". Free with g_free(). */
char *ts_describe_losses(TsTrace *trace);
