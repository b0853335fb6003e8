"""A scripted client of GDB/MI, for tests. Records stay text."""

import os
import pty
import subprocess
import tty


class Client:
    def __init__(self, words, on_terminal=False):
        """ON_TERMINAL gives gdb a terminal as its input, as Emacs does."""
        if on_terminal:
            self._input, gdbs_input = pty.openpty()
            tty.setcbreak(gdbs_input)
        else:
            gdbs_input, self._input = os.pipe()
        self.process = subprocess.Popen(
            words, stdin=gdbs_input, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        os.close(gdbs_input)
        self._output = self.process.stdout
        self.lines = []  # All that has been read.
        self._count = 0

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            print("\n".join(self.lines[-20:]))
            self.process.terminate()
        else:
            self.send("-gdb-exit")
        self.process.communicate()

    def _await(self, start):
        """The rest of the next line that has this START."""
        for line in self._output:
            self.lines.append(line.rstrip("\n"))
            if line.startswith(start):
                return self.lines[-1][len(start) :]
        raise RuntimeError(f"gdb ended before {start}")

    def send(self, command):
        """Returns the request's token."""
        self._count += 1
        os.write(self._input, f"{self._count}{command}\n".encode())
        return self._count

    def response(self, token):
        return self._await(f"{token}^")

    def request(self, command):
        return self.response(self.send(command))

    def run(self, command):
        """The record of the stop that ends it, or else its error."""
        answer = self.request(command)
        return self._await("*stopped") if answer == "running" else answer


class SecondInterface(Client):
    """GDB/MI on a terminal of its own, beside gdb's command line."""

    def __init__(self, words):
        self._input, terminal = pty.openpty()
        tty.setraw(terminal)
        self._output = os.fdopen(self._input, encoding="utf-8", errors="replace")
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
        )
        self.lines, self._count = [], 0
        print(f"new-ui mi {os.ttyname(terminal)}", file=self.process.stdin, flush=True)
        self._await("(gdb)")
        os.close(terminal)

    def type(self, commands):
        """The record of the stop that they lead to."""
        print(commands, file=self.process.stdin, flush=True)
        return self._await("*stopped")
