"""The GDB command cldbg-ask-all runs each line of the file $CLDBG_QUESTIONS as if it were typed.

GDB's own "source" stops at the first error, and polls before each character that it reads.
"""

import os
import re

import gdb

# These change nothing in the program, and can be run twice.
READS_ONLY = re.compile(
    r"(print --|print/x|info address) (\*+\(unsigned long\*+\))?\w+"
    r"|info proc mappings|(backtrace|ignore) .*"
)
MOST_HELD_BACK = 1 << 16


class Output:
    """Holds replies back, as gdb tests the terminal for each piece, and each wakes the reader.

    A file has a copy of what is held back, so that a crash or a hang loses no reply.
    """

    def __init__(self) -> None:
        self.text = ""
        self.copy = os.open(
            os.environ["CLDBG_QUESTIONS"] + ".held",
            os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND,
            0o600,
        )

    def add(self, text: str) -> None:
        self.text += text
        os.write(self.copy, text.encode("utf-8", "replace"))
        if len(self.text) > MOST_HELD_BACK:
            self.flush()

    def flush(self) -> None:
        if self.text:
            os.ftruncate(self.copy, 0)
            gdb.write(self.text)
            gdb.flush()
            self.text = ""


def gather(command: str) -> "str | None":
    """The whole reply, or None if the command must write to the terminal itself."""
    if not READS_ONLY.fullmatch(command):
        return None
    try:
        return gdb.execute(command, to_string=True) or ""
    except (gdb.error, KeyboardInterrupt, UnicodeError):
        return None  # What it had printed is lost.


class AskAll(gdb.Command):
    """Run the commands in $CLDBG_QUESTIONS, with a prompt between their replies."""

    output = Output()

    def invoke(self, argument: str, from_tty: bool) -> None:
        with open(os.environ["CLDBG_QUESTIONS"], encoding="utf-8") as file:
            commands = file.read().split("\n")
        prompt = str(gdb.parameter("prompt"))
        for index, command in enumerate(commands):
            if index > 0:
                self.output.add(prompt)
            reply = gather(command)
            if reply is not None:
                self.output.add(reply)
                continue
            self.output.flush()
            try:
                gdb.execute(command)
            except (gdb.error, KeyboardInterrupt) as failure:  # The second is an internal error.
                gdb.write(str(failure) + "\n")
        self.output.flush()


AskAll("cldbg-ask-all", gdb.COMMAND_NONE)
gdb.write("cldbg-ask-all is ready\n")
