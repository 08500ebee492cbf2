"""Recording through the real ssh, sshd, sudo, doas and pkexec."""

from .recordings import Recordings, read_trace


class Remote(Recordings):
    programs = ("tests/record/login-tools.tar",)

    def assert_whole(self, scenario: str) -> str:
        messages = self.outcome(scenario, 0)
        self.assertEqual(len(read_trace(self.folder / scenario).events), self.count_in(messages, "Events written"))
        self.assert_no_fault(scenario)
        return messages

    def test_root_login_records_past_a_login_script(self) -> None:
        self.assert_whole("root")
        executed = read_trace(self.folder / "root").named("sched_process_exec")
        self.assertIn("/usr/bin/printf", [event.fields["filename"] for event in executed])

    def test_command_is_no_shell_text(self) -> None:
        self.assertIn("<$(id)><; echo><it's><><-o>", self.outcome("root", 0))

    def test_interrupt_fetches_a_flight_recording(self) -> None:
        self.assert_whole("flight")

    def test_command_runs_as_the_user_behind_sudo(self) -> None:
        self.assertIn("I am 1501 1501 2000 in /run/home/sudoer from /run/home/sudoer\n", self.outcome("flight", 0))

    def test_command_runs_as_the_user_behind_doas(self) -> None:
        self.assertIn("I am 1502 1502 2000 in /run/home/doer from /run/home/doer\n", self.outcome("dropped", 1))
        self.assert_whole("doas")
        self.assertEqual(self.text("doas.out"), "I am 1502 1502 2000 in /run/results/remote from /run/home/doer\n")
        self.assertEqual(set(self.text("doas.owners").split()), {"1502:1502"})

    def test_command_runs_as_the_user_behind_pkexec(self) -> None:
        self.assertIn("I am 1503 1503 2000 in /run/home/desktop from /run/home/desktop\n", self.assert_whole("pkexec"))

    def test_death_of_sshd_stops_everything_and_leaves_a_trace(self) -> None:
        self.assertIn("was lost. What had arrived is kept in “dropped”", self.outcome("dropped", 1))
        self.assertEqual(self.text("dropped.survivors"), "")
        self.assertTrue(read_trace(self.folder / "dropped").named("sched_switch"))
        self.assert_no_fault("dropped")

    def test_refusals_name_their_remedy_and_leave_nothing(self) -> None:
        for scenario, status, words in (
            ("no-rights", 1, "NOPASSWD"),
            ("missing", 1, "-Dviewer=false"),
            ("greedy", 1, "half of the machine’s memory"),
            ("not-granted", 1, "No authentication agent"),
            ("named-folder", 2, "writes to no folder"),
        ):
            self.assertIn(words, self.outcome(scenario, status))
            self.assertFalse((self.folder / scenario).exists())
