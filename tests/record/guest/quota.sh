#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

# spin NAME CPU CGROUP, in the background. It stops itself until all are ready.
spin() {
    taskset -pc "$2" $BASHPID >/dev/null
    printf %s "$1" >/proc/self/comm
    echo $BASHPID >"$3/cgroup.procs"
    kill -STOP $BASHPID
    while :; do :; done
}

# run_under_quota CGROUP LIMIT_FILE UNLIMITED PID... moves the first task in. The quota begins and ends within the
# recording, so cpu.stat counts nothing outside it.
run_under_quota() {
    local box=$1 limit=$2 unlimited=$3 moved=$4
    shift 3
    echo "$moved" >"$box/new/cgroup.procs"
    echo 20000 >"$box/$limit"
    kill -CONT "$@"
    sleep 0.6
    # Otherwise the kernel would count a queue that stays throttled after its task has ended.
    echo "$unlimited" >"$box/$limit"
    kill "$@"
    cat "$box/cpu.stat"
}
export -f run_under_quota

# record_quota NAME HIERARCHY LIMIT_FILE UNLIMITED BUSY_CPU... puts a neighbour on each busy CPU.
record_quota() {
    local name=$1 top=$2 box=$2/box tasks=() spinners spinner words cpu
    mkdir -p "$box"/{old,new}
    spinners=("moved 2 $top" "early 1 $box/old")
    for cpu in "${@:5}"; do spinners+=("neighbour $cpu $top"); done
    for spinner in "${spinners[@]}"; do
        read -ra words <<<"$spinner"
        spin "${words[@]}" &
        tasks+=($!)
        until [[ $(</proc/$!/stat) == *") T "* ]]; do sleep 0.1; done
    done
    record "$name" --signals sched -- bash -c 'run_under_quota "$@"' - "$box" "$3" "$4" "${tasks[@]}"
    kill -KILL "${tasks[@]}" 2>/dev/null
    wait 2>/dev/null
    rmdir "$box"/{old,new} "$box"
}

unified=/sys/fs/cgroup
echo +cpu >$unified/cgroup.subtree_control
record_quota quota $unified cpu.max max 0 1 2 3

# The controller is free once the kernel has cleared the removed cgroups away.
echo -cpu >$unified/cgroup.subtree_control
mkdir /run/cpu
for _ in {1..50}; do
    mount -t cgroup -o cpu none /run/cpu 2>/dev/null && break
    sleep 0.1
done
record_quota quota-v1 /run/cpu cpu.cfs_quota_us -1
umount /run/cpu
