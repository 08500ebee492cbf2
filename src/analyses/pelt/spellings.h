/* Which events carry which signals. The built-in table and a user's file have one form: see docs/signals.md. */
#pragma once

#include <glib.h>

typedef enum {
    TS_ROLE_CPU,
    TS_ROLE_TID,
    TS_ROLE_COMM,
    TS_ROLE_PATH,        /* of the cgroup; "/" is the CPU's own run queue */
    TS_ROLE_OWNED_QUEUE, /* an address that is 0 for a task and set for a group's entity */
    TS_ROLE_TASK_GROUP,  /* an address that tells the cgroups' run queues apart */
    TS_ROLE_LEVEL,       /* of a scheduling domain; it becomes part of the signal's name */
    TS_ROLE_NOW,         /* with the next one, for probes that log values from before the update */
    TS_ROLE_LAST_UPDATE,
    TS_ROLE_IF_SET, /* the event counts only if this field is not 0 */
    TS_ROLE_IF_ZERO,
    TS_N_ROLES,
} TsRole;

/* Every string but a signal's name is a list of spellings: "pid|tid". */
typedef struct {
    char *events;
    char *roles[TS_N_ROLES]; /* fields; NULL where not given */
    GPtrArray *signals;
    GPtrArray *fields; /* one for each signal */
} TsSpelling;

/* Both give an array of TsSpelling. */
GPtrArray *ts_spellings_built_in(void);
GPtrArray *ts_spellings_parse(const char *key_file_text, GError **error);
