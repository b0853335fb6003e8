"""The extension reads the table that the build has printed, in the current folder."""

from pathlib import Path
from unittest import TestCase

from cldbg_gdb.core import runtime


class Table(TestCase):
    def setUp(self):
        runtime.load(Path("cldbg-runtimes.txt"))

    def test_only_newer_pocl_always_optimises(self):
        names = ["pocl 3.1", "pocl 5.0", "pocl 10.0", "intel 2026.1", "unknown ", ""]
        self.assertEqual(list(filter(runtime.always_optimises, names)), ["pocl 5.0", "pocl 10.0"])

    def test_a_caveat_depends_on_the_version(self):
        self.assertIn("as an array", runtime.caveat("pocl 3.1"))
        self.assertIn("PoCL 7.1 loses variables", runtime.caveat("pocl 7.1"))
        self.assertIn("have not been checked", runtime.caveat("unknown 1.0"))
