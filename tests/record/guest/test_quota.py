"""Cgroups and their quotas."""

import sys

from .recordings import Guest, Recordings, read_trace


class Quota(Recordings):
    """Every CPU is busy under cgroup v2, and none under v1."""

    guest = Guest(cpus=4, counts_instructions=True)

    def test_throttles_agree_with_the_kernel(self) -> None:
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
