#!/bin/bash
# The half of the guest test that runs in the guest: scenarios.sh RECORDER WORKLOAD
# Each scenario leaves its trace NAME, and NAME.out, NAME.err and NAME.status, for guest_test.py to judge.
set -u
recorder=$1 workload=$2 results=$PWD
[[ $(uname -n) == guest ]] || { echo "Run this through guest_test.py" >&2; exit 2; }
cd /run || exit
as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

note() {
    local name=$1
    shift
    "$@" >"$name.out" 2>"$name.err"
    echo $? >"$name.status"
}

record() {
    note "$1" "$recorder" -o "$@"
}

# Sends each signal in turn, with some work before it, once the recording runs.
record_with_signals() {
    local name=$1 signals=$2 signal
    shift 2
    "$recorder" -o "$name" "$@" 2>"$name.err" &
    until grep -qs ^Recording "$name.err" || ! kill -0 $!; do sleep 0.1; done
    for signal in $signals; do
        "$workload" 1000 kept,run=500,period=2000 dropped,run=500,period=2000
        kill "-$signal" $!
    done
    wait $!
    echo $? >"$name.status"
}

# Outside /run, the build may lie where only root can look.
mkdir -m 777 results && cp "$recorder" recorder && cd results || exit
recorder=/run/recorder

tracing=/sys/kernel/tracing
echo mono >$tracing/trace_clock
echo 16384 >$tracing/buffer_size_kb
echo 1 >$tracing/events/sched/sched_switch/enable
[[ -e /proc/sys/kernel/sched_util_clamp_min ]] && boost=700 || boost=0
record main --stacks -- "$workload" 5000 boosted,run=500,period=50000,cpu=0,uclamp="$boost" half,run=8000,period=16000,cpu=1 \
    fifo,run=2000,period=20000,fifo=50,cpu=2 deadline,run=1000,period=40000,deadline=10000 \
    burst,run=1000,period=1000,from=1000000,until=1300000{,,,,}
echo 0 >$tracing/events/sched/sched_switch/enable
cat $tracing/trace >main.ftrace

record_with_signals interrupted INT --signals task-pelt --comm 'ke*'
record_with_signals lossy "STOP CONT TERM" --signals sched --buffer-size 16
record hotplug --signals sched -- bash -c "for state in 0 1; do echo \$state >/sys/devices/system/cpu/cpu2/online; done
    ${workload@Q} 1000 returned,run=500,period=5000,cpu=2"
record timed --signals sched --duration 2s -- sleep 1000
SUDO_UID=65534 SUDO_GID=65534 record sudo --signals sched -- sh -c 'id -u; id -G; exit 7'
stat -c %u:%g sudo sudo/* >sudo.owners
record no-command --signals sched -- /no/such/program
mkdir taken && echo kept >taken/metadata
record taken --duration 1s
note unprivileged "${as_nobody[@]}" "$recorder" -o unprivileged --duration 1s
note capable "${as_nobody[@]}" --inh-caps=+bpf,+perfmon --ambient-caps=+bpf,+perfmon \
    "$recorder" -o capable --signals pelt --duration 500ms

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
    sleep 1
    # Otherwise the kernel would count a queue that stays throttled after its task has ended.
    echo "$unlimited" >"$box/$limit"
    kill "$@"
    cat "$box/cpu.stat"
}
export -f run_under_quota

# record_quota NAME HIERARCHY LIMIT_FILE UNLIMITED. The neighbours keep both CPUs from idling.
record_quota() {
    local name=$1 top=$2 box=$2/box tasks=() spinner words
    mkdir -p "$box"/{old,new}
    for spinner in "moved 2 $top" "early 1 $box/old" "neighbour 1 $top" "neighbour 2 $top"; do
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
record_quota quota $unified cpu.max max

# The controller is free once the kernel has cleared the removed cgroups away.
echo -cpu >$unified/cgroup.subtree_control
mkdir /run/cpu
for _ in {1..50}; do
    mount -t cgroup -o cpu none /run/cpu 2>/dev/null && break
    sleep 0.1
done
record_quota quota-v1 /run/cpu cpu.cfs_quota_us -1

# This comes last, since its tasks outlive it.
mkdir full && mount -t tmpfs -o size=400k none full
record full --buffer-size 256 -- "$workload" 60000 busy,run=50,period=500{,}

cp -r . "$results"
