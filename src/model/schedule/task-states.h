/* What sched_switch's prev_state means. Kernels differ on it, and so do the programs that print it. */
#pragma once

#include "model/schedule/builder.h"

typedef struct {
    gboolean is_before_3_9;
    gboolean is_before_4_14;
    gboolean is_shifted; /* 4.14.64 to 4.14.101 and 4.15 to 4.19.8 log every state one bit too high */
    gboolean sees_exits;
} TsStateDialect;

TsStateDialect ts_find_state_dialect(const TsStore *store);

/* `name` is that of the task that leaves. */
TsLeaveState ts_read_leave_state(const TsStateDialect *dialect, const TsEvent *event, const TsField *field,
                                 TsText name);

/* Whether a switch's prev_state is surely that of a zombie. */
gboolean ts_left_as_zombie(const TsStateDialect *dialect, const TsEvent *event, const TsField *field);

/* Whether it is "R+": the task did not call the scheduler itself. */
gboolean ts_left_by_preemption(const TsEvent *event, const TsField *field);
