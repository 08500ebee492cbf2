/* The columns before an event's name: task, CPU, flags and time. */
#pragma once

#include "readers/text/text-cursor.h"
#include "store/event.h"

typedef enum {
    TS_STYLE_FTRACE, /* the kernel's and trace-cmd's */
    TS_STYLE_PERF,
    TS_STYLE_GRAPH, /* the kernel's function_graph */
} TsLineStyle;

typedef struct {
    TsLineStyle style;
    TsText instance; /* empty for the top buffer */
    TsText comm;
    guint comm_column; /* the width that the name is padded to; 0 if it is not known */
    gint32 tgid;       /* or TS_NO_PID */
    TsRecordHeader header;
    gboolean has_flags;
    guint cpu;
    gint64 time;
    gint64 resolution;         /* of the time in ns; 0 if it is a bare number */
    gboolean is_time_unspaced; /* a bare number that touches the column before it */
    TsText body;               /* the rest of the line */
} TsLineHead;

/* FALSE if the line is no event. A digit that may end the flags or start the time goes to the flags if that
 * brings the time closer to `near`, unless that is 0. */
gboolean ts_parse_line_head_near(TsText line, gint64 near, TsLineHead *head);

static inline gboolean ts_parse_line_head(TsText line, TsLineHead *head)
{
    return ts_parse_line_head_near(line, 0, head);
}

/* "12.345" counted in `unit` ns, exactly. `resolution` is the worth of the last digit, or 0 without a point. */
gboolean ts_take_fixed_point(TsText *text, gint64 unit, gint64 *ns, gint64 *resolution);
