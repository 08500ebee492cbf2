/* The function_graph tracer's picture of calls, as the kernel and trace-cmd draw it. */
#pragma once

#include "readers/text/text-cursor.h"

typedef enum {
    TS_GRAPH_ENTRY,
    TS_GRAPH_EXIT,
    TS_GRAPH_LEAF,    /* an entry and its exit on one line */
    TS_GRAPH_COMMENT, /* another event */
    TS_GRAPH_ARROW,   /* the mark of an interrupt, which is no event */
} TsGraphStep;

typedef struct {
    TsGraphStep step;
    TsText text; /* the function, which an exit may lack, or the comment */
    guint depth;
    gint64 duration; /* or -1 */
} TsGraphLine;

/* Reads "  1.532 us   |    sched_balance_newidle();". */
gboolean ts_parse_graph_line(TsText text, TsGraphLine *line);
