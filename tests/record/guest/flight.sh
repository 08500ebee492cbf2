#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

# A load's tasks share a process group, so that they can be ended together.
set -m

# The victims are real-time. Under PREEMPT_RT, a normal task's timer would wait for the hog, and not the task.
victim=victim,fifo=10,run=200,period=10000,cpu=1

# hog FROM_MS UNTIL_MS
hog() {
    echo "hog,fifo=80,cpu=1,run=9000000,period=9000000,from=${1}000,until=${2}000"
}

begin() {
    name=$1
    shift
    "$recorder" -o "$name" --duration 20s "$@" 2>"$name.err" &
    recording=$!
    until grep -qs ^Recording "$name.err" || ! kill -0 $recording; do sleep 0.1; done
}

load() {
    "$workload" 60000 "$@" &
    loading=$!
}

end() {
    wait $recording
    echo $? >"$name.status"
    kill -KILL -- -$loading
    wait $loading
} 2>/dev/null

note_memory() {
    sed -n 's/^RssAnon:\s*\([0-9]*\).*/\1/p' /proc/$recording/status >>"$name.kib"
}

# The victim's affinity and cgroup are told long before the ring's start. Processes come and go meanwhile.
# Only a normal task has PELT signals, so vicar is chosen too.
mkdir /sys/fs/cgroup/flight
begin stall --last 2s --stop-if-wait 100ms --comm 'vic*'
load $victim vicar,run=200,period=10000,cpu=3 bystander,run=200,period=10000,cpu=2 "$(hog 12000 12200)" \
    early-hog,fifo=80,cpu=2,run=9000000,period=9000000,from=1000000,until=1150000
sleep 0.5
pgrep -x victim >/sys/fs/cgroup/flight/cgroup.procs
for _ in {1..9}; do
    sleep 1
    note_memory
done
end

# The hog has its CPU from before the ring's start, and never gives it up. The lockup watchdog would take it
# for a moment every few seconds.
echo 0 >/proc/sys/kernel/soft_watchdog
begin starved --last 200ms --stop-if-wait 50ms --comm victim --signals sched
# The recorder last ran on that CPU too.
taskset -p 2 $recording >/dev/null && sleep 0.3 && taskset -p f $recording >/dev/null
load $victim,from=600000 "$(hog 200 9000)"
end
echo 1 >/proc/sys/kernel/soft_watchdog

# It sleeps for 20 ms at a time, and complains if that takes too long.
complain() {
    local before
    mkfifo never
    printf complainer >/proc/$BASHPID/comm
    while :; do
        before=${EPOCHREALTIME/./}
        echo tick
        read -rt 0.02 <>never
        ((${EPOCHREALTIME/./} - before < 150000)) || echo 'deadline missed'
    done >/sys/kernel/tracing/trace_marker
}
export -f complain
begin marker --last 1s --stop-on-marker '*missed' --signals sched,irq
taskset -c 1 chrt -f 10 bash -c complain &
complaining=$!
load "$(hog 2000 2200)"
end
kill $complaining
wait $complaining 2>/dev/null

begin interrupted --last 2s --signals sched,irq,power
load $victim "$(hog 3000 3200)"
sleep 4
kill -INT $recording
end
rm never
