/* Numbers stacks by their function names, for one report. */
#pragma once

#include "analyses/waits/stacks.h"
#include "analyses/waits/walk.h"
#include "query/query.h"
#include "query/table.h"

typedef struct TsStackNames TsStackNames;

/* Takes symbols from the query's --kallsyms, else from the trace. NULL on an error, or if cancelled. */
TsStackNames *ts_stack_names_new(TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                                 GError **error);
void ts_stack_names_free(TsStackNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsStackNames, ts_stack_names_free)

/* Stacks with the same functions have one number. TS_NO_STACK if there is none, or with --no-stacks. */
guint32 ts_stack_names_of_event(TsStackNames *names, guint32 event);
guint32 ts_stack_names_of_switch_out(TsStackNames *names, gint32 tid, gint64 time);

/* The list of functions, innermost first; and the innermost that is not the scheduler's own. Both are null for
 * TS_NO_STACK, and last as long as `names`. */
TsCell ts_stack_names_list(const TsStackNames *names, guint32 number);
TsCell ts_stack_names_caller(const TsStackNames *names, guint32 number);

/* For ts_waker_refine(): the walk knows only the trace's own symbols. */
TsWakerKind ts_stack_names_waker_kind(const TsStackNames *names, guint32 number);

/* Tells the reader if there are no stacks, or no names for their addresses. */
void ts_stack_names_add_notes(const TsStackNames *names, TsTable *table);
