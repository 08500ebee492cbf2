/* The part of a signal that a query asks about. */
#pragma once

#include "analyses/pelt/signal-settings.h"
#include "base/bulk-array.h"
#include "model/tracks/shapes.h"
#include "query/report.h"

#define TS_SIGNALS_PAGE N_("Signals")

// clang-format off
#define TS_RUNNING_OPTION \
    {"running", TS_OPTION_FLAG, N_("Only while running"), N_("Keep only the time in which the task ran, or the CPU was busy")}
// clang-format on

typedef struct {
    TsShape whole;          /* the samples */
    TsShape shape;          /* the value at every time; NaN outside the runs, if only they are wanted */
    const TsSpans *running; /* then the subject's spans; else NULL */
    gint64 begin;
    gint64 last; /* the range's last moment */
    gint64 end;
    TsCounter *masked; /* these two are owned, and may be NULL */
    TsCounter *decayed;
} TsSelection;

/* A filter on tasks picks their signals, and one on CPUs alone theirs. */
gboolean ts_query_has_signal(const TsQuery *query, TsTrace *trace, const TsSignal *signal);

void ts_selection_init(TsSelection *selection, TsTrace *trace, const TsQuery *query, TsSubject subject,
                       TsShape samples, TsShape shape);
void ts_selection_init_signal(TsSelection *selection, TsTrace *trace, const TsQuery *query,
                              const TsSignal *signal);
void ts_selection_clear(TsSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsSelection, ts_selection_clear)

/* The guint indexes, in the whole curve, of the samples that are selected. */
TsBulkArray *ts_selection_samples(const TsSelection *selection);

/* Where a row about a signal leads. */
TsTarget ts_signal_target(TsTrace *trace, const TsSignal *signal);

void ts_table_add_signal_notes(TsTable *table, const TsSignalSet *set);

/* A simulated or decayed value is rounded to what the computation can tell. */
TsCell ts_signal_cell(double value, gboolean is_computed);
