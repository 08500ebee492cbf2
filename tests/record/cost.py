#!/usr/bin/env python3
"""Prints what recording costs under `perf bench sched pipe`, beside trace-cmd. It runs in a guest
whose clock counts instructions, so that the host's load does not show:

    build-aux/guest-run -k linux-image-6.12-amd64 -c 1 -t 1800 -q -icount -q shift=0,sleep=off build \\
        python3 "$PWD/tests/record/cost.py" src/timeslice-record
"""

import platform
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

LOOPS = 40000
SCHED_EVENTS = "sched_switch sched_waking sched_wakeup sched_wakeup_new sched_migrate_task sched_process_* task_rename"


class Cost(NamedTuple):
    us_per_loop: float
    recorder_cpu_s: float
    lost: int
    megabytes: float


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(recorder: list[str], loops: int) -> Cost:
    benchmark = ["bash", "-c", f"TIMEFORMAT='cpu %U %S'; time perf bench sched pipe -l {loops}"]
    with tempfile.TemporaryDirectory() as folder:
        before = children_cpu_s()
        printed = subprocess.check_output(recorder + benchmark, cwd=folder, stderr=subprocess.STDOUT, text=True)
        total = children_cpu_s() - before
        if "trace-cmd" in recorder:
            printed += subprocess.check_output(["trace-cmd", "report", "--stat"], cwd=folder, text=True)
        losses = re.findall(r"(?:Events lost|^overrun|^dropped events): ([\d,]+)", printed, re.M)
        return Cost(
            float(re.findall(r"([\d.]+) usecs/op", printed)[0]),
            total - sum(map(float, re.findall(r"^cpu (\S+) (\S+)", printed, re.M)[0])),
            sum(int(count.replace(",", "")) for count in losses),
            sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 1e6,
        )


def main() -> None:
    if platform.node() != "guest" or len(sys.argv) != 2:
        sys.exit(__doc__)
    timeslice = [str(Path(sys.argv[1]).resolve()), "-o", "trace"]
    recorders: dict[str, list[str]] = {
        "none": [],
        "trace-cmd, sched": ["trace-cmd", "record", *(f"-e{name}" for name in SCHED_EVENTS.split()), "--"],
        "timeslice, sched": [*timeslice, "--signals", "sched", "--"],
        "timeslice, all": [*timeslice, "--"],
        "timeslice, all, stacks": [*timeslice, "--stacks", "--"],
    }
    for name in ("trace-cmd, sched", "timeslice, sched"):
        measure(recorders[name], 1)  # Fills the guest's page cache.
    print("| Recorder | µs per loop | Start and stop, CPU s | Further CPU s | Lost | MB |")
    for name, recorder in recorders.items():
        fixed = measure(recorder, 1).recorder_cpu_s
        cost = measure(recorder, LOOPS)
        print(
            f"| {name} | {cost.us_per_loop:.1f} | {fixed:.2f} | {cost.recorder_cpu_s - fixed:.2f} "
            f"| {cost.lost} | {cost.megabytes:.1f} |"
        )


if __name__ == "__main__":
    main()
