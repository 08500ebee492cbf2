/* What a lane, a curve or a row is about: the whole trace, a CPU, a task, a process or a cgroup. */
#pragma once

#include "model/trace.h"

typedef enum {
    TS_SUBJECT_TRACE,
    TS_SUBJECT_CPU,
    TS_SUBJECT_CGROUP,
    TS_SUBJECT_PROCESS,
    TS_SUBJECT_TASK,
} TsSubjectKind;

/* Make one with the functions below. */
typedef struct {
    guint cpu;          /* of a CPU, or of a cgroup's share of one; else TS_NO_CPU */
    guint task;         /* TS_NO_TASK also for a task that no scheduling event knows */
    gint32 tid;         /* of a task; else TS_NO_PID */
    gint32 tgid;        /* of a process; else TS_NO_PID */
    const char *cgroup; /* borrowed; else NULL */
} TsSubject;

static inline TsSubject ts_cpu_subject(guint cpu)
{
    return (TsSubject){.cpu = cpu, .task = TS_NO_TASK, .tid = TS_NO_PID, .tgid = TS_NO_PID};
}

#define TS_TRACE_SUBJECT ts_cpu_subject(TS_NO_CPU)

static inline TsSubject ts_tid_subject(gint32 tid, guint task)
{
    return (TsSubject){.cpu = TS_NO_CPU, .task = task, .tid = tid, .tgid = TS_NO_PID};
}

static inline TsSubject ts_task_subject(const TsTask *task)
{
    return ts_tid_subject(task->tid, task->index);
}

static inline TsSubject ts_process_subject(gint32 tgid)
{
    return (TsSubject){.cpu = TS_NO_CPU, .task = TS_NO_TASK, .tid = TS_NO_PID, .tgid = tgid};
}

static inline TsSubject ts_cgroup_subject(const char *path)
{
    return (TsSubject){
        .cpu = TS_NO_CPU, .task = TS_NO_TASK, .tid = TS_NO_PID, .tgid = TS_NO_PID, .cgroup = path};
}

static inline TsSubjectKind ts_subject_kind(TsSubject subject)
{
    return subject.tid != TS_NO_PID    ? TS_SUBJECT_TASK
           : subject.tgid != TS_NO_PID ? TS_SUBJECT_PROCESS
           : subject.cgroup            ? TS_SUBJECT_CGROUP
           : subject.cpu != TS_NO_CPU  ? TS_SUBJECT_CPU
                                       : TS_SUBJECT_TRACE;
}

/* The states of a task or the owners of a CPU; empty for any other subject. */
const TsSpans *ts_subject_spans(const TsSchedule *schedule, TsSubject subject);
