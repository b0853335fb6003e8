"""What the extension says when the program stops or ends."""

from __future__ import annotations

import gdb

from .api import output_of
from .breakpoints import user_breakpoints
from .control import Arrival, Control
from .programs import source_name
from .state import format_id
from .variables import Variables
from .views import frame_variables

OWN_VIEW_NOTE = (
    "gdb's own view of this runtime's variables is wrong or incomplete. print, info locals, info "
    'args, backtrace and conditions are corrected; put "work-item" before display, watch, '
    "ptype, whatis, x, output and set."
)
NO_LAYER_NOTE = (
    "the OpenCL layer did not load. This process made no OpenCL call (gdb does not follow its "
    "children), or its OpenCL loader has no layers (ocl-icd has them from 2.3)."
)


def note(text: str) -> None:
    gdb.write(f"cldbg: {text}\n")


def always_optimises(runtime: str) -> bool:
    name, _, version = runtime.partition(" ")
    major = version.partition(".")[0]
    return name == "pocl" and major.isdigit() and int(major) >= 5


def runtime_caveat(runtime: str) -> str:
    """What is known to go wrong in a kernel without markers. docs/debug.md has the evidence."""
    name, _, version = runtime.partition(" ")
    if always_optimises(runtime):
        return (
            f"PoCL {version} loses variables, so that a name may mean a global of the C library, "
            "and after a barrier may show another work-item's values. PoCL 3.1 does neither."
        )
    if name == "pocl":
        return (
            "in a group, PoCL shows each variable as an array [z][y][x] of all work-items' copies."
        )
    if name == "intel":
        return (
            "after a barrier, Intel's runtime shows another work-item's value for a variable that "
            "is not used again. PoCL 3.1 does not."
        )
    return "this runtime's variables have not been checked."


def is_opencl_frame() -> bool:
    """GDB 13 calls the language of such a frame, and of its file, "unknown"."""
    symtab = gdb.selected_frame().find_sal().symtab
    return bool(symtab) and (
        symtab.filename.endswith(".cl") or "currently opencl" in output_of("show language")
    )


def show_arrival(arrival: Arrival, variables: Variables) -> bool:
    """Prints a stop as gdb would have. Returns false for one that was asked to be silent."""
    hit = arrival.breakpoints
    if hit and all(it.silent or (it.commands or "").startswith("silent\n") for it in hit):
        return False
    frame = gdb.selected_frame()
    if hit or arrival.came_from is not variables.function_of(frame):
        title = "" if arrival.came_from else "\n"
        if hit:
            title += (
                f"{'Temporary breakpoint' if hit[0].temporary else 'Breakpoint'} {hit[0].number}, "
            )
        arguments = ", ".join(
            f"{name}={brief(value)}" for name, value in frame_variables(variables, frame, True)
        )
        place = frame.find_sal()
        gdb.write(
            f"{title}{source_name(frame)} ({arguments}) at {place.symtab.filename}:{place.line}\n"
        )
    gdb.execute("with print address off -- with print frame-info source-line -- frame")
    gdb.execute("display")
    return True


def brief(value: gdb.Value | str) -> str:
    whole = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
    if isinstance(value, str):
        return value
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_PTR:
        return f"{int(value):#x}"
    return "..." if kind.code in whole else str(value)


def missed_stops(control: Control, layer_has_loaded: bool, unplaced: list[str]) -> list[str]:
    """Why the program has ended without a stop that the user asked for."""
    if not layer_has_loaded:
        return [NO_LAYER_NOTE]
    if control.has_stopped:
        return []
    if not control.variables.state:
        return ["no kernel with markers ran."]
    causes = [
        f"no kernel that was built has {'line' if it.isdigit() else 'a function'} {it}."
        for it in unplaced
    ] + [
        f"breakpoint {it.number} ({it.location}) is at no statement of a kernel that was built."
        for it in user_breakpoints()
        if it.enabled
        and it.hit_count == 0
        and not control.variables.programs.sites_at(it.location or "")
    ]
    places = dict.fromkeys(
        f"{site.function.file.rpartition('/')[2]}:{site.first_line}"
        + (f" with {breakpoints[0].condition}" if breakpoints and breakpoints[0].condition else "")
        for site, breakpoints in {
            **dict.fromkeys(control.goals),
            **control.breakpoints.by_site,
        }.items()
    )
    ending = ' after that point. "run" starts again, with it chosen.' if control.goals else "."
    if control.chosen and not control.has_run:
        causes.append(f"work-item {format_id(control.chosen)} did not run{ending}")
    elif places:
        who = f"work-item {format_id(control.chosen)} never" if control.chosen else "no work-item"
        causes.append(f"{who} reached {' or '.join(places)}{ending}")
    return causes
