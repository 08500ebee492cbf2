/* Cobalt's struct sched_param_ex. It needs only the C library, since the libtraceevent plugin shares it. */
#pragma once

#include "sched-params.h"

#define COBALT_PARAM_EVENTS                                                            \
    "cobalt_pthread_create|cobalt_pthread_setschedparam|cobalt_pthread_getschedparam|" \
    "cobalt_sched_setscheduler"

#define COBALT_PARAMS_TEXT_SIZE 320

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

/* From the kernel's bytes. Their number tells the layout; with any other number, nothing is read. */
OobParams cobalt_params_decode(int64_t policy, const void *bytes, size_t size, bool is_big_endian);

/* From printed text, which need not be terminated: "{ priority=52, budget=(1.000000500) }". */
OobParams cobalt_params_parse(int64_t policy, const char *text, size_t length);

/* "policy=rr param={ priority=30, quantum=(0.001500000) }", as the kernel would print it but for the quantum.
 */
void cobalt_params_print(const OobParams *params, char text[COBALT_PARAMS_TEXT_SIZE]);

/* "fifo", "1(fifo)" or "unknown(99)"; else OOB_NO_VALUE. */
int64_t cobalt_policy_parse(const char *text, size_t length);

/* "fifo", or "unknown(99)" in `room`. NULL for OOB_NO_VALUE. */
const char *cobalt_policy_name(int64_t policy, char room[OOB_POLICY_NAME_SIZE]);
