/* What sched_pi_setprio says of a task's priority, in the kernel's form and in LTTng's. */
#pragma once

#include "model/scan.h"
#include "model/trace.h"

#define TS_INHERITANCE_EVENTS "sched_pi_setprio"

/* The fields of a TsEventRule, for ts_setprio_read(). */
#define TS_SETPRIO_FIELDS "tid|pid", "comm", "oldprio", "newprio"

/* Priorities are on the kernel's scale, or TS_NO_PRIO. */
typedef struct {
    gint32 tid; /* or TS_NO_PID */
    TsText name;
    gint16 old_prio;
    gint16 new_prio; /* TS_NO_PRIO also if a boost ends whose start LTTng did not record */
} TsSetprio;

typedef struct TsSetprioReader TsSetprioReader;

TsSetprioReader *ts_setprio_reader_new(const TsStore *store);
void ts_setprio_reader_free(TsSetprioReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSetprioReader, ts_setprio_reader_free)

/* Give it every such event, in order. */
TsSetprio ts_setprio_read(TsSetprioReader *reader, const TsEvent *event, const TsField *const *fields);
