#!/usr/bin/env python3
"""Records in a guest under each kernel, and judges the traces through babeltrace2 and ftrace."""

import argparse
import bisect
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Optional

HERE = Path(__file__).resolve().parent
GUEST_RUN = HERE.parent.parent / "build-aux" / "guest-run"
KERNELS = ["linux-image-amd64", "linux-image-6.12-amd64"]
CPUS = 3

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


@dataclass
class Event:
    seconds: float
    name: str
    cpu: int
    fields: dict[str, str]

    def __getitem__(self, field: str) -> int:
        return int(self.fields[field])


@dataclass
class Trace:
    events: list[Event]
    discarded: int

    def named(self, name: str, **fields: str) -> list[Event]:
        return [event for event in self.events if event.name == name and fields.items() <= event.fields.items()]


def read_trace(folder: Path) -> Trace:
    printed = subprocess.run(
        ["babeltrace2", "--clock-seconds", "--no-delta", folder], capture_output=True, text=True, check=True
    )
    events = []
    for time, name, cpu, rest in re.findall(r"^\[(\S+)\] \S+ (\w+): { cpu_id = (\d+) }(.*)", printed.stdout, re.M):
        fields = {key: value.strip('"') for key, value in re.findall(r'(\w+) = ("[^"]*"|-?\d+)', rest)}
        events.append(Event(float(time), name, int(cpu), fields))
    return Trace(events, sum(map(int, re.findall(r"discarded (\d+) event", printed.stderr))))


def read_ftrace_switches(text: str, cpu: int) -> list[Event]:
    return [
        Event(float(time), "sched_switch", cpu, dict(re.findall(r"(\w+)=(.*?)(?= ==>| \w+=|$)", rest)))
        for time, rest in re.findall(rf"\[{cpu:03}\] \S+ +([\d.]+): sched_switch: (.*)", text)
    ]


def time_average(samples: list[Event], field: str) -> float:
    area = sum((b.seconds - a.seconds) * (a[field] + b[field]) / 2 for a, b in zip(samples, samples[1:]))
    return area / (samples[-1].seconds - samples[0].seconds)


