/* A scheduling policy with its parameters. It needs only the C library, since a libtraceevent plugin shares it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OOB_NO_VALUE INT64_MIN
#define OOB_POLICY_NAME_SIZE 32

/* In the order in which they are printed. */
typedef enum {
    OOB_PRIORITY,
    OOB_LOW_PRIORITY,
    OOB_BUDGET_NS,
    OOB_PERIOD_NS,
    OOB_MAX_REPL,
    OOB_PARTITION,
    OOB_GROUP,
    OOB_QUANTUM_NS,
    OOB_N_PARAMS,
} OobParam;

typedef struct {
    int64_t policy; /* or OOB_NO_VALUE */
    bool is_decoded;
    size_t size;                  /* of the payload */
    int64_t values[OOB_N_PARAMS]; /* OOB_NO_VALUE where the policy has none */
} OobParams;
