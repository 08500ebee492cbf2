"""The flight recorder: --last and the triggers."""

from .recordings import Guest, Recordings, read_trace

MS = 1_000_000


class Flight(Recordings):
    guest = Guest(cpus=4, counts_instructions=True)

    def first_finding(self, scenario: str) -> str:
        return str(next(row["text"] for row in self.rows("overview", scenario) if row["kind"] == "finding"))

    def assert_whole(self, scenario: str, shortest_s: float, longest_s: float) -> None:
        trace = read_trace(self.folder / scenario)
        seconds = trace.events[-1].seconds - trace.events[0].seconds
        self.assertTrue(shortest_s <= seconds <= longest_s, seconds)
        self.assertEqual(trace.discarded, 0)
        self.assert_no_fault(scenario)

    def test_a_late_stall_ends_the_recording(self) -> None:
        self.assertIn("The trigger has fired", self.outcome("stall", 0))
        self.assert_whole("stall", 2.1, 2.6)
        self.assertRegex(self.first_finding("stall"), r"^The recording stopped.* victim waited \d+ ms.* hog")

    def test_the_kernel_and_the_viewer_agree_on_the_wait(self) -> None:
        (trigger,) = read_trace(self.folder / "stall").named("stop_on_wait")
        wait = self.rows("waits", "stall", "--comm", "victim")[0]
        self.assertAlmostEqual(trigger["end_ns"] - trigger["begin_ns"], wait["wait_ns"], delta=MS)
        self.assertAlmostEqual(wait["wait_ns"], 195 * MS, delta=15 * MS)

    def test_memory_does_not_grow(self) -> None:
        kib = [int(line) for line in self.text("stall.kib").split()]
        print(f"KiB each second: {kib}")
        # Keeping everything would take about 1 MiB more each second.
        self.assertLess(max(kib[6:]) - max(kib[2:6]), 1024)

    def test_values_are_whole_at_the_start(self) -> None:
        events = read_trace(self.folder / "stall").events
        first = [event for event in events if event.seconds == events[0].seconds]
        of_victim = {event.name: event for event in first if event.fields.get("comm") == "victim"}
        self.assertEqual(of_victim["sched_task_affinity"].fields["cpus"], "1")
        self.assertEqual([event.fields["comm"] for event in first if event.name == "sched_pelt_se"].count("vicar"), 1)
        self.assertEqual({event["cpu"] for event in first if event.name == "sched_pelt_cfs"}, {0, 1, 2, 3})
        self.assertEqual([row["comm"] for row in self.rows("tasks", "stall", "--cgroup", "/flight")], ["victim"])
        self.assertNotIn("early-hog", [row["comm"] for row in self.rows("tasks", "stall")])

    def test_a_wait_that_never_ends(self) -> None:
        self.outcome("starved", 0)
        self.assert_whole("starved", 1.19, 1.5)
        self.assertRegex(self.first_finding("starved"), r"^The recording stopped.* victim waited at least .* hog")

    def test_a_hog_that_never_switches_has_its_cpu(self) -> None:
        (owner,) = read_trace(self.folder / "starved").named("sched_cpu_owner", comm="hog")
        self.assertEqual(owner.cpu, 1)
        wait = self.rows("waits", "starved", "--comm", "victim")[0]
        self.assertEqual((wait["cause"], wait["culprit_comm"]), ("task", "hog"))
        self.assertIn("hog was running (real-time 80)", self.first_finding("starved"))
        (hog,) = self.rows("tasks", "starved", "--comm", "hog")
        self.assertGreater(hog["run_ns"] + hog["open_run_ns"], 1100 * MS)

    def test_a_marker_ends_the_recording(self) -> None:
        self.outcome("marker", 0)
        self.assert_whole("marker", 1.09, 1.4)
        self.assertRegex(self.first_finding("marker"), r"^The recording stopped.*“deadline missed”.* hog")

    def test_ctrl_c_keeps_the_last_seconds(self) -> None:
        self.outcome("interrupted", 0)
        self.assert_whole("interrupted", 1.98, 2.01)
        self.assertRegex(self.first_finding("interrupted"), r"^victim waited .* hog")
