"""One recording of everything, judged through babeltrace2 and ftrace."""

import bisect
import re
import subprocess
import sys
from collections import defaultdict
from typing import ClassVar, Optional

from .recordings import Event, Guest, Recordings, Trace, read_trace

CPUS = 4

# Each phase, and the phases that it may be called from; None is the top.
CALLERS: dict[str, set[Optional[str]]] = {
    "run_rebalance_domains": {None, "nohz_idle_balance"},
    "nohz_idle_balance": {None, "run_rebalance_domains"},
    "rebalance_domains": {"run_rebalance_domains", "nohz_idle_balance"},
    "balance_fair": {None},
    "pick_next_task_fair": {None},
    "newidle_balance": {"pick_next_task_fair", "balance_fair"},
    "load_balance": {"rebalance_domains", "newidle_balance"},
}


def read_ftrace_switches(text: str, cpu: int) -> list[Event]:
    return [
        Event(float(time), "sched_switch", cpu, dict(re.findall(r"(\w+)=(.*?)(?= ==>| \w+=|$)", rest)))
        for time, rest in re.findall(rf"\[{cpu:03}\] \S+ +([\d.]+): sched_switch: (.*)", text)
    ]


def time_average(samples: list[Event], field: str) -> float:
    area = sum((b.seconds - a.seconds) * (a[field] + b[field]) / 2 for a, b in zip(samples, samples[1:]))
    return area / (samples[-1].seconds - samples[0].seconds)


