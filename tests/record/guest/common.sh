#!/bin/bash
# What the scripts of all domains share. A scenario leaves its trace NAME, and NAME.out, NAME.err and NAME.status.
set -u
[[ $(uname -n) == guest ]] || { echo "Run this through guest_test.py" >&2; exit 2; }
recorder=/run/bin/timeslice-record workload=/run/bin/workload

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
