"""The phases of a step and the progress of a run, with no program: the test plays the markers."""

from unittest import TestCase, mock

from cldbg_gdb.core.control import Control, Phase, Step, interruptions_of
from cldbg_gdb.core.events import Progress
from cldbg_gdb.core.state import Event
from cldbg_gdb.core.variables import Variables


class Steps(TestCase):
    def setUp(self):
        self.control = Control(Variables(), self.fail)
        self.step = self.control._step = Step((1, 0, 0), None, set(), Event.YIELD)

    def test_markers_take_over_when_the_work_item_may_lose_its_turn(self):
        self.assertTrue(self.control.on_event(Event.YIELD))
        self.assertTrue(self.control.is_cancelling_step())
        with mock.patch("gdb.execute", self.control.before):  # As gdb's hook would.
            self.control.carry_on()
        self.assertIs(self.step.phase, Phase.BY_MARKERS)
        self.assertFalse(self.control.on_event(Event.LEAVE))

    def test_getting_its_turn_does_not_stop_it(self):
        self.assertFalse(self.control.on_event(Event.ENTER))
        self.assertIs(self.step.phase, Phase.BY_GDB)

    def test_the_users_own_continue_ends_the_step(self):
        self.control.before("continue")
        self.assertFalse(self.control.on_event(Event.YIELD))

    def test_only_markers_step_in_optimised_code(self):
        self.assertFalse(interruptions_of("next", False) & (Event.CALL | Event.OTHER))
        self.assertTrue(interruptions_of("step", False) & Event.CALL)
        self.assertTrue(interruptions_of("next", True) & Event.OTHER)


class Runs(TestCase):
    def test_progress_goes_back_only_for_another_work_item(self):
        control = Control(Variables(), self.fail)
        control.reach(Progress.STOPPED)
        control.on_event(Event.FINISH)
        self.assertIs(control.progress, Progress.STOPPED)
        control.choose((2, 0, 0))
        self.assertIs(control.progress, Progress.OTHERS_RAN)
        control.on_event(Event.FINISH)
        self.assertIs(control.progress, Progress.CHOSEN_RAN)
