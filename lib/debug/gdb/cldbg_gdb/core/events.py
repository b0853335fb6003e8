"""What a session tells its front end."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import gdb

from .locations import Location
from .programs import Site
from .watches import Change
from .work_items import Id, WorkItem


class Landing(NamedTuple):
    """A stop that the extension has brought about. gdb's command line says nothing of it."""

    reason: str  # "site", "show" or "finish".
    frame: str  # As gdb prints it.
    displays: str


@dataclass
class Stop:
    work_item: WorkItem | None  # None outside kernels, and in those without markers.
    site: Site | None  # That work-item's.
    is_in_kernel: bool
    is_chosen: bool  # Also true if no work-item is chosen.
    is_hit: bool  # A temporary breakpoint is gone by now.
    hits: list[gdb.Breakpoint]  # The user's.
    landing: Landing | None
    runtime: str
    changes: list[Change]  # gdb says nothing of these either.


class Progress(enum.IntEnum):
    """How far a run has come towards the stop that the user asked for."""

    NO_LAYER = enum.auto()
    NO_MARKERS = enum.auto()  # No kernel with markers has run.
    OTHERS_RAN = enum.auto()
    CHOSEN_RAN = enum.auto()
    STOPPED = enum.auto()


class Target(NamedTuple):
    site: Site
    condition: str


class StrayBreakpoint(NamedTuple):
    """One that is at no statement of any kernel."""

    number: int
    location: str
    copies: list[Location]  # The statements of generated sources that have the text of its line.


@dataclass
class Miss:
    """Why the program has ended without the stop that the user asked for."""

    progress: Progress
    chosen: Id | None = None
    unknown_places: list[Location] = field(default_factory=list)  # No kernel has them.
    stray_breakpoints: list[StrayBreakpoint] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    was_changing_work_item: bool = False  # The chosen one may have run earlier.
    saw_binaries: bool = False  # Some programs came without their source.
    wrong_settings: list[str] = field(default_factory=list)  # As they should be.


class FrontEnd(Protocol):
    def on_note(self, text: str) -> None:
        """A remark for the user, such as the layer's on a build."""

    def on_stop(self, stop: Stop) -> None:
        """The frame of the stop is selected."""

    def on_exit(self, miss: Miss | None) -> None:
        """The program has ended or was killed."""
