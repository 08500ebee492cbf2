/* Lines of ftrace text, for small traces written in place. Times are seconds with six decimals, such
 * as 1.000200. */
#pragma once

#define TS_LINE(comm, pid, cpu, time, event) #comm "-" #pid " [00" #cpu "] d..2. " #time ": " event "\n"

#define TS_SWITCH(cpu, time, prev_comm, prev_pid, state, next_comm, next_pid)                                \
    TS_LINE(prev_comm, prev_pid, cpu, time,                                                                  \
            "sched_switch: prev_comm=" #prev_comm " prev_pid=" #prev_pid " prev_prio=120 prev_state=" #state \
            " ==> next_comm=" #next_comm " next_pid=" #next_pid " next_prio=120")

/* Logged by idle on CPU 0. */
#define TS_WAKE(event, time, comm, pid, target) \
    TS_LINE(idle, 0, 0, time, #event ": comm=" #comm " pid=" #pid " prio=120 target_cpu=00" #target)
