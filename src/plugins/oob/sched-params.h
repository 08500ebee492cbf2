/* A scheduling policy with its parameters. It needs only the C library, since a libtraceevent plugin shares it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OOB_NO_VALUE INT64_MIN
#define OOB_POLICY_NAME_SIZE 32
#define OOB_PARAMS_TEXT_SIZE 320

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

typedef struct {
    int policy;
    const char *name;
} OobPolicy;

typedef struct {
    bool exists;
    size_t wide_offset;
    size_t narrow_offset;
    int policy; /* the one that has it; every policy has a priority */
} OobMember;

/* The structure in which a core takes a policy's parameters. Each module defines its own. */
typedef struct {
    const OobPolicy *policies; /* ends with a zeroed entry */
    size_t wide_size;          /* with 64-bit times */
    size_t narrow_size;        /* with 32-bit times; 0 if it never has them */
    OobMember members[OOB_N_PARAMS];
} OobParamsFormat;

extern const OobParamsFormat params_format;

/* From the kernel's bytes. Their number tells the layout; with any other number, nothing is read. */
OobParams oob_params_decode(int64_t policy, const void *bytes, size_t size, bool is_big_endian);

/* From printed text, which need not be terminated: "{ priority=52, budget=(1.000000500) }". */
OobParams oob_params_parse(int64_t policy, const char *text, size_t length);

/* "policy=rr param={ priority=30, quantum=(0.001500000) }", as the kernel would print it but for the quantum.
 */
void oob_params_print(const OobParams *params, char text[OOB_PARAMS_TEXT_SIZE]);

/* "fifo", "1(fifo)" or "unknown(99)"; else OOB_NO_VALUE. */
int64_t oob_policy_parse(const char *text, size_t length);

/* "fifo", or "unknown(99)" in `room`. NULL for OOB_NO_VALUE. */
const char *oob_policy_name(int64_t policy, char room[OOB_POLICY_NAME_SIZE]);
