/* Whether the traced kernel is older than a change in Linux. */
#pragma once

#include "store/store.h"

typedef enum {
    TS_KERNEL_NOT_TOLD,
    TS_KERNEL_BEFORE,
    TS_KERNEL_SINCE,
} TsKernelAge;

/* `version` is such as "5.1". The release tells, or else a sched_switch as only old kernels log it.
 */
TsKernelAge ts_kernel_age(const TsStore *store, const char *version);
