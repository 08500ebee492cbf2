/* The kernel stacks that events carry, or that follow them as events of their own. */
#pragma once

#include "query/needs.h"

#define TS_NO_STACK G_MAXUINT32

/* Numbers the distinct stacks as the trace has them. Several may come to the same function names. */
typedef struct TsStacks TsStacks;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsStacks *ts_stacks(TsTrace *trace, GCancellable *cancellable);

guint ts_stacks_count(const TsStacks *stacks);

/* A stack's number, or TS_NO_STACK. */
guint32 ts_stacks_of_event(const TsStacks *stacks, guint32 event);
guint32 ts_stacks_of_switch_out(const TsStacks *stacks, gint32 tid, gint64 time);

/* Innermost first, without the tracer's own frames. An address that `symbols` lacks is given in hex. Free with
 * g_strfreev(). */
char **ts_stacks_functions(const TsStacks *stacks, guint32 number, const TsSymbols *symbols);

extern const TsNeed ts_need_stacks;
