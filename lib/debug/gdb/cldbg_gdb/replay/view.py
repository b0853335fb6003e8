"""A replay as the commands see it. The skeleton's debug information is right, so it is used."""

from __future__ import annotations

import gdb

from ..api import execute, frames_from, selected_frame
from ..core.arguments import Argument, buffer_for
from ..core.definitions import Visible
from ..core.evaluator import Access, Refusal, Scope, evaluate, type_of
from ..core.variables import Unavailable, read_all
from ..core.view import Member
from ..core.work_items import Id, WorkItem, format_id
from . import stub
from .recording import Recording
from .unavailable import cause_in, known_elements, states_at, text_of

UNCHANGEABLE = "A replay shows what the device did, so no value can be changed."
EXPLANATIONS = {
    "unwritten": "nothing has been written there yet",
    "racing": "another work-item changes them, with no barrier to say whether before or after",
    "not recorded": "they were not recorded",
}


class Missing(Refusal):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"That needs bytes of {name} that are unavailable: {EXPLANATIONS[cause]}.")
        self.cause = cause


class ReplayScope(Scope):
    undeclared = "unavailable: it is not declared at this point"

    def __init__(self, view: ReplayView, frame: gdb.Frame) -> None:
        super().__init__(frame)
        self._view = view

    def work_item(self) -> WorkItem | None:
        return self._view.work_item()

    def definitions(self) -> Visible:
        definitions = self._view.recording.definitions
        return definitions.at(self.frame.name() or "", self.line)

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if access is Access.WRITE:
            raise Refusal(UNCHANGEABLE)
        recording = self._view.recording
        origin = address if pointer is None else pointer
        region = recording.region_at(origin) or recording.region_at(origin - 1)
        if region and (address < region.addresses.start or address + size > region.addresses.stop):
            raise Refusal(
                f"That lies outside {region.name}, which has {len(region.addresses)} bytes."
            )
        region = region or recording.region_at(address)
        if region and access is Access.READ and (cause := cause_in(states_at(address, size))):
            raise Missing(region.name, cause)


class ReplayView:
    """A KernelView."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.chosen: Id | None = None

    def choose(self, work_item: Id | None) -> bool:
        stub.ask("choose", "any" if work_item is None else format_id(work_item))
        self.chosen = work_item
        here = self.work_item()
        if not here or work_item in (None, here.global_id):
            return False
        for remark in stub.ask("follow").remarks():
            gdb.write(f"cldbg: {remark}\n")
        execute("stepi")
        return True

    def work_item(self) -> WorkItem | None:
        if not selected_frame():
            return None
        return self.recording.work_item(int(stub.ask("where").text("row")))

    def scope(self, frame: gdb.Frame) -> Scope | None:
        return ReplayScope(self, frame) if frame.function() else None

    def arguments(self) -> list[Argument]:
        kernel = [it for it in frames_from(gdb.newest_frame()) if it.function()][-1]
        memory = {it.name: it.addresses for it in self.recording.regions if not it.function}
        arguments: list[Argument] = []
        for reading in read_all(kernel, parameters=True):
            name, value = reading
            if name in memory and isinstance(value, gdb.Value):
                buffer = buffer_for(name, value.type, memory[name].start, len(memory[name]))
                known = known_elements(memory[name], buffer.stride())
                arguments.append(buffer._replace(known=known))
            else:
                arguments.append(reading)
        return arguments

    def group(self, expression: str) -> list[Member]:
        frame = gdb.selected_frame()
        scope, line = ReplayScope(self, frame), frame.find_sal().line
        type_of(expression, scope)
        try:
            return [
                Member(self.recording.work_item(row), line, value_in(row, expression, scope))
                for row in self.recording.rows()
            ]
        finally:
            stub.ask("view")


def value_in(row: int, expression: str, scope: Scope) -> gdb.Value | gdb.GdbError:
    """Variables lie at the same addresses in every work-item, so the frame serves for all."""
    answer = stub.ask("view", row)
    if not answer.has("viewed"):
        cause = "unavailable: not recorded" if answer.has("cut") else "does not come here"
        return Unavailable(expression, cause)
    try:
        value = evaluate(expression, scope)
        # The table is printed later, when the stub no longer answers for this work-item.
        if text := text_of(value):
            return gdb.Value(text)
        if value.is_lazy and value.address is not None:
            scope.check_access(None, int(value.address), value.type.sizeof, Access.READ)
        value.fetch_lazy()
    except Missing as failure:
        return Unavailable(expression, f"unavailable: {failure.cause}")
    except (gdb.GdbError, gdb.error) as failure:
        return Refusal(str(failure))
    return value
