"""The recorder's options, its ways to end, and its refusals."""

import subprocess

from .recordings import Recordings, read_trace


class Usage(Recordings):
    def test_running_task_is_found_without_a_switch(self) -> None:
        followers = set()
        # The recorder itself runs at the start. It may be preempted just then, but not in every scenario.
        for scenario in ("timed", "sudo", "hotplug"):
            trace = read_trace(self.folder / scenario)
            found = trace.named("sched_task_cgroup", comm="timeslice-recor")[0]
            later = [event.name for event in trace.events if event.cpu == found.cpu and event.seconds > found.seconds]
            followers.add(next(name for name in later if not name.startswith(("sched_task_", "sched_cgroup_"))))
        self.assertNotEqual(followers, {"sched_switch"})

    def test_cpu_is_recorded_again_after_hotplug(self) -> None:
        trace = read_trace(self.folder / "hotplug")
        self.assertTrue(trace.named("cpuhp_enter", cpu="2"))
        self.assertEqual(trace.named("sched_switch", prev_comm="returned")[-1].cpu, 2)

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

    def test_enabled_events_are_those_of_the_attached_hooks(self) -> None:
        for scenario in ("interrupted", "timed", "capable"):
            fired = {event.name for event in read_trace(self.folder / scenario).events}
            self.assertLessEqual(fired, self.enabled_events(scenario), scenario)
        self.assertFalse({"sched_pelt_cfs", "sched_balance_entry", "cpu_frequency"} & self.enabled_events("timed"))

    def test_viewer_misses_an_event_that_was_left_out(self) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        command = [str(self.viewer), "report", "freq", str(self.folder / "timed")]
        self.assertIn("The trace lacks", subprocess.run(command, capture_output=True, text=True).stderr)

    def test_viewer_agrees_and_finds_no_fault(self) -> None:
        self.assert_viewer_counts_alike("interrupted")
        self.assert_viewer_counts_alike("lossy")
        self.assert_no_fault("interrupted")