class Recordings(unittest.TestCase):
    """What scenarios.sh has left in `folder`."""

    folder: ClassVar[Path]
    viewer: ClassVar[Optional[Path]]
    main: ClassVar[Trace]

    @classmethod
    def setUpClass(cls) -> None:
        cls.main = read_trace(cls.folder / "main")

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()

    def outcome(self, scenario: str, status: int) -> str:
        """Asserts the exit status and returns stderr."""
        messages = self.text(f"{scenario}.err")
        self.assertEqual(int(self.text(f"{scenario}.status")), status, messages)
        return messages

    def count_in(self, messages: str, label: str) -> int:
        return int(re.findall(rf"{label}.*?: ([\d,]+)", messages)[0].replace(",", ""))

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
        stacks: dict[int, list[Event]] = defaultdict(list)
        switched = set()
        for event in self.main.events:
            stack = stacks[event.cpu]
            if event.name == "sched_switch":
                self.assertEqual(stack, [])
                switched.add(event.cpu)
            elif event.cpu not in switched:
                continue  # The recording may have begun inside a phase.
            elif event.name == "sched_balance_entry":
                callers = CALLERS[event.fields["phase"]]
                if stack or not callers & missing:
                    self.assertIn(stack[-1].fields["phase"] if stack else None, callers, event)
                self.assertIn(event["cpu"], range(CPUS))
                if event.fields["phase"] == "load_balance" and stack:
                    self.assertEqual(event["cpu"], stack[-1]["cpu"])
                stack.append(event)
            elif event.name == "sched_balance_exit":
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
        self.assertEqual(self.main.named("sched_task_affinity", comm="half")[-1].fields["cpus"], "1")
        self.assertEqual(self.main.named("sched_task_affinity", comm="burst")[-1].fields["cpus"], f"0-{CPUS - 1}")

    def test_every_task_has_a_cgroup_and_a_process(self) -> None:
        found = {event["pid"] for event in self.main.named("sched_task_cgroup")}
        self.assertLessEqual({event["next_pid"] for event in self.main.named("sched_switch")}, found | {0})
        if self.viewer:
            self.assertEqual([row["cgroup"] for row in self.rows("tasks", "main", "--by", "cgroup")], ["/"])
            self.assertTrue(all(row.get("tgid") for row in self.rows("tasks", "main", "--by", "process")))

    def test_running_task_is_found_without_a_switch(self) -> None:
        followers = set()
        # The recorder itself runs at the start. It may be preempted just then, but not in every scenario.
        for scenario in ("timed", "sudo", "quota"):
            trace = read_trace(self.folder / scenario)
            found = trace.named("sched_task_cgroup", comm="recorder")[0]
            later = [event.name for event in trace.events if event.cpu == found.cpu and event.seconds > found.seconds]
            followers.add(next(name for name in later if not name.startswith(("sched_task_", "sched_cgroup_"))))
        self.assertNotEqual(followers, {"sched_switch"})

    def test_softirqs_are_raised(self) -> None:
        raised = {event["vec"] for event in self.main.named("softirq_raise")}
        self.assertLessEqual({1, 7}, raised & {event["vec"] for event in self.main.named("softirq_entry")})

    def report(self, name: str, scenario: str, *options: str) -> "subprocess.CompletedProcess[str]":
        if not self.viewer:
            self.skipTest("built without the viewer")
        command = [str(self.viewer), "report", name, str(self.folder / scenario), "--json", *options]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def rows(self, name: str, scenario: str, *options: str) -> list[dict[str, Any]]:
        return list(json.loads(self.report(name, scenario, "--limit", "10000", *options).stdout)["rows"])

    def test_throttles_on_busy_cpus_agree_with_the_kernel(self) -> None:
        for scenario, counter, unit_ns in (("quota", "throttled_usec", 1000), ("quota-v1", "throttled_time", 1)):
            self.assertNotIn("throttle_cfs_rq", self.outcome(scenario, 0))
            rows = [row for row in self.rows("throttles", scenario) if row["kind"] == "quota"]
            self.assertEqual(
                {(row["comm"], row["cpu"], row["source"], row["cgroup"]) for row in rows},
                {("early", 1, "recorded", "/box"), ("moved", 2, "recorded", "/box")},
            )
            ours = sum(row["duration_ns"] for row in rows)
            theirs = self.count_in(self.text(f"{scenario}.out").replace(" ", ": "), counter) * unit_ns
            print(f"{ours / 1e6:.1f}/{theirs / 1e6:.1f} ms", end=" ", file=sys.stderr)
            self.assertAlmostEqual(ours / theirs, 1, delta=0.05)

    def test_cgroup_filter_finds_old_and_moved_tasks(self) -> None:
        for scenario in ("quota", "quota-v1"):
            moves = read_trace(self.folder / scenario).named("sched_cgroup_move")
            self.assertEqual([move["threadgroup"] for move in moves], [1])
            rows = self.rows("tasks", scenario, "--cgroup", "/box")
            self.assertEqual({row["comm"]: row["cgroup"] for row in rows}, {"early": "/box/old", "moved": "/box/new"})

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

    def enabled_events(self, scenario: str) -> set[str]:
        return set(re.findall(r'enabled_events = "(.*)";', self.text(f"{scenario}/metadata"))[0].split("|"))

    def test_enabled_events_are_those_of_the_attached_hooks(self) -> None:
        for scenario in ("main", "interrupted", "timed", "capable"):
            fired = {event.name for event in read_trace(self.folder / scenario).events}
            self.assertLessEqual(fired, self.enabled_events(scenario), scenario)
        for event, hook in (
            ("ipi_send_cpu", "ipi_send_cpu"),
            ("uclamp_util_se", "uclamp_se"),
            ("sched_pelt_irq", "pelt_irq_tp"),
        ):
            self.assertEqual(event not in self.enabled_events("main"), hook in self.outcome("main", 0), event)
        self.assertFalse({"sched_pelt_cfs", "sched_balance_entry", "cpu_frequency"} & self.enabled_events("timed"))

    def test_viewer_does_not_miss_an_event_that_never_fired(self) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        # The guest has no frequency driver.
        self.assertEqual(self.main.named("cpu_frequency"), [])
        for scenario, message in (("main", "lists cpu_frequency among"), ("timed", "The trace lacks")):
            command = [str(self.viewer), "report", "freq", str(self.folder / scenario)]
            self.assertIn(message, subprocess.run(command, capture_output=True, text=True).stderr)

    def test_cpu_is_recorded_again_after_hotplug(self) -> None:
        trace = read_trace(self.folder / "hotplug")
        self.assertTrue(trace.named("cpuhp_enter", cpu="2"))
        self.assertEqual(trace.named("sched_switch", prev_comm="returned")[-1].cpu, 2)

    def test_viewer_agrees_and_finds_no_fault(self) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        for scenario in ("main", "interrupted", "lossy"):
            trace = read_trace(self.folder / scenario)
            info = json.loads(subprocess.check_output([self.viewer, "info", self.folder / scenario, "--json"]))
            self.assertEqual((info["events"], info["lost_events"]), (len(trace.events), trace.discarded))
            self.assertEqual(info["cpus"], CPUS)
        for scenario in ("main", "interrupted"):
            check = subprocess.run([self.viewer, "check", self.folder / scenario], capture_output=True, text=True)
            self.assertEqual(check.returncode, 0, check.stdout + check.stderr)

    def test_interrupt_leaves_a_whole_narrowed_trace(self) -> None:
        trace = read_trace(self.folder / "interrupted")
        self.assertEqual(len(trace.events), self.count_in(self.outcome("interrupted", 0), "Events written"))
        self.assertEqual({event.fields["comm"] for event in trace.named("sched_pelt_se")}, {"kept"})
        self.assertTrue(trace.named("sched_switch", next_comm="dropped"))
        self.assertFalse(trace.named("sched_pelt_cfs") + trace.named("sched_balance_entry"))

    def test_losses_are_counted(self) -> None:
        lost = self.count_in(self.outcome("lossy", 0), "Events lost")
        self.assertGreater(lost, 0)
        self.assertEqual(read_trace(self.folder / "lossy").discarded, lost)

    def test_duration_ends_a_command(self) -> None:
        self.outcome("timed", 0)
        self.assertTrue(read_trace(self.folder / "timed").named("sched_process_exec"))

    def test_sudo_user_runs_the_command_and_owns_the_trace(self) -> None:
        self.assertIn("code 7", self.outcome("sudo", 0))
        self.assertEqual(self.text("sudo.out").split(), ["65534", "65534"])
        self.assertEqual(set(self.text("sudo.owners").split()), {"65534:65534"})

    def test_refusals_leave_nothing(self) -> None:
        for scenario, cause in (("no-command", "/no/such/program"), ("unprivileged", "CAP_BPF")):
            self.assertIn(cause, self.outcome(scenario, 1))
            self.assertFalse((self.folder / scenario).exists())

    def test_nothing_is_overwritten(self) -> None:
        self.assertIn("already exists", self.outcome("taken", 1))
        self.assertEqual(self.text("taken/metadata"), "kept\n")

    def test_capabilities_suffice(self) -> None:
        self.outcome("capable", 0)
        self.assertTrue(read_trace(self.folder / "capable").named("sched_pelt_cfs"))

    def test_full_disk_leaves_what_fitted(self) -> None:
        self.assertIn("No space left", self.outcome("full", 1))
        self.assertGreater(len(read_trace(self.folder / "full").events), 1000)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recorder", type=Path)
    parser.add_argument("workload", type=Path)
    parser.add_argument("viewer", type=Path, nargs="?")
    parser.add_argument("--kernel", action="append", help="a kernel meta-package, instead of Debian 12's two")
    parser.add_argument("--results", type=Path, default=Path.cwd(), help="where a failed run's files are kept")
    arguments = parser.parse_args()
    Recordings.viewer = arguments.viewer and arguments.viewer.resolve()
    for kernel in arguments.kernel or KERNELS:
        print(f"Recording under {kernel}", file=sys.stderr)
        Recordings.folder = Path(tempfile.mkdtemp(prefix=f"{kernel}.", dir=arguments.results))
        guest = [GUEST_RUN, "-k", kernel, "-c", str(CPUS), "-t", "900", Recordings.folder, "bash"]
        scenarios = [HERE / "scenarios.sh", arguments.recorder.resolve(), arguments.workload.resolve()]
        tests = unittest.defaultTestLoader.loadTestsFromTestCase(Recordings)
        if subprocess.call(guest + scenarios) or not unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful():
            print(f"The guest's files are in {Recordings.folder}", file=sys.stderr)
            return 1
        shutil.rmtree(Recordings.folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
