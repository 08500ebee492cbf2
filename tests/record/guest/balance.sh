#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

# The kernel's counts lie between what the trace has from the inner two markers and from the outer two.
read_counts() {
    local counts
    echo "before $1" >/sys/kernel/tracing/trace_marker
    read -rd '' counts </proc/schedstat
    echo "after $1" >/sys/kernel/tracing/trace_marker
    echo "$counts" >"$1.schedstat"
}

# run_tasks NAME TASK... keeps each task's own counts too, which it reads once they have stopped.
run_tasks() {
    local name=$1 tasks task
    shift
    workload 100000 "$@" &
    sleep 0.1
    read_counts "$name-start"
    sleep 0.4
    read_counts "$name-end"
    read -ra tasks </proc/$!/task/$!/children
    kill -STOP "${tasks[@]}"
    sleep 0.1
    for task in "${tasks[@]}"; do cat "/proc/$task/sched"; done >"$name.sched"
    echo "killing $name" >/sys/kernel/tracing/trace_marker
    kill -KILL $! "${tasks[@]}"
    wait 2>/dev/null
}
export -f read_counts run_tasks

echo 1 >/proc/sys/kernel/sched_schedstats
# The napper makes its CPU balance often.
record balance --signals balance,markers -- bash -c '
    run_tasks pinned pinned{,,},run=1000,period=1000,cpu=1 napper,run=200,period=10000,cpu=0
    run_tasks free free{,,},run=700,period=1100 free{,,},run=300,period=700'
echo 0 >/proc/sys/kernel/sched_schedstats
