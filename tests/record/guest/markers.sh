#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"

write_markers() {
    local marker=/sys/kernel/tracing/trace_marker
    echo "B|$$|outer" >$marker
    printf 'no newline' >$marker
    printf '%0100d' 1 >$marker
    printf '%01000d' 2 >$marker
    echo 'no marker' >trace_marker
    echo 1 >/sys/kernel/tracing/tracing_on
    echo "E|$$" >$marker
}
export -f write_markers

echo >/sys/kernel/tracing/trace
record markers --signals markers -- bash -c write_markers
cat /sys/kernel/tracing/trace >markers.ftrace
