"""Runs of a hook that the kernel skips."""

import bisect
import json
import re
import subprocess
import sys
from typing import ClassVar

from .recordings import Guest, Recordings, Trace, read_trace

SCHED_SOFTIRQ = "7"


class Skips(Recordings):
    guest = Guest(cpus=4, counts_instructions=True)
    trace: ClassVar[Trace]

    @classmethod
    def setUpClass(cls) -> None:
        cls.trace = read_trace(cls.folder / "skips")

    def test_each_missing_event_is_counted_and_placed(self) -> None:
        theirs = [float(time) for time in re.findall(r"waiter-\d+ .* ([\d.]+): sys_futex\(", self.text("skips.ftrace"))]
        ours = [event for event in self.trace.named("sys_enter_futex", op="0") if event.cpu == 1]
        skips = [event for event in self.trace.named("hook_skipped", event="sys_enter_futex") if event.cpu == 1]
        print(f"{len(ours)} + {sum(skip['count'] for skip in skips)} of {len(theirs)}", end=" ", file=sys.stderr)
        self.assertTrue(skips)
        self.assertEqual(len(ours) + sum(skip["count"] for skip in skips), len(theirs))
        for skip in skips:
            within = bisect.bisect(theirs, skip.seconds) - bisect.bisect(theirs, skip["since"] / 1e9)
            self.assertGreaterEqual(within, skip["count"])
        lengths = sorted(skip.seconds - skip["since"] / 1e9 for skip in skips)
        print(f"in {lengths[len(lengths) // 2] * 1e6:.0f} µs", end=" ", file=sys.stderr)
        self.assertLess(lengths[len(lengths) // 2], 0.001)

    def test_each_softirq_of_the_balancer_is_probed_or_a_loss(self) -> None:
        softirqs = len(self.trace.named("softirq_entry", vec=SCHED_SOFTIRQ))
        probed = len(self.trace.named("sched_balance_entry", phase="run_rebalance_domains"))
        skipped = self.trace.skipped("sched_balance_entry")
        print(f"{probed} + {skipped} of {softirqs}", end=" ", file=sys.stderr)
        self.assertAlmostEqual(probed + skipped, softirqs, delta=1)

    def test_recorder_and_viewer_count_them(self) -> None:
        skipped = sum(event["count"] for event in self.trace.named("hook_skipped"))
        self.assertEqual(self.count_in(self.outcome("skips", 0), "kernel skipped"), skipped)
        self.assert_viewer_counts_alike("skips")
        self.assert_no_fault("skips")

    def test_scheduling_stays_whole(self) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        info = subprocess.run([self.viewer, "info", self.folder / "skips", "--json"], capture_output=True, text=True)
        self.assertEqual(info.stderr, "")
        self.assertEqual([gap["cause"] for gap in json.loads(info.stdout)["gaps"]], ["skipped-hook"])
        self.assertEqual({row["unknown_ns"] for row in self.rows("tasks", "skips", "--comm", "wa*er")}, {0})
