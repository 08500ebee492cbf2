/* Which eBPF program goes where in the kernel, under every name that the place has had. Programs are named
 * without their "on_". Each table ends with a zeroed entry. */
#pragma once

#include "record/fields.h"
#include "record/signal-groups.h"

#define TS_MAX_SPELLINGS 2

typedef struct {
    TsSignalGroups group;
    const char *program;
    TsEventId event;                         /* that it writes */
    const char *spellings[TS_MAX_SPELLINGS]; /* of the tracepoint, where they differ from the program's name */
    /* struct rq has one of these if the kernel is built with the signal. */
    const char *rq_members[TS_MAX_SPELLINGS];
    TsEventSet samples;   /* what it writes besides */
    gboolean is_optional; /* although its group is TS_GROUP_ALWAYS */
    gboolean skips_lose_nothing;
} TsTracepointHook;

typedef struct {
    const char *program; /* or NULL */
    TsEventId event;
} TsHookProgram;

/* Two fentry or fexit programs, of which one is of no use without the other. */
typedef struct {
    TsSignalGroups group;
    const char *functions[2];
    TsHookProgram programs[2];
} TsFunctionHook;

/* Kprobes on one function. */
typedef struct {
    TsSignalGroups group;
    const char *name; /* by which it is said to be missing */
    const char *spellings[TS_MAX_SPELLINGS];
    TsHookProgram entry;
    TsHookProgram exit;
    guint cookie;
    gboolean takes_clone; /* one that the compiler made, whose arguments and result may differ */
    gboolean is_softirq;  /* whose tracepoints show when the probe was skipped */
    TsEventSet samples;
} TsProbeHook;

extern const TsTracepointHook ts_tracepoint_hooks[];
extern const TsFunctionHook ts_function_hooks[];
extern const TsProbeHook ts_probe_hooks[];

/* The groups that any of the events are recorded by. */
TsSignalGroups ts_groups_of_events(const TsEventSet *events);
