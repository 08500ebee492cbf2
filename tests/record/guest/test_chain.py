"""The causes of slow requests, from a recording with the default options."""

import re
import sys
from collections import Counter
from typing import Callable, ClassVar

from .recordings import Event, Guest, Recordings, Trace, read_trace

MS = 1_000_000


class Chain(Recordings):
    guest = Guest(cpus=4, counts_instructions=True)
    programs = ("tests/record/chain",)
    trace: ClassVar[Trace]

    @classmethod
    def setUpClass(cls) -> None:
        cls.trace = read_trace(cls.folder / "chain")

    def test_seven_requests_are_slow_for_seven_causes(self) -> None:
        self.assertNotIn("failed", self.outcome("chain", 0))
        slowest = self.rows("slices", "chain")[:7]
        self.assertEqual(
            {row["name"]: (row["path_comm"], row["cause"], row["culprit_comm"]) for row in slowest},
            {
                "holder sleeps": ("janitor", "timer", None),
                "holder is preempted": ("janitor", "task", "indexer"),
                "backend computes": ("backend", "running", None),
                "helper computes": ("helper", "running", None),
                "disk is slow": ("helper", "disk", None),
                "backend is queued": ("backend", "task", "indexer"),
                "ack is delayed": ("backend", "timer", None),
            },
        )
        print(*(f"{row['cause_ns'] / MS:.1f}" for row in slowest), "ms", end=" ", file=sys.stderr)
        for row in slowest:
            planted = 42 * MS if row["name"] == "ack is delayed" else 20 * MS
            self.assertAlmostEqual(row["cause_ns"] / planted, 1, delta=0.25, msg=row["name"])

    def test_each_part_of_a_writev_is_a_marker(self) -> None:
        ours = [event.fields["buf"] for event in self.trace.named("tracing_mark_write")]
        self.assertIn("answered", ours)
        self.assertEqual(ours, re.findall(r"tracing_mark_write: (.*)", self.text("chain.ftrace")))

    def test_path_of_a_slice(self) -> None:
        largest = self.rows("path", "chain", "--slice", "disk is slow")[0]
        self.assertEqual((largest["path_comm"], largest["cause"]), ("helper", "disk"))

    def test_holder_inherits_the_priority(self) -> None:
        boosts = [row for row in self.rows("inheritance", "chain") if row["waiter_comm"] == "front"]
        self.assertEqual(len([row for row in boosts if row["comm"] == "janitor" and row["duration_ns"] > 18 * MS]), 2)

    def test_latency_is_measured_from_the_timer(self) -> None:
        (client,) = self.rows("latency", "chain", "--from", "timer", "--comm", "client")
        self.assertGreaterEqual(client["count"], 28)

    def test_no_fault(self) -> None:
        self.assertEqual(self.trace.discarded, 0)
        self.assert_no_fault("chain")

    def assert_equals_ftrace(self, name: str, pattern: str, values: Callable[[Event], tuple[object, ...]]) -> None:
        """Between the first marker and the last. The pattern has a group for each of the values."""
        text = self.text("chain.ftrace")
        between = text[text.index("tracing_mark_write") : text.rindex("tracing_mark_write")]
        theirs = Counter(found.groups() for found in re.finditer(pattern, between))
        markers = self.trace.named("tracing_mark_write")
        events = [event for event in self.trace.named(name) if markers[0].seconds < event.seconds < markers[-1].seconds]
        ours = Counter(tuple(map(str, values(event))) for event in events)
        print(f"{len(events)}/{sum(theirs.values())}", end=" ", file=sys.stderr)
        self.assertTrue(ours, name)
        # The two tracers see a marker some microseconds apart.
        leeway = (4 if len(events) > 20 and "timer" in name else 0) + self.trace.skipped(name)
        differences = (ours - theirs) + (theirs - ours)
        self.assertLessEqual(sum(differences.values()), leeway, (name, differences))

    def test_timers_equal_those_of_ftrace(self) -> None:
        self.assert_equals_ftrace(
            "hrtimer_start",
            r" hrtimer_start: \S+ function=(\w+).*? expires=(\d+) softexpires=(\d+)",
            lambda event: (event.fields["function"], event["expires"], event["softexpires"]),
        )
        self.assert_equals_ftrace(
            "hrtimer_expire_entry",
            r" hrtimer_expire_entry: \S+ function=(\w+).*? now=(\d+)",
            lambda event: (event.fields["function"], event["now"]),
        )
        self.assert_equals_ftrace(
            "timer_expire_entry", r" timer_expire_entry: \S+ function=(\w+)", lambda event: (event.fields["function"],)
        )
        for name in ("hrtimer_cancel", "hrtimer_expire_exit", "timer_expire_exit"):
            self.assert_equals_ftrace(name, rf"\[0*(\d+)\] .* {name}:", lambda event: (event.cpu,))

    def test_locks_equal_those_of_ftrace(self) -> None:
        self.assert_equals_ftrace(
            "sched_pi_setprio",
            r"sched_pi_setprio: comm=(.*) pid=(\d+) oldprio=(\d+) newprio=(\d+)",
            lambda event: (event.fields["comm"], event["pid"], event["oldprio"], event["newprio"]),
        )
        self.assert_equals_ftrace(
            "sys_enter_futex",
            r"sys_futex\(uaddr: (?:0x)?(\w+), op: (?:0x)?(\w*[069]), val: (?:0x)?(\w+)",
            lambda event: (f"{event['uaddr']:x}", f"{event['op']:x}", f"{event['val']:x}"),
        )
        self.assert_equals_ftrace(
            "contention_begin",
            r"-(\d+) .* contention_begin: \S+ \(flags=(?!SPIN(?:\|READ|\|WRITE)?\))",
            lambda event: (event["tid"],),
        )

    def test_waits_for_locks_end(self) -> None:
        asked = {(event["tid"], event["lock_addr"]) for event in self.trace.named("contention_begin")}
        self.assertEqual({(event["tid"], event["lock_addr"]) for event in self.trace.named("contention_end")}, asked)
        front = str(self.trace.named("sched_waking", comm="front")[0]["pid"])
        begins, ends = (self.trace.named(name, tid=front) for name in ("sys_enter_futex", "sys_exit_futex"))
        lengths = [end.seconds - begin.seconds for begin, end in zip(begins, ends)]
        self.assertEqual(len([length for length in lengths if length > 0.018]), 2)

    def test_requests_equal_those_of_ftrace(self) -> None:
        for name in ("block_rq_issue", "block_rq_complete"):
            self.assert_equals_ftrace(
                name,
                rf"{name}: (\d+),(\d+) (\w+) .*?\) (\d+) \+ (\d+)",
                lambda each: (*divmod(each["dev"], 1 << 20), each.fields["rwbs"], each["sector"], each["nr_sector"]),
            )

    def test_work_equals_that_of_ftrace(self) -> None:
        for name in ("workqueue_queue_work", "workqueue_execute_start", "workqueue_execute_end"):
            self.assert_equals_ftrace(name, rf"{name}: .*?function[= ](\w+)", lambda event: (event.fields["function"],))