class Signals(Recordings):
    guest = Guest(cpus=CPUS, counts_instructions=True)
    main: ClassVar[Trace]

    @classmethod
    def setUpClass(cls) -> None:
        cls.main = read_trace(cls.folder / "main")

    def test_every_event_is_read_back(self) -> None:
        self.assertEqual(len(self.main.events), self.count_in(self.outcome("main", 0), "Events written"))
        self.assertEqual(self.main.discarded, 0)

    def test_half_busy_task_has_half_utilisation(self) -> None:
        samples = self.main.named("sched_pelt_se", comm="half")
        settled = [sample for sample in samples if sample.seconds > samples[0].seconds + 0.3]
        average = time_average(settled, "util")
        print(f"util_avg {average:.0f}", end=" ", file=sys.stderr)
        self.assertAlmostEqual(average, 512, delta=60)

    def test_real_time_and_deadline_signals_are_apart(self) -> None:
        self.assertGreater(max(event["util"] for event in self.main.named("sched_pelt_rt", cpu="2")), 50)
        self.assertGreater(max(event["util"] for event in self.main.named("sched_pelt_dl")), 10)
        self.assertGreater(max(event["util"] for event in self.main.named("sched_pelt_cfs", cpu="1")), 400)
        self.assertGreater(max(event["util_est"] for event in self.main.named("sched_util_est_se", comm="half")), 400)

    def test_switches_equal_those_of_ftrace(self) -> None:
        compared = ("prev_pid", "prev_prio", "prev_state", "next_pid", "next_prio")
        for cpu in range(CPUS):
            ours = [event for event in self.main.named("sched_switch") if event.cpu == cpu]
            theirs = read_ftrace_switches(self.text("main.ftrace"), cpu)
            # ftrace hooked the tracepoint first, so it stamps each switch just before we do. It rounds to 1 µs.
            times = [event.seconds - 0.5e-6 for event in theirs]
            span = theirs[bisect.bisect(times, ours[0].seconds) - 1 : bisect.bisect(times, ours[-1].seconds)]
            print(f"{len(ours)}/{len(span)}", end=" ", file=sys.stderr)
            self.assertGreater(len(ours), 20)
            self.assertEqual(len(ours), len(span))
            for our, their in zip(ours, span):
                self.assertEqual([our.fields[key] for key in compared], [their.fields[key] for key in compared])

    def test_balance_phases_nest(self) -> None:
        # Newer kernels inline some phases, whose callees then show at the top.
        missing = set(CALLERS) & set(re.findall(r"\w+", self.outcome("main", 0)))
        self.assertNotIn("load_balance", missing)
        # Under PREEMPT_RT, the thread that runs a softirq can be preempted within a phase.
        is_preemptible = "-rt-" in self.text("main/metadata")
        stacks: dict[tuple[int, int], list[Event]] = defaultdict(list)
        switched = set()
        for event in self.main.events:
            stack = stacks[event.cpu, event["tid"]]
            if event.name == "sched_switch":
                self.assertTrue(is_preemptible or not stack, event)
                switched.add(event.cpu)
            elif event.cpu not in switched:
                continue  # The recording may have begun inside a phase.
            elif event.name == "sched_balance_entry":
                callers = CALLERS[event.fields["phase"]]
                if is_preemptible and event.fields["phase"] in ("balance_fair", "pick_next_task_fair"):
                    callers = {None, *CALLERS}
                if stack or not callers & missing:
                    self.assertIn(stack[-1].fields["phase"] if stack else None, callers, event)
                self.assertIn(event["cpu"], range(CPUS))
                if event.fields["phase"] == "load_balance" and stack:
                    self.assertEqual(event["cpu"], stack[-1]["cpu"])
                stack.append(event)
            elif event.name == "sched_balance_exit" and (stack or not is_preemptible):
                self.assertEqual(stack.pop().fields["phase"], event.fields["phase"])
        seen = {event.fields["phase"] for event in self.main.named("sched_balance_entry")}
        self.assertEqual(seen, set(CALLERS) - missing)

    def test_balancer_state(self) -> None:
        self.assertEqual({event["overloaded"] for event in self.main.named("sched_overloaded")}, {0, 1})
        intervals = [event["interval_ms"] for event in self.main.named("sched_balance_interval")]
        self.assertTrue(0 < min(intervals) < max(intervals) < 10000)
        moved = sum(event["moved"] for event in self.main.named("sched_balance_exit", phase="load_balance"))
        self.assertIn(moved, range(len(self.main.named("sched_migrate_task")) + 1))

    def test_nr_running_follows_its_changes(self) -> None:
        for cpu in range(CPUS):
            samples = self.main.named("sched_update_nr_running", cpu=str(cpu))
            self.assertTrue(samples)
            for before, after in zip(samples, samples[1:]):
                self.assertEqual(before["nr_running"] + after["change"], after["nr_running"])

    def test_affinity(self) -> None:
        for name, cpus in (("half", "1"), ("burst", f"0-{CPUS - 1}")):
            pid = self.main.named("task_rename", newcomm=name)[0].fields["pid"]
            self.assertEqual(self.main.named("sched_task_affinity", pid=pid)[-1].fields["cpus"], cpus)

    def test_every_task_has_a_cgroup_and_a_process(self) -> None:
        found = {event["pid"] for event in self.main.named("sched_task_cgroup")}
        self.assertLessEqual({event["next_pid"] for event in self.main.named("sched_switch")}, found | {0})
        if self.viewer:
            self.assertEqual([row["cgroup"] for row in self.rows("tasks", "main", "--by", "cgroup")], ["/"])
            self.assertTrue(all(row.get("tgid") for row in self.rows("tasks", "main", "--by", "process")))

    def test_softirqs_are_raised(self) -> None:
        raised = {event["vec"] for event in self.main.named("softirq_raise")}
        self.assertLessEqual({1, 7}, raised & {event["vec"] for event in self.main.named("softirq_entry")})

    def test_viewer_does_not_miss_probes_that_never_fired(self) -> None:
        self.assertEqual(self.main.named("throttle_cfs_rq"), [])
        self.assertNotIn("Without probes", self.report("throttles", "main").stderr)

    def test_stacks_have_names(self) -> None:
        sleep = self.main.named("sched_switch", prev_comm="half", prev_state="S")[0]
        self.assertRegex(sleep.fields["callstack_kernel"], r"^__schedule\\n.*nanosleep")
        wakings = self.main.named("sched_waking", comm="half")
        self.assertTrue(any("hrtimer_wakeup" in event.fields["callstack_kernel"] for event in wakings))

    def test_ipis_are_named_or_said_to_be_missing(self) -> None:
        callsites = {event.fields["callsite"] for event in self.main.named("ipi_send_cpu")}
        self.assertEqual(not callsites, "ipi_send_cpu" in self.outcome("main", 0))
        for callsite in callsites:
            self.assertRegex(callsite, r"^[a-z_]")

    def test_clamps_are_recorded_or_said_to_be_missing(self) -> None:
        tasks = self.main.named("uclamp_util_se", comm="boosted", uclamp_avg="700", uclamp_min="700")
        queues = self.main.named("uclamp_util_cfs", cpu="0", uclamp_min="700", uclamp_max="1024")
        missing = "uclamp" in self.outcome("main", 0)
        self.assertEqual((not tasks, not queues), (missing, missing))
        self.assertEqual(self.main.named("uclamp_util_se", uclamp_max="0"), [])

    def test_interrupt_pelt_is_recorded_or_said_to_be_missing(self) -> None:
        samples = self.main.named("sched_pelt_irq")
        self.assertEqual(not samples, "pelt_irq_tp" in self.outcome("main", 0))
        if samples:
            self.assertEqual({sample["cpu"] for sample in samples}, set(range(CPUS)))
            self.assertIn(max(sample["util"] for sample in samples), range(1, 1025))

    def test_enabled_events_are_those_of_the_attached_hooks(self) -> None:
        self.assertLessEqual({event.name for event in self.main.events}, self.enabled_events("main"))
        for event, hook in (
            ("ipi_send_cpu", "ipi_send_cpu"),
            ("uclamp_util_se", "uclamp_se"),
            ("sched_pelt_irq", "pelt_irq_tp"),
        ):
            self.assertEqual(event not in self.enabled_events("main"), hook in self.outcome("main", 0), event)

    def test_viewer_does_not_miss_an_event_that_never_fired(self) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        # The guest has no frequency driver.
        self.assertEqual(self.main.named("cpu_frequency"), [])
        command = [str(self.viewer), "report", "freq", str(self.folder / "main")]
        self.assertIn("lists cpu_frequency among", subprocess.run(command, capture_output=True, text=True).stderr)

    def test_viewer_agrees_and_finds_no_fault(self) -> None:
        self.assert_viewer_counts_alike("main")
        self.assert_no_fault("main")
