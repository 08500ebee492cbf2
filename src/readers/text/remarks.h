/* Lines that are no events: headers, losses and decoration. */
#pragma once

#include "readers/text/text-cursor.h"
#include "store/writer.h"

typedef enum {
    TS_REMARK_NONE, /* the line is something else */
    TS_REMARK_OTHER,
    TS_REMARK_LOSS,       /* before the CPU's next event */
    TS_REMARK_CPU_STARTS, /* the CPU's earlier events were overwritten */
    TS_REMARK_TOTALS,     /* how many events the buffer kept and how many were overwritten, on all CPUs */
} TsRemarkKind;

typedef struct {
    TsRemarkKind kind;
    guint cpu;
    gint64 count; /* of lost events, or TS_UNKNOWN_COUNT */
    guint64 n_kept;
    guint n_cpus;         /* 0 if the line does not say */
    const char *property; /* one that the line gives, or NULL */
    TsText value;
    TsText enabled_event; /* one that perf's header names, or empty */
} TsRemark;

TsRemark ts_parse_remark(TsText line);

/* Whether it is a line that only a trace has above its events. */
gboolean ts_is_trace_header(TsText line);
