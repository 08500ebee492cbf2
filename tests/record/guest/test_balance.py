"""The outcomes of load_balance, against the kernel's own counts."""

import re
import sys
from collections import Counter
from typing import Any, ClassVar

from .recordings import Guest, Recordings, Trace, read_trace

Row = dict[str, Any]
Amounts = list[tuple[float, int]]  # each with its time in ns

# A domain's line of /proc/schedstat has these for each of three kinds of idleness, up to its version 16.
SCHEDSTAT_FIELDS = ("count", "balanced", "failed", "imbalance", "gained", "hot_gained", "nobusyq", "nobusyg")


class Balance(Recordings):
    guest = Guest(cpus=4, counts_instructions=True)
    trace: ClassVar[Trace]
    known_passes: ClassVar[list[Row]]

    @classmethod
    def setUpClass(cls) -> None:
        cls.trace = read_trace(cls.folder / "balance")
        cls.known_passes = []

    def marked_ns(self, text: str) -> float:
        return self.trace.named("tracing_mark_write", buf=text)[0].seconds * 1e9

    def passes(self) -> list[Row]:
        if not self.known_passes:
            self.known_passes.extend(self.rows("passes", "balance", "--phase", "load_balance", "--limit", "100000"))
        return self.known_passes

    def passes_during(self, run: str) -> list[Row]:
        begin, end = self.marked_ns(f"after {run}-start"), self.marked_ns(f"before {run}-end")
        return [row for row in self.passes() if begin < row["ts_ns"] < end]

    def unseen_passes(self) -> int:
        """At most: a softirq may balance two levels of every CPU."""
        return self.trace.skipped("sched_balance_entry") * 2 * self.guest.cpus

    def read_schedstat(self, name: str) -> "Counter[str]":
        sums: Counter[str] = Counter()
        self.assertRegex(self.text(f"{name}.schedstat"), r"^version 1[56]\n")
        for line in re.findall(r"^domain\d+ \S+ (.*)", self.text(f"{name}.schedstat"), re.M):
            for field, value in zip(SCHEDSTAT_FIELDS * 3, line.split()):
                sums[field] += int(value)
        return sums

    def assert_agrees(self, run: str, field: str, least: Amounts, most: Amounts) -> None:
        kernel = (self.read_schedstat(f"{run}-end") - self.read_schedstat(f"{run}-start"))[field]
        bounds = []
        for first, last, amounts in (("after", "before", least), ("before", "after", most)):
            begin, end = self.marked_ns(f"{first} {run}-start"), self.marked_ns(f"{last} {run}-end")
            bounds.append(sum(amount for time, amount in amounts if begin < time < end))
        print(f"{field} {bounds[0]}≤{kernel}≤{bounds[1]}", end=" ", file=sys.stderr)
        # Each CPU may be within a pass at either end.
        leeway = self.guest.cpus + self.unseen_passes()
        self.assertIn(kernel, range(bounds[0] - leeway, bounds[1] + leeway + 1), (run, field))

    def test_counts_agree_with_schedstat(self) -> None:
        self.assertNotRegex(self.outcome("balance", 0), "can_migrate_task|find_busiest_group")
        counts = {
            "count": [(row["ts_ns"], 1) for row in self.passes()],
            "gained": [(row["ts_ns"], row["moved"]) for row in self.passes()],
            "nobusyg": [(event.seconds * 1e9, 1) for event in self.trace.named("sched_balance_group", found="0")],
        }
        for run in ("pinned", "free"):
            for field, amounts in counts.items():
                self.assert_agrees(run, field, amounts, amounts)

    def test_outcomes_agree_with_schedstat(self) -> None:
        # The kernel counts a pass that met only pinned tasks as balanced, unless it went on to a third CPU.
        lowest = min(row["level"] for row in self.passes())
        balanced, failed, either = [], [], []
        for row in self.passes():
            all_pinned = row["outcome"] == "affinity" and not row["refused_running"] and row["level"] == lowest
            if all_pinned or row["outcome"] in ("not-its-turn", "balanced"):
                balanced.append((row["ts_ns"], 1))
            elif row["outcome"] in ("no-candidate", "refused", "affinity"):
                either.append((row["ts_ns"], 1))
            elif row["outcome"] != "moved":
                failed.append((row["ts_ns"], 1))
        for run in ("pinned", "free"):
            self.assert_agrees(run, "balanced", balanced, balanced + either)
            self.assert_agrees(run, "failed", failed, failed + either)

    def test_pinned_tasks_are_refused_for_affinity(self) -> None:
        passes = self.passes_during("pinned")
        outcomes = Counter(row["outcome"] for row in passes)
        print(dict(outcomes), end=" ", file=sys.stderr)
        self.assertEqual({row["source"] for row in passes}, {"recorded"})
        self.assertGreater(outcomes["not-its-turn"], 0)
        # CPU 0 shares a domain of its own with CPU 1.
        lowest = min(row["level"] for row in passes)
        beside = [row for row in passes if (row["balanced_cpu"], row["level"]) == (0, lowest)]
        refused = [row for row in beside if row["outcome"] == "affinity"]
        self.assertGreater(len(refused), max(1, 0.7 * len(beside)))
        self.assertIn("pinned and 2 more may not run here", {row["summary"] for row in refused})

    def test_refusals_agree_with_each_tasks_counts(self) -> None:
        for run in ("pinned", "free"):
            totals: Counter[str] = Counter()
            read_ns = self.marked_ns(f"killing {run}")
            tasks = re.findall(r"^\S+ \((\d+), #threads(.*?)clock-delta", self.text(f"{run}.sched"), re.M | re.S)
            for tid, counts in tasks:
                events = self.trace.named("sched_balance_task", pid=tid)
                ours = Counter(event.fields["verdict"] for event in events if event.seconds * 1e9 < read_ns)
                for verdict, counter in (("affinity", "affine"), ("running", "running"), ("cache-hot", "hot")):
                    theirs = int(re.findall(rf"nr_failed_migrations_{counter} +: +(\d+)", counts)[0])
                    self.assertIn(theirs - ours[verdict], range(self.unseen_passes() + 1), (run, tid, verdict, ours))
                totals += ours
            print(dict(totals), end=" ", file=sys.stderr)
            self.assertTrue(({"affinity"} if run == "pinned" else {"running", "cache-hot"}) & set(totals))

    def test_passes_hold_the_refusals(self) -> None:
        # A migration thread asks too, outside any pass.
        balancing: dict[tuple[int, int], bool] = {}
        verdicts: Counter[str] = Counter()
        for event in self.trace.events:
            if event.fields.get("phase") == "load_balance":
                balancing[event.cpu, event["tid"]] = event.name == "sched_balance_entry"
            elif event.name == "sched_balance_task" and balancing.get((event.cpu, event["tid"])):
                verdicts[event.fields["verdict"]] += 1
        for verdict in ("affinity", "running", "cache-hot"):
            listed = sum(row[f"refused_{verdict.replace('-', '_')}"] for row in self.passes())
            # The recording may end within a pass.
            self.assertIn(verdicts[verdict] - listed, range(5), verdict)
