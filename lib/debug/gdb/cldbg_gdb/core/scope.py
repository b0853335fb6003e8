"""What the evaluator needs to know of the place where an expression is evaluated."""

from __future__ import annotations

import contextlib
import enum
from typing import Iterator

import gdb

from ..api import frames_from, is_in_skeleton
from .definitions import Visible
from .variables import Unavailable, is_stand_in, names_type
from .work_items import WorkItem


class Refusal(gdb.GdbError):
    """An expression has no value that cldbg can vouch for. The message says why."""


class Access(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    RESULT = enum.auto()  # The object is the expression's value, and is left unread.


class Scope:
    """By itself, it knows only what the frame's debug information says."""

    can_call = False  # Whether the program can run one of its functions.
    undeclared = "not declared at this point"
    gone: frozenset[str] = frozenset()  # The block's names, if its function has returned.

    def __init__(self, frame: gdb.Frame) -> None:
        self.frame = frame
        self.block = frame.block()
        self.line = frame.find_sal().line
        self._objfile = frame.find_sal().symtab.objfile
        self._is_skeletons = is_in_skeleton(int(frame.pc()))

    def own_symbol(self, name: str) -> gdb.Symbol | None:
        """Not one of the host's: the C library has a y0, an index and a gamma."""
        symbol = gdb.lookup_symbol(name, self.block)[0]
        return (
            symbol if symbol and symbol.symtab and symbol.symtab.objfile == self._objfile else None
        )

    def variable(self, name: str) -> gdb.Value | None:
        """A skeleton's variable, as a lazy value. Raises Unavailable for one that cannot be shown.

        In FUNCTION::NAME, gdb would look only at the function's outermost block.
        """
        if not self._is_skeletons:
            return None
        if "::" in name:
            *_, function, own_name = name.split("::")
            frames = (it for it in frames_from(gdb.newest_frame()) if it.name() == function)
            return next((Scope(it).variable(own_name) for it in frames), None)
        symbol = self.own_symbol(name)
        if not symbol or names_type(symbol) or not (symbol.is_variable or symbol.is_argument):
            return None
        value = None if is_stand_in(symbol) or name in self.gone else symbol.value(self.frame)
        if value is None or value.address is None:
            raise Unavailable(name, self.undeclared)
        return value

    def work_item(self) -> WorkItem | None:
        return None

    def definitions(self) -> Visible:
        return Visible()

    def code_of(self, name: str, function: gdb.Value) -> int:
        """The address at which one of the program's functions can be called."""
        return int(function.address)

    @contextlib.contextmanager
    def calling(self) -> Iterator[None]:
        """Around a call of one of the program's functions."""
        yield

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        """Raises Refusal to forbid it. POINTER is the value of p in p[9], *(p + 9) or p[9].x."""
