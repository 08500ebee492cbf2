#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

tracing=/sys/kernel/tracing
echo mono >$tracing/trace_clock
echo 2048 >$tracing/buffer_size_kb
echo >$tracing/trace
echo 1 >$tracing/events/sched/sched_switch/enable
[[ -e /proc/sys/kernel/sched_util_clamp_min ]] && boost=700 || boost=0
record main --stacks -- "$workload" 1600 boosted,run=500,period=50000,cpu=0,uclamp="$boost" half,run=8000,period=16000,cpu=1 \
    fifo,run=2000,period=20000,fifo=50,cpu=2 deadline,run=1000,period=40000,deadline=10000 \
    burst,run=1000,period=1000,from=1000000,until=1150000{,,,,}
echo 0 >$tracing/events/sched/sched_switch/enable
cat $tracing/trace >main.ftrace
