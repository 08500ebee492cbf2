#include "params.h"

static const OobPolicy policies[] = {
    {COBALT_POLICY_NORMAL, "normal"},     {COBALT_POLICY_FIFO, "fifo"}, {COBALT_POLICY_RR, "rr"},
    {COBALT_POLICY_SPORADIC, "sporadic"}, {COBALT_POLICY_TP, "tp"},     {COBALT_POLICY_QUOTA, "quota"},
    {COBALT_POLICY_COBALT, "cobalt"},     {COBALT_POLICY_WEAK, "weak"}, {0},
};

const OobParamsFormat params_format = {
    .policies = policies,
    .wide_size = 56, /* any 64-bit kernel, and a 32-bit one from Xenomai 3.3 */
    .narrow_size = 28,
    .members =
        {
            [OOB_PRIORITY] = {true, 0, 0},
            [OOB_LOW_PRIORITY] = {true, 8, 4, COBALT_POLICY_SPORADIC},
            [OOB_BUDGET_NS] = {true, 32, 16, COBALT_POLICY_SPORADIC},
            [OOB_PERIOD_NS] = {true, 16, 8, COBALT_POLICY_SPORADIC},
            [OOB_MAX_REPL] = {true, 48, 24, COBALT_POLICY_SPORADIC},
            [OOB_PARTITION] = {true, 8, 4, COBALT_POLICY_TP},
            [OOB_GROUP] = {true, 8, 4, COBALT_POLICY_QUOTA},
            [OOB_QUANTUM_NS] = {true, 8, 4, COBALT_POLICY_RR},
        },
};
