"""Writes to trace_marker."""

import re

from .recordings import Guest, Recordings, read_trace


class Markers(Recordings):
    guest = Guest(cpus=4, counts_instructions=True)

    def test_markers_equal_those_of_ftrace(self) -> None:
        self.assertNotIn("vfs_write", self.outcome("markers", 0))
        ours = [event.fields["buf"] for event in read_trace(self.folder / "markers").named("tracing_mark_write")]
        self.assertEqual(len(ours), 5)
        self.assertEqual(ours, re.findall(r"tracing_mark_write: (.*)", self.text("markers.ftrace")))

    def test_markers_make_a_slice(self) -> None:
        self.assertEqual([(row["name"], row["comm"]) for row in self.rows("slices", "markers")], [("outer", "bash")])
