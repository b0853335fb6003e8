"""Python can replace no command of GDB/MI, so these stand between gdb and its standard streams."""

from __future__ import annotations

import ast
import fcntl
import json
import os
import queue
import re
import signal
import tempfile
import termios
import threading
import time
from functools import partial
from typing import Any, Callable, Iterator, NamedTuple, TypeVar

import gdb

from ..api import is_running

STRING = r'"(?:\\.|[^"\\])*"'
_COMMAND = re.compile(r"\s*(\d*)-([\w-]+)(.*)", re.DOTALL)
_CONTEXT = ("--thread", "--frame", "--language", "--thread-group")
LONGEST_PAUSE = 0.02  # Seconds.
Result = TypeVar("Result")


def quote(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)


def fields(**members: Any) -> str:
    """Each member is written in MI's syntax already. "_" in a name stands for "-"."""
    return ",".join(f"{name.replace('_', '-')}={it}" for name, it in members.items())


def record(**members: object) -> str:
    """A tuple of strings. It leaves out those that are None."""
    return "{" + fields(**{name: quote(it) for name, it in members.items() if it is not None}) + "}"


def write_out(text: str) -> None:
    with open(1, "wb", closefd=False) as out:
        out.write(text.encode(errors="surrogateescape"))


class Request(NamedTuple):
    token: str
    name: str
    context: dict[str, str]  # Such as "--frame": "1".
    words: list[str]

    def line(self) -> str:
        context = "".join(f" {option} {it}" for option, it in self.context.items())
        # gdb passes some commands' words on as they are written.
        words = (it if re.fullmatch(r"[-\w*@.:]+", it) else quote(it) for it in self.words)
        return f"{self.token}-{self.name}{context} {' '.join(words)}\n"


def parse_request(line: str) -> Request | None:
    found = _COMMAND.match(line)
    if not found:
        return None
    try:
        written = re.findall(rf"{STRING}|\S+", found[3])
        words = [ast.literal_eval(it) if it[0] == '"' else it for it in written]
    except (SyntaxError, ValueError):
        return None
    context = {}
    while len(words) > 1 and words[0] in _CONTEXT:
        context[words[0]], words = words[1], words[2:]
    return Request(found[1], found[2], context, words)


class HeldOutput:
    """Holds back what gdb writes, so that it can be corrected."""

    def __init__(self) -> None:
        self._real: int | None = None

    def hold(self) -> None:
        if self._real is None:
            with tempfile.TemporaryFile() as held:
                self._real = os.dup(1)
                os.dup2(held.fileno(), 1)

    def release(self, correct: Callable[[str], str]) -> None:
        if self._real is None:
            return
        text = os.pread(1, os.fstat(1).st_size, 0).decode(errors="surrogateescape")
        os.dup2(self._real, 1)
        os.close(self._real)
        self._real = None
        try:
            text = correct(text)
        finally:
            write_out(text)


class Forwarding(NamedTuple):
    line: str  # What gdb reads in a request's place. Empty if it has been answered.
    afterwards: Callable[[], None] | None = None


class InputFilter:
    """Reads gdb's standard input on a thread, and gives gdb a pipe in its place.

    TRANSLATE is called on gdb's own thread, for each request that WANTS names, when gdb has
    carried out all the earlier ones.
    """

    def __init__(
        self, wants: Callable[[str], bool], translate: Callable[[Request], Forwarding | None]
    ) -> None:
        self._wants = wants
        self._translate = translate
        self._real = os.dup(0)
        for_gdb, self._pipe = os.pipe()
        os.dup2(for_gdb, 0)
        os.close(for_gdb)
        # gdb's signals must reach its own thread, and a new thread inherits the mask.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        threading.Thread(target=self._run, daemon=True).start()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _lines(self) -> Iterator[bytes]:
        """A buffered file would hold its lock when Python ends."""
        rest = b""
        while piece := os.read(self._real, 1 << 16):
            *lines, rest = (rest + piece).split(b"\n")
            yield from (it + b"\n" for it in lines)
        yield rest

    def _run(self) -> None:
        with open(self._pipe, "wb") as pipe:
            for line in self._lines():
                forwarding = self._forwarding_of(line.decode(errors="surrogateescape"))
                # gdb buffers an input that began as a terminal, and would overlook a second line.
                self._wait_until_read()
                pipe.write(forwarding.line.encode(errors="surrogateescape"))
                pipe.flush()
                if forwarding.afterwards:
                    self._in_turn(forwarding.afterwards)

    def _forwarding_of(self, line: str) -> Forwarding:
        request = parse_request(line)
        if not request or not self._wants(request.name):
            return Forwarding(line)
        # gdb reads no request while the program runs, unless it has been asked to.
        while self._in_turn(lambda: is_running() and not gdb.parameter("mi-async")):
            time.sleep(LONGEST_PAUSE)
        translated = self._in_turn(partial(self._translate, request))
        return translated or Forwarding(line)

    def _wait_until_read(self) -> None:
        pause = 0.001
        while any(fcntl.ioctl(self._pipe, termios.FIONREAD, bytes(4))):
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    def _in_turn(self, action: Callable[[], Result]) -> Result | None:
        self._wait_until_read()
        results: queue.SimpleQueue[Result | None] = queue.SimpleQueue()

        def run() -> None:
            result = None
            try:
                result = action()
            finally:
                results.put(result)

        gdb.post_event(run)
        return results.get()
