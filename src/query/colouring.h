/* Which colour a task has, whatever the theme. Its name sets the hue, and its rank among the threads of that
 * name the shade. */
#pragma once

#include "model/task-ranking.h"

/* Each of the busiest names has a strong hue to itself. The other names share the muted ones that follow. */
#define TS_N_STRONG_HUES TS_N_BUSIEST_NAMES
#define TS_N_MUTED_HUES 12
#define TS_N_HUES (TS_N_STRONG_HUES + TS_N_MUTED_HUES)
#define TS_N_SHADES 64

typedef struct {
    guint8 hue;
    guint8 shade;
} TsTint;

/* The colour of a state or a cause, which no task has. */
typedef enum {
    TS_TONE_NONE,
    TS_TONE_NEUTRAL,
    TS_TONE_WAKING,
    TS_TONE_PREEMPTED,
    TS_TONE_INTERRUPT,
    TS_TONE_THROTTLED,
    TS_TONE_BLOCKED,
    TS_TONE_ASLEEP,
} TsTone;

/* The names that have the strong hues. A plain value, which is quick to make and needs no trace to last. */
typedef struct {
    guint n_names;
    TsNameHash names[TS_N_STRONG_HUES];
} TsColouring;

/* For traces that are seen together, in either order. Either may be NULL. */
TsColouring ts_colouring_of(TsTrace *a, TsTrace *b);

TsTint ts_task_tint(const TsColouring *colouring, TsTrace *trace, guint task);

/* The TsTint of every task, by its index. */
GArray *ts_list_task_tints(const TsColouring *colouring, TsTrace *trace);

/* That of the busiest thread of this name, for 0. */
TsTint ts_name_tint(const TsColouring *colouring, const char *name, guint n_busier_namesakes);
