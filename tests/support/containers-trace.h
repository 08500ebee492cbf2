/* A small trace with processes and cgroups. */
#pragma once

#include "lines.h"

#define TS_BY(tid, ms, cpu, event) "t" #tid "-" #tid " [00" #cpu "] d..2. 1." #ms "000: " event "\n"
#define TS_RUNS(ms, cpu, from, state, to)                                                          \
    TS_BY(from, ms, cpu,                                                                           \
          "sched_switch: prev_comm=t" #from " prev_pid=" #from " prev_prio=120 prev_state=" #state \
          " ==> next_comm=t" #to " next_pid=" #to " next_prio=120")
#define TS_CLONES(ms, parent, child, flags) \
    TS_BY(parent, ms, 0, "task_newtask: pid=" #child " comm=t" #child " clone_flags=" #flags " oom_score_adj=0")
#define TS_EXECS(ms, tid) TS_BY(tid, ms, 0, "sched_process_exec: filename=/bin/t pid=" #tid " old_pid=" #tid)
#define TS_ATTACHES(ms, root, id, path, tid)                                                              \
    TS_BY(0, ms, 1,                                                                                       \
          "cgroup_attach_task: dst_root=" #root " dst_id=" #id " dst_level=1 dst_path=" path " pid=" #tid \
          " comm=t" #tid)

/* Process 10 has the threads 10 and 11, which run for 40 ms each, together from 20 to 40 ms. It is in /shop/api
 * from 10 ms, and in /batch from 30 ms. Nothing is told of t20, which is preempted from 60 to 75 ms and runs
 * for 45 ms. */
// clang-format off
#define TS_CONTAINERS_TRACE \
    TS_RUNS(000, 0, 0, R, 10) \
    TS_RUNS(000, 1, 5, S, 0) \
    TS_EXECS(001, 10) \
    TS_ATTACHES(010, 0, 7, "/shop/api", 10) \
    TS_CLONES(015, 10, 11, 3d0f00) \
    TS_BY(10, 016, 0, "sched_wakeup_new: comm=t11 pid=11 prio=120 target_cpu=001") \
    TS_RUNS(020, 1, 0, R, 11) \
    TS_BY(11, 030, 1, "cgroup_attach_task: dst_root=0 dst_id=8 dst_level=1 dst_path=/batch pid=10 comm=t10") \
    TS_BY(10, 038, 0, "sched_wakeup: comm=t20 pid=20 prio=120 target_cpu=000") \
    TS_RUNS(040, 0, 10, S, 20) \
    TS_RUNS(060, 1, 11, S, 0) \
    TS_RUNS(060, 0, 20, R, 30) \
    TS_RUNS(075, 0, 30, S, 20) \
    TS_RUNS(100, 0, 20, S, 0)
// clang-format on
