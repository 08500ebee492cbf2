"""What the tests of all domains share."""

import json
import re
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Optional


@dataclass(frozen=True)
class Guest:
    """Domains that ask for equal guests share a boot."""

    cpus: int = 3
    counts_instructions: bool = False  # for its time, which the host's load then cannot stretch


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

    def skipped(self, name: str) -> int:
        """How many of these events the kernel has kept from the recorder."""
        return sum(event["count"] for event in self.named("hook_skipped", event=name))


def read_trace(folder: Path) -> Trace:
    printed = subprocess.run(
        ["babeltrace2", "--clock-seconds", "--no-delta", folder], capture_output=True, text=True, check=True
    )
    events = []
    for time, name, cpu, rest in re.findall(r"^\[(\S+)\] \S+ (\w+): { cpu_id = (\d+) }(.*)", printed.stdout, re.M):
        fields = {key: value.strip('"') for key, value in re.findall(r'(\w+) = ("[^"]*"|-?\d+)', rest)}
        events.append(Event(float(time), name, int(cpu), fields))
    return Trace(events, sum(map(int, re.findall(r"discarded (\d+) event", printed.stderr))))


class Recordings(unittest.TestCase):
    """What a domain's script has left in `folder`."""

    guest: ClassVar[Guest] = Guest()
    programs: ClassVar[tuple[str, ...]] = ()  # in the build folder, that its script needs in /run/bin
    folder: ClassVar[Path]
    viewer: ClassVar[Optional[Path]]

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()

    def outcome(self, scenario: str, status: int) -> str:
        """Asserts the exit status and returns stderr."""
        messages = self.text(f"{scenario}.err")
        self.assertEqual(int(self.text(f"{scenario}.status")), status, messages)
        return messages

    def count_in(self, messages: str, label: str) -> int:
        return int(re.findall(rf"{label}.*?: ([\d,]+)", messages)[0].replace(",", ""))

    def report(self, name: str, scenario: str, *options: str) -> "subprocess.CompletedProcess[str]":
        if not self.viewer:
            self.skipTest("built without the viewer")
        command = [str(self.viewer), "report", name, str(self.folder / scenario), "--json", *options]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def rows(self, name: str, scenario: str, *options: str) -> list[dict[str, Any]]:
        return list(json.loads(self.report(name, scenario, "--limit", "10000", *options).stdout)["rows"])

    def enabled_events(self, scenario: str) -> set[str]:
        return set(re.findall(r'enabled_events = "(.*)";', self.text(f"{scenario}/metadata"))[0].split("|"))

    def assert_viewer_counts_alike(self, scenario: str) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        trace = read_trace(self.folder / scenario)
        info = json.loads(subprocess.check_output([self.viewer, "info", self.folder / scenario, "--json"]))
        lost = trace.discarded + sum(event["count"] for event in trace.named("hook_skipped"))
        self.assertEqual((info["events"], info["lost_events"]), (len(trace.events), lost))
        self.assertEqual(info["cpus"], self.guest.cpus)

    def assert_no_fault(self, scenario: str) -> None:
        if not self.viewer:
            self.skipTest("built without the viewer")
        check = subprocess.run([self.viewer, "check", self.folder / scenario], capture_output=True, text=True)
        self.assertEqual(check.returncode, 0, check.stdout + check.stderr)
