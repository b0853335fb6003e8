"""The GDB command cldbg-ask-all runs each line of the file $CLDBG_QUESTIONS as if it were typed.

GDB's own "source" stops at the first error, and polls before each character that it reads.
"""

import os
import re

import gdb

# These change nothing in the program, so they can be run twice.
READS_ONLY = re.compile(r"(print --|print/x|info address) (\*+\(unsigned long\*+\))?\w+")


def run(command: str) -> None:
    """Gathers the output where it can, as gdb tests the terminal for each piece that it prints."""
    if READS_ONLY.fullmatch(command):
        try:
            gdb.write(gdb.execute(command, to_string=True) or "")
            return
        except (gdb.error, KeyboardInterrupt, UnicodeError):
            pass  # What it had printed is lost.
    gdb.execute(command)


class AskAll(gdb.Command):
    """Run the commands in $CLDBG_QUESTIONS, with a prompt between their replies."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        with open(os.environ["CLDBG_QUESTIONS"], encoding="utf-8") as file:
            commands = file.read().split("\n")
        prompt = str(gdb.parameter("prompt"))
        for index, command in enumerate(commands):
            if index > 0:
                gdb.write(prompt)
                gdb.flush()
            try:
                run(command)
            except (gdb.error, KeyboardInterrupt) as failure:  # The second is an internal error.
                gdb.write(str(failure) + "\n")


AskAll("cldbg-ask-all", gdb.COMMAND_NONE)
gdb.write("cldbg-ask-all is ready\n")
