#include "sched-params.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NS_PER_SECOND INT64_C(1000000000)

enum {
    NORMAL_POLICY = 0,
    FRACTION_DIGITS = 9,
};

static const struct {
    const char *name;
    bool is_time; /* seconds and nanoseconds; else 32 bits */
} members[OOB_N_PARAMS] = {
    [OOB_PRIORITY] = {"priority", false}, [OOB_LOW_PRIORITY] = {"low_priority", false},
    [OOB_BUDGET_NS] = {"budget", true},   [OOB_PERIOD_NS] = {"period", true},
    [OOB_MAX_REPL] = {"maxrepl", false},  [OOB_PARTITION] = {"partition", false},
    [OOB_GROUP] = {"group", false},       [OOB_QUANTUM_NS] = {"quantum", true},
};

static OobParams without_values(int64_t policy, size_t size)
{
    OobParams params = {policy, false, size};
    for (int i = 0; i < OOB_N_PARAMS; i++)
        params.values[i] = OOB_NO_VALUE;
    return params;
}

static int64_t load(const uint8_t *at, size_t size, bool is_big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | at[is_big_endian ? i : size - 1 - i];
    return size == sizeof(int32_t) ? (int32_t)value : (int64_t)value;
}

static int64_t join_time(int64_t seconds, int64_t ns)
{
    int64_t total;
    if (__builtin_mul_overflow(seconds, NS_PER_SECOND, &total) || __builtin_add_overflow(total, ns, &total))
        return OOB_NO_VALUE;
    return total;
}

OobParams oob_params_decode(int64_t policy, const void *bytes, size_t size, bool is_big_endian)
{
    OobParams params = without_values(policy, size);
    const bool is_wide = size == params_format.wide_size;
    params.is_decoded = is_wide || (size > 0 && size == params_format.narrow_size);
    const size_t word = is_wide ? sizeof(int64_t) : sizeof(int32_t);
    for (int i = 0; params.is_decoded && i < OOB_N_PARAMS; i++) {
        const OobMember *member = &params_format.members[i];
        if (!member->exists || (i != OOB_PRIORITY && member->policy != policy))
            continue;
        const uint8_t *at = (const uint8_t *)bytes + (is_wide ? member->wide_offset : member->narrow_offset);
        params.values[i] = members[i].is_time
                               ? join_time(load(at, word, is_big_endian), load(at + word, word, is_big_endian))
                               : load(at, sizeof(int32_t), is_big_endian);
    }
    return params;
}

/* "(1.000000500)" */
static int64_t parse_time(const char *text)
{
    char *point;
    char *end;
    if (*text != '(')
        return OOB_NO_VALUE;
    const int64_t seconds = strtoll(text + 1, &point, 10);
    if (*point != '.')
        return OOB_NO_VALUE;
    const int64_t ns = strtoll(point + 1, &end, 10);
    if (*end != ')' || end - point - 1 < FRACTION_DIGITS || ns < 0)
        return OOB_NO_VALUE;
    return join_time(seconds, text[1] == '-' ? -ns : ns);
}

static int64_t parse_number(const char *text)
{
    char *end;
    const int64_t number = strtoll(text, &end, 10);
    return end == text ? OOB_NO_VALUE : number;
}

static void terminate(char *copy, size_t size, const char *text, size_t length)
{
    snprintf(copy, size, "%.*s", (int)(length < size ? length : size), text);
}

OobParams oob_params_parse(int64_t policy, const char *text, size_t length)
{
    OobParams params = without_values(policy, length);
    char copy[OOB_PARAMS_TEXT_SIZE];
    terminate(copy, sizeof copy, text, length);
    params.is_decoded = copy[0] == '{' && strchr(copy, '}') && !strstr(copy, "undecodable");
    for (int i = 0; params.is_decoded && i < OOB_N_PARAMS; i++) {
        char label[OOB_POLICY_NAME_SIZE];
        const int label_length = snprintf(label, sizeof label, " %s=", members[i].name);
        const char *found = strstr(copy, label);
        if (found)
            params.values[i] = (members[i].is_time ? parse_time : parse_number)(found + label_length);
    }
    return params;
}

static int print_member(char *text, size_t size, const char *separator, OobParam member, int64_t value)
{
    const char *name = members[member].name;
    if (!members[member].is_time)
        return snprintf(text, size, "%s%s=%" PRId64, separator, name, value);
    return snprintf(text, size, "%s%s=(%s%" PRId64 ".%09" PRId64 ")", separator, name, value < 0 ? "-" : "",
                    imaxabs(value) / NS_PER_SECOND, imaxabs(value) % NS_PER_SECOND);
}

void oob_params_print(const OobParams *params, char text[OOB_PARAMS_TEXT_SIZE])
{
    const size_t size = OOB_PARAMS_TEXT_SIZE;
    char room[OOB_POLICY_NAME_SIZE];
    const char *policy = oob_policy_name(params->policy, room);
    size_t used = snprintf(text, size, "policy=%s param={ ", policy ? policy : "");
    if (!params->is_decoded)
        used += snprintf(text + used, size - used, "undecodable: %zu bytes", params->size);
    const size_t start = used;
    const bool is_plain = params->policy == NORMAL_POLICY && params->values[OOB_PRIORITY] == 0;
    for (int i = 0; !is_plain && i < OOB_N_PARAMS && used < size; i++)
        if (params->values[i] != OOB_NO_VALUE)
            used += print_member(text + used, size - used, used > start ? ", " : "", i, params->values[i]);
    if (used < size)
        snprintf(text + used, size - used, " }");
}

int64_t oob_policy_parse(const char *text, size_t length)
{
    static const char unknown[] = "unknown(";
    char copy[OOB_POLICY_NAME_SIZE];
    terminate(copy, sizeof copy, text, length);
    for (const OobPolicy *each = params_format.policies; each->name; each++)
        if (strcmp(copy, each->name) == 0)
            return each->policy;
    return parse_number(strncmp(copy, unknown, strlen(unknown)) == 0 ? copy + strlen(unknown) : copy);
}

const char *oob_policy_name(int64_t policy, char room[OOB_POLICY_NAME_SIZE])
{
    if (policy == OOB_NO_VALUE)
        return NULL;
    for (const OobPolicy *each = params_format.policies; each->name; each++)
        if (each->policy == policy)
            return each->name;
    snprintf(room, OOB_POLICY_NAME_SIZE, "unknown(%" PRId64 ")", policy);
    return room;
}
