#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

tracing=/sys/kernel/tracing
preemption=/sys/kernel/debug/sched/preempt

# waiter often preempts waker within the program of their common hook. dd spends much of its time in a kprobe, which
# keeps the probes of a softirq from firing.
provoke() {
    workload 150 waker,run=1000,period=1000,cpu=1,futex=1 waiter,run=1,period=1013,cpu=1,fifo=10,futex=0
    dd if=/dev/zero of=/dev/null bs=1 count=20000 2>/dev/null
}
export -f provoke

mount -t debugfs none /sys/kernel/debug
usual=$(grep -os '(.*)' $preemption | tr -d '()')
[[ $usual != voluntary ]] || echo full >$preemption
echo mono >$tracing/trace_clock
echo 2048 >$tracing/buffer_size_kb
echo >$tracing/trace
echo 'op == 0' >$tracing/events/syscalls/sys_enter_futex/filter
echo sys_enter_futex >$tracing/set_event
record skips --signals irq,locks,balance,markers -- bash -c provoke
echo >$tracing/set_event
echo 0 >$tracing/events/syscalls/sys_enter_futex/filter
cat $tracing/trace >skips.ftrace
[[ $usual != voluntary ]] || echo voluntary >$preemption
