"""Answers the evaluator's requests, which lib/opencl/clc/debuggee.hpp describes, for one expression."""

from __future__ import annotations

import re
from dataclasses import replace

import gdb

from . import calls
from .objects import Held, Memory, address_of, describe, member_of, pointer_value
from .scope import Access, Refusal, Scope
from .types import find_type, from_bytes, scalar_name
from .variables import names_type

_HISTORY = re.compile(r"\$\$?\d*")
MAX_REPEATED_BYTES = 1 << 40
INTS = range(-(1 << 31), 1 << 31)


class Requests:
    """Each verb has a method on_VERB. Objects go back and forth as their numbers."""

    def __init__(self, scope: Scope) -> None:
        self.is_true = False
        self._scope = scope
        self._memory = Memory(scope)
        self._held: list[Held] = []
        self._result = 0

    def answer(self, verb: str, *arguments: str) -> str:
        reply: Held | str | None = getattr(self, f"on_{verb}")(*arguments)
        if not isinstance(reply, Held):
            return reply or ""
        self._held.append(reply)
        return f"{len(self._held) - 1} {describe(reply)}"

    def _get(self, number: str) -> Held:
        return self._held[int(number)]

    # ---- The outcome.

    def on_result(self, number: str) -> None:
        self._result = int(number)

    def on_truth(self, truth: str) -> None:
        self.is_true = truth == "1"

    def on_invalid(self, reason: str) -> None:
        raise Refusal(f"Cannot evaluate that: {reason}.")

    def on_undefined(self, reason: str) -> None:
        raise Refusal(f"The result is undefined: {reason}.")

    def result_type(self) -> gdb.Type:
        return self._held[self._result].type

    def result_value(self) -> gdb.Value:
        self._memory.check(self._held[self._result], Access.RESULT)
        return self._held[self._result].value()

    # ---- Names.

    def on_macro(self, name: str) -> str:
        return self._scope.definitions().macro(name)

    def _symbol(self, name: str) -> gdb.Symbol | None:
        return gdb.lookup_symbol(name, self._scope.block)[0]

    def _known(self, name: str) -> Held | None:
        value = self._scope.variable(name)
        return None if value is None else Held.of(value)

    def on_has_typedef(self, name: str) -> str:
        symbol = None if self._known(name) else self._symbol(name)
        return "1" if symbol and names_type(symbol) else ""

    def on_has_function(self, name: str) -> str:
        definitions = self._scope.definitions()
        is_unsafe = definitions.has_function(name) and not definitions.is_callable(name)
        if is_unsafe and self._scope.can_call:
            raise Refusal(
                f"{name} cannot be called. gdb can be trusted only with a function of scalars and "
                "pointers that is neither inline nor overloaded, and calls no built-in but maths."
            )
        return "1" if definitions.has_function(name) else ""

    def on_named(self, name: str) -> Held:
        if _HISTORY.fullmatch(name) or name.startswith('"'):
            value = gdb.parse_and_eval(name)
            return Held(value.type, content=value)
        if name.startswith("$"):
            value = gdb.parse_and_eval(name)
            return Held(value.type, content=value, spelling=name)
        if "::" in name:
            return self._known(name) or Held.of(gdb.parse_and_eval(name), name)
        return self._known(name) or self._described(name)

    def _described(self, name: str) -> Held:
        symbol, frame = self._symbol(name), self._scope.frame
        if not symbol or (symbol.is_function and not self._scope.own_symbol(name)):
            raise Refusal(f'No symbol "{name}" in current context.')
        if names_type(symbol):
            raise Refusal("Attempt to use a type name as an expression.")
        value = symbol.value(frame) if symbol.needs_frame else symbol.value()
        if symbol.is_constant and value.type.code == gdb.TYPE_CODE_ENUM:
            # To gdb, an enumerator has the enum's type.
            kind = self.on_of_type("int" if int(value) in INTS else scalar_name(value.type)).type
            return Held(kind, content=value.cast(kind))
        return replace(Held.of(value), spelling=name)

    def on_of_type(self, spelling: str) -> Held:
        return Held(find_type(spelling, self._scope.block))

    def on_work_item(self, function: str, dimension: str) -> str:
        if not function.startswith("get_"):
            return ""
        work_item = self._scope.work_item()
        if not work_item:
            raise Refusal("The selected thread is not in a known work-item.")
        result = work_item.result_of(function, int(dimension))
        return "" if result is None else str(result)

    # ---- Objects.

    def on_create(self, model: str, digits: str) -> Held:
        kind = self._get(model).type
        return Held(kind, content=from_bytes(bytes.fromhex(digits), kind))

    def on_member_names(self, record: str) -> str:
        kind = self._get(record).type.strip_typedefs()
        fields = kind.fields()[:1] if kind.code == gdb.TYPE_CODE_UNION else kind.fields()
        return " ".join(it.name or "" for it in fields)

    def on_member(self, record: str, name: str) -> Held:
        return member_of(self._get(record), name)

    def on_element(self, whole: str, index: str) -> Held:
        return self._memory.element(self._get(whole), int(index))

    def on_address_of(self, number: str) -> Held:
        return address_of(self._get(number))

    def on_moved(self, number: str, elements: str) -> Held:
        pointer = self._get(number)
        target = self._memory.pointed_to(pointer, int(elements))
        content = pointer_value(target.address or 0, pointer.type)
        return replace(target, type=pointer.type, address=None, content=content)

    def on_cast(self, number: str, model: str) -> Held:
        source, kind = self._get(number), self._get(model).type
        is_compound = kind.strip_typedefs().code not in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_VOID)
        if is_compound and source.address is not None:
            return replace(source, type=kind, spelling="")
        return replace(
            source, type=kind, address=None, content=source.value().cast(kind), spelling=""
        )

    def on_repeated(self, number: str, count: str) -> Held:
        first = self._get(number)
        if first.address is None:
            raise Refusal("Only values in memory can be extended with '@'.")
        if int(count) * max(first.type.sizeof, 1) > MAX_REPEATED_BYTES:
            raise Refusal(f"@ takes no more than {MAX_REPEATED_BYTES} bytes.")
        return Held(first.type.array(int(count) - 1), first.address, origin=first.origin)

    def _listed(self, numbers: tuple[str, ...]) -> str:
        for at, number in enumerate(numbers):
            gdb.set_convenience_variable(f"_cldbg_part{at}", self._memory.fetch(self._get(number)))
        return ", ".join(f"$_cldbg_part{at}" for at in range(len(numbers)))

    def on_array_of(self, *numbers: str) -> Held:
        if len({str(self._get(it).type.unqualified()) for it in numbers}) != 1:
            raise Refusal("The elements in braces must have one type.")
        return Held.of(gdb.parse_and_eval(f"{{{self._listed(numbers)}}}"))

    def on_read(self, number: str) -> str:
        return self._memory.read(self._get(number)).hex()

    def on_assign(self, target: str, source: str) -> None:
        self._memory.write(self._get(target), self._get(source))

    # ---- Calls.

    def on_parameter(self, function: str, position: str) -> Held:
        kinds = calls.parameter_types(self._get(function).type)
        if int(position) >= len(kinds):
            raise Refusal("Too many arguments in function call.")
        return Held(kinds[int(position)])

    def on_call(self, number: str, *arguments: str) -> Held:
        function = self._get(number)
        if function.spelling.startswith("$"):
            return Held.of(gdb.parse_and_eval(f"{function.spelling}({self._listed(arguments)})"))
        if not self._scope.can_call:
            raise Refusal("The program's functions cannot be called here.")
        values = [self._memory.fetch(self._get(it)) for it in arguments]
        address = self._scope.code_of(function.spelling, function.value())
        with self._scope.calling():
            return Held.of(calls.call(address, function.type, values))

    def on_result_of(self, number: str, *arguments: str) -> Held:
        """Only a call tells the type of a convenience function. cldbg's own have no effects."""
        function = self._get(number)
        if function.spelling.startswith(("$var", "$opencl")):
            return self.on_call(number, *arguments)
        if function.spelling.startswith("$"):
            return self.on_of_type("long")
        return Held(function.target)
