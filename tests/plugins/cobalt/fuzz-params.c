/* The first byte picks the policy and the byte order. The rest is the payload, and also its text. */
#include "fuzz/target.h"
#include "params.h"

enum {
    BIG_ENDIAN_BIT = 0x80
};

static void check_round_trip(const OobParams *params)
{
    char text[OOB_PARAMS_TEXT_SIZE];
    oob_params_print(params, text);
    const char *policy = text + strlen("policy=");
    const char *body = strchr(text, '{');
    const OobParams read = oob_params_parse(oob_policy_parse(policy, strcspn(policy, " ")), body, strlen(body));
    g_assert(read.policy == params->policy && read.is_decoded == params->is_decoded);
    /* As in the kernel's text, the normal policy's priority of 0 is left out. */
    for (guint i = params->policy == COBALT_POLICY_NORMAL; i < OOB_N_PARAMS; i++)
        g_assert(read.values[i] == params->values[i]);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    if (size == 0)
        return -1;
    const int policy = data[0] & ~BIG_ENDIAN_BIT;
    const OobParams decoded = oob_params_decode(policy, data + 1, size - 1, data[0] & BIG_ENDIAN_BIT);
    check_round_trip(&decoded);

    const char *text = (const char *)data + 1;
    const OobParams parsed = oob_params_parse(oob_policy_parse(text, size - 1), text, size - 1);
    char printed[OOB_PARAMS_TEXT_SIZE];
    oob_params_print(&parsed, printed);
    return 0;
}
