#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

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

# This comes last, since its tasks outlive it.
mkdir full && mount -t tmpfs -o size=400k none full
record full --buffer-size 256 -- "$workload" 60000 busy,run=50,period=500{,}
