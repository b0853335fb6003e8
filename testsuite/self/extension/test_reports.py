"""The command line's words for the core's data."""

from unittest import TestCase

import gdb
from cldbg_gdb.cli.commands import group_table
from cldbg_gdb.cli.reports import causes_of_miss
from cldbg_gdb.cli.views import Selection
from cldbg_gdb.core.breakpoints import AwaitedPlace
from cldbg_gdb.core.control import Control, Progress
from cldbg_gdb.core.group import Member
from cldbg_gdb.core.locations import Location
from cldbg_gdb.core.process import Process
from cldbg_gdb.core.variables import Reading, Unavailable
from cldbg_gdb.core.work_items import WorkItem
from sample import description, programs_of

SITE = programs_of(description(0)).sites[2]


def explain(progress, chosen=None, conditions=None, places=()):
    control = Control(Process())
    control.progress, control.chosen = progress, chosen
    control.breakpoints = {SITE: conditions} if conditions else {}
    return list(causes_of_miss(control, [AwaitedPlace(it, "") for it in places]))


class Misses(TestCase):
    def test_a_work_item_that_did_not_run(self):
        causes = explain(Progress.OTHERS_RAN, (3, 1, 0), {1: ""})
        self.assertEqual(causes, ["work-item 3,1 did not run."])

    def test_a_work_item_that_went_another_way(self):
        causes = explain(Progress.CHOSEN_RAN, (0, 0, 0), {1: "n > 1", 2: "n > 1"})
        self.assertEqual(causes, ["work-item 0 never reached blur.cl:9 with n > 1."])

    def test_places_of_no_kernel(self):
        self.assertEqual(
            explain(Progress.OTHERS_RAN, places=[Location(line=7), Location(function="blur")]),
            [
                "no kernel that was built has line 7.",
                "no kernel that was built has a function blur.",
            ],
        )


class Values(TestCase):
    def test_neighbours_in_a_group_share_a_line(self):
        items = [WorkItem((at, 0, 0), (at, 0, 0), (0,) * 3, (), (), 1, at) for at in range(5)]
        members = [Member(it, 9, gdb.Value(7)) for it in items[:3]]
        members += [Member(items[3], 9, Unavailable("n", "gone"))]
        members += [Member(items[4], None, None)]
        self.assertEqual(
            group_table(members, items[2]),
            [
                "  0 to 1   line 9    7",
                "* 2        line 9    7",
                "  3        line 9    <gone>",
                "  4        <not started>",
            ],
        )

    def test_variables_are_selected_by_name_and_type(self):
        reading = Reading("total", gdb.parse_and_eval("(short) 1"))
        for argument, expected in {
            "": 1,
            "^t": 1,
            "^x": 0,
            "-q -t short al": 1,
            "-t int": 0,
        }.items():
            self.assertEqual(Selection(argument).includes(reading), expected, argument)
