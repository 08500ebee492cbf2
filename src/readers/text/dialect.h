/* What no single line can tell, and is learnt from the start of the file. */
#pragma once

#include "readers/text/line-layout.h"

typedef enum {
    TS_BARE_TIMES_ARE_TICKS,
    TS_BARE_TIMES_MAY_BE_NS,
    TS_BARE_TIMES_ARE_NS,
} TsBareTimes;

typedef struct {
    TsBareTimes bare_times;         /* what a time with no decimal point counts */
    gint64 early_time;              /* for ts_parse_line_head_near() */
    gboolean has_delta_times;       /* `perf script --deltatime` prints the time since the line before */
    gboolean has_address_column;    /* perf's ip, sym and dso follow each payload */
    gboolean has_tracer;            /* one other than "nop", which prints lines with no event's name */
    gboolean tracer_tells_switches; /* a wakeup tracer's own lines are the only record of them */
} TsDialect;

TsDialect ts_learn_dialect(const TsTextLayout *layout);

/* Takes " ffffffff81c0ffee __schedule ([kernel.kallsyms])", or its start, off the end. */
gboolean ts_skip_last_address_column(TsText *payload);
