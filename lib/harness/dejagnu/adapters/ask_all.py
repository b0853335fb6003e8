"""The GDB command cldbg-ask-all runs each line of the file $CLDBG_QUESTIONS as if it were typed.

GDB's own "source" stops at the first error, and polls before each character that it reads.
"""

import os

import gdb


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
                gdb.execute(command)
            except (gdb.error, KeyboardInterrupt) as failure:  # The second is an internal error.
                gdb.write(str(failure) + "\n")


AskAll("cldbg-ask-all", gdb.COMMAND_NONE)
gdb.write("cldbg-ask-all is ready\n")
