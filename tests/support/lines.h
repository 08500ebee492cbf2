/* Lines of ftrace text, for small traces written in place. Times are seconds with six decimals, such
 * as 1.000200. */
#pragma once

#include <glib.h>

#define TS_US G_GINT64_CONSTANT(1000)
#define TS_MS (1000 * TS_US)
#define TS_SECOND (1000 * TS_MS)

/* The two halves of a line, for when its flags or its logger matter. */
#define TS_HEAD(task, cpu, flags, time) task " [00" #cpu "] " flags " " #time ": "
#define TS_SWITCHES(prev_comm, prev_pid, state, next_comm, next_pid, next_prio)                      \
    "sched_switch: prev_comm=" #prev_comm " prev_pid=" #prev_pid " prev_prio=120 prev_state=" #state \
    " ==> next_comm=" #next_comm " next_pid=" #next_pid " next_prio=" #next_prio "\n"
#define TS_WAKES(event, comm, pid, target) \
#event ": comm=" #comm " pid=" #pid " prio=120 target_cpu=00" #target "\n"

/* Whole lines. A wake-up is logged by idle on CPU 0. */
#define TS_LINE(comm, pid, cpu, time, event) TS_HEAD(#comm "-" #pid, cpu, "d..2.", time) event "\n"
#define TS_SWITCH(cpu, time, prev_comm, prev_pid, state, next_comm, next_pid) \
    TS_HEAD(#prev_comm "-" #prev_pid, cpu, "d..2.", time)                     \
    TS_SWITCHES(prev_comm, prev_pid, state, next_comm, next_pid, 120)
#define TS_WAKE(event, time, comm, pid, target) \
    TS_HEAD("idle-0", 0, "d..2.", time) TS_WAKES(event, comm, pid, target)

/* The same in short, where neither names nor microseconds matter. The time is in milliseconds from 1 s, with
 * three digits, and task N is named tN. */
#define TS_MS_HEAD(ms, cpu) "t-1 [00" #cpu "] d..2. 1." #ms "000: "
#define TS_MS_LINE(ms, cpu, event) TS_MS_HEAD(ms, cpu) event "\n"
#define TS_MS_SWITCH_TO_PRIO(ms, cpu, from, state, to, prio) \
    TS_MS_HEAD(ms, cpu) TS_SWITCHES(t##from, from, state, t##to, to, prio)
#define TS_MS_SWITCH(ms, cpu, from, state, to) TS_MS_SWITCH_TO_PRIO(ms, cpu, from, state, to, 120)
#define TS_MS_WAKE(ms, cpu, tid) TS_MS_HEAD(ms, cpu) TS_WAKES(sched_wakeup, t##tid, tid, cpu)
#define TS_MS_MIGRATE(ms, cpu, tid, from, to) \
    TS_MS_LINE(ms, cpu,                       \
               "sched_migrate_task: comm=t" #tid " pid=" #tid " prio=120 orig_cpu=" #from " dest_cpu=" #to)
#define TS_MS_TICK(ms, cpu) TS_MS_LINE(ms, cpu, "tick: n=1")
