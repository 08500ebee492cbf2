#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

# make_disk NAME NANOSECONDS
make_disk() {
    local settings=/sys/kernel/config/nullb/$1
    mkdir "$settings"
    echo 2 >"$settings/irqmode"
    echo "$2" >"$settings/completion_nsec"
    echo 1 >"$settings/power"
}

# A move between cgroups sleeps while it holds a mutex of the kernel's.
contend() {
    for _ in 1 2 3; do echo 0 >/sys/fs/cgroup/cgroup.procs & done
    wait
    echo contended >/sys/kernel/tracing/trace_marker
}
export -f contend

mount -t configfs none /sys/kernel/config
make_disk fast 250000
make_disk slow 20000000
busybox ip link set lo up

tracing=/sys/kernel/tracing
echo 2048 >$tracing/buffer_size_kb
echo >$tracing/trace
echo hrtimer_{start,cancel,expire_entry,expire_exit} timer_expire_{entry,exit} sched_pi_setprio block_rq_{issue,complete} \
    workqueue_{queue_work,execute_start,execute_end} sys_enter_futex contention_begin >$tracing/set_event
record chain -- bash -c 'chain /dev/fast /dev/slow && contend'
echo >$tracing/set_event
cat $tracing/trace >chain.ftrace
