#!/bin/bash
# What the guest runs: run-domains.sh DOMAINS PROGRAM...
# Each domain's script runs in an empty folder of its name, which is then copied out. The programs are in /run/bin.
set -u
here=${0%/*} domains=$1 results=$PWD
shift
[[ $(uname -n) == guest ]] || { echo "Run this through guest_test.py" >&2; exit 2; }

# Outside /run, the build may lie where only root can look.
mkdir /run/bin /run/results && cp "$@" /run/bin || exit
PATH=/run/bin:$PATH

# Each job has a process group, so that the tasks that it leaves behind can be ended.
set -m

# A guest that counts instructions boots with one CPU, since another can only start beside a task that spins.
if [[ $(</sys/devices/system/cpu/offline) ]]; then
    workload 100000 spinner,run=1000,period=1000,cpu=0 &
    for switch in /sys/devices/system/cpu/cpu[1-9]*/online; do echo 1 >"$switch"; done
    kill -- -$!
    wait $!
fi 2>/dev/null

for domain in $domains; do
    mkdir -m 777 "/run/results/$domain" && cd "/run/results/$domain" || exit
    bash "$here/$domain.sh" &
    wait $!
    kill -KILL -- -$! 2>/dev/null
    cp -r . "$results/$domain" || exit
    rm -rf ./* 2>/dev/null
done
exit 0
