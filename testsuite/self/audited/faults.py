"""Makes a real gdb give false answers about planted.cl."""

import os
import re

import gdb

FALSE_VALUES = {
    "shown_off_by_one": lambda value: int(value) + 1,
    "shown_late": lambda value: 100,
    "shown_of_neighbour": lambda value: 70 + (int(value) - 60) % 40,
    "shown_for_group": lambda value: "{{{0, 1, 2, 3}}}",
    "shown_as_lost": lambda value: "<optimized out>",
    "shown_swapped": lambda value: f"{{{value[1]}, {value[0]}}}",
}


class FalsePrinter:
    def __init__(self, text):
        self.text = str(text)

    def to_string(self):
        return self.text


def find_printer(value):
    falsify = FALSE_VALUES.get(value.type.name)
    return FalsePrinter(falsify(value)) if falsify else None


class FalseBacktrace(gdb.Command):
    """Puts the call of misplaced() on line 1."""

    def invoke(self, argument, from_tty):
        text = gdb.execute("info stack " + argument, to_string=True)
        gdb.write(re.sub(r"(misplaced .*\n.*:)\d+", r"\g<1>1", text))


def lose_breakpoint(point):
    if point.location.endswith(" " + os.environ["LINE_WITHOUT_STOP"]):
        point.enabled = False


gdb.pretty_printers.append(find_printer)
FalseBacktrace("backtrace", gdb.COMMAND_STACK)
gdb.events.breakpoint_created.connect(lose_breakpoint)
