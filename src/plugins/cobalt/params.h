/* Cobalt's struct sched_param_ex. It needs only the C library, since the libtraceevent plugin shares it. */
#pragma once

#include "sched-params.h"

#define COBALT_PARAM_EVENTS                                                            \
    "cobalt_pthread_create|cobalt_pthread_setschedparam|cobalt_pthread_getschedparam|" \
    "cobalt_sched_setscheduler"

enum {
    COBALT_POLICY_NORMAL = 0,
    COBALT_POLICY_FIFO = 1,
    COBALT_POLICY_RR = 2,
    COBALT_POLICY_SPORADIC = 10,
    COBALT_POLICY_TP = 11,
    COBALT_POLICY_QUOTA = 12,
    COBALT_POLICY_COBALT = 42,
    COBALT_POLICY_WEAK = 43,
};
