"""The requests of GDB/MI that gdb would answer with its own view of a kernel's variables."""

from __future__ import annotations

import contextlib
import re
from functools import partial
from itertools import islice
from typing import Callable, Iterator

import gdb

from ..api import frames_from, is_running, output_of, selected_frame
from ..cli.views import brief, show
from ..core.evaluator import Refusal, bind, evaluate
from ..core.variables import Reading
from ..core.view import KernelView, selected_scope
from .mi_streams import (
    STRING,
    Forwarding,
    HeldOutput,
    InputFilter,
    Request,
    fields,
    quote,
    record,
    write_out,
)

Handler = Callable[[Request], "Forwarding | None"]  # None leaves the request to gdb.

_FRAME = re.compile(rf'addr="(0x\w+)",func=({STRING})(,args=\[(?:{STRING}|[^]"])*\])?')
_DETAIL = {"0": "--no-values", "1": "--all-values", "2": "--simple-values"}
_AGGREGATES = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


def answer(request: Request, results: str, kind: str = "done") -> Forwarding:
    write_out(f"{request.token}^{kind}{results and ','}{results}\n(gdb) \n")
    return Forwarding("")


def with_word(request: Request, index: int, word: str) -> Forwarding:
    words = list(request.words)
    words[index] = word
    return Forwarding(request._replace(words=words).line())


@contextlib.contextmanager
def context_of(request: Request) -> Iterator[None]:
    """Selects the thread and the frame that it names, for a while."""
    thread, frame = gdb.selected_thread(), selected_frame()
    try:
        for it in gdb.selected_inferior().threads():
            if str(it.global_num) == request.context.get("--thread") and it != thread:
                it.switch()
        if "--frame" in request.context:
            frames = frames_from(gdb.newest_frame())
            next(islice(frames, int(request.context["--frame"]), None)).select()
        yield
    finally:
        if thread and frame:
            thread.switch()
            frame.select()


def detail_and_rest(request: Request) -> tuple[str, list[str]]:
    flags = ("--no-frame-filters", "--skip-unavailable")
    detail, *rest = [it for it in request.words if it not in flags]
    return _DETAIL.get(detail, detail), rest


def variable_record(reading: Reading, detail: str, arg: int | None = None) -> str:
    name, value = reading
    if detail == "--no-values":
        return record(name=name, arg=arg)
    if detail == "--all-values" or not isinstance(value, gdb.Value):
        return record(name=name, arg=arg, value=show(value))
    is_simple = value.type.strip_typedefs().code not in _AGGREGATES
    return record(name=name, arg=arg, type=value.type, value=show(value) if is_simple else None)


def variable_list(readings: Iterator[Reading], detail: str) -> str:
    if detail == "--no-values":
        return "[" + ",".join(fields(name=quote(it.name)) for it in readings) + "]"
    return "[" + ",".join(variable_record(it, detail) for it in readings) + "]"


class Expression(gdb.Function):
    """$_cldbg("EXPRESSION", "FUNCTION") is what a variable object of GDB/MI evaluates."""

    def __init__(self, view: KernelView) -> None:
        super().__init__("_cldbg")
        self._view = view

    def invoke(self, *words: gdb.Value) -> gdb.Value:
        try:
            return self._value(*(it.string() for it in words))
        except gdb.error as failure:
            raise Refusal(str(failure)) from None

    def _value(self, text: str, function: str) -> gdb.Value:
        if not function:  # It floats, and so means what it does in the selected frame.
            scope = selected_scope(self._view)
            return evaluate(text, scope) if scope else gdb.parse_and_eval(text)
        for frame in frames_from(gdb.newest_frame()):
            if self._view.name_of(frame) == function and (scope := self._view.scope(frame)):
                return evaluate(text, scope)
        raise Refusal(f"The selected thread is not in {function}.")


class Requests:
    def __init__(self, view: KernelView) -> None:
        self._view = view
        self.output = HeldOutput()
        self._in_kernel: dict[str, Handler] = {
            "data-evaluate-expression": self._evaluate,
            "data-read-memory-bytes": partial(self._bind, -2),
            "data-write-memory-bytes": partial(self._bind, 0),
            "var-assign": partial(self._bind, 1),
            "stack-list-variables": self._list_variables,
            "stack-list-locals": self._list_locals,
            "break-watch": self._watch,
        }
        self.handlers: dict[str, Handler] = {
            "var-create": self._create_variable_object,
            "stack-list-arguments": self._list_arguments,
        }
        for name in ("thread-info", "thread-select", "stack-list-frames", "stack-info-frame"):
            self.handlers[name] = self._correct_answer
        Expression(view)
        InputFilter(lambda it: it in self.handlers or it in self._in_kernel, self._translate)

    def _translate(self, request: Request) -> Forwarding | None:
        if is_running():
            return None
        try:
            with context_of(request):
                if request.name in self.handlers:
                    return self.handlers[request.name](request)
                return (
                    self._in_kernel[request.name](request) if selected_scope(self._view) else None
                )
        except (gdb.error, gdb.GdbError) as failure:
            return answer(request, fields(msg=quote(failure)), "error")
        except (IndexError, ValueError, StopIteration):
            return None  # The request is malformed, and gdb will say how.

    def _evaluate(self, request: Request) -> Forwarding:
        (text,), scope = request.words, selected_scope(self._view)
        assert scope
        return answer(request, fields(value=quote(show(evaluate(text, scope)))))

    def _bind(self, index: int, request: Request) -> Forwarding:
        scope = selected_scope(self._view)
        assert scope
        return with_word(request, index, bind(request.words[index], scope))

    def _create_variable_object(self, request: Request) -> Forwarding | None:
        _, where, text = request.words
        scope, function = selected_scope(self._view), ""
        if where != "@":
            if not scope:
                return None
            function = self._view.name_of(scope.frame)
        if scope:
            evaluate(text, scope)  # gdb would make the object in spite of an error.
        elif selected_frame():
            gdb.parse_and_eval(text)
        return with_word(request, 2, f"$_cldbg({quote(text)}, {quote(function)})")

    def _list_variables(self, request: Request) -> Forwarding:
        detail, frame = detail_and_rest(request)[0], gdb.selected_frame()
        records = [variable_record(it, detail, 1) for it in self._view.read_all(frame, True)]
        records += [variable_record(it, detail) for it in self._view.read_all(frame, False)]
        return answer(request, fields(variables=f"[{','.join(records)}]"))

    def _list_locals(self, request: Request) -> Forwarding:
        readings = self._view.read_all(gdb.selected_frame(), False)
        return answer(request, fields(locals=variable_list(readings, detail_and_rest(request)[0])))

    def _list_arguments(self, request: Request) -> Forwarding | None:
        if not self._view.work_item():
            return None
        detail, limits = detail_and_rest(request)
        low, high = map(int, limits or ("0", "-1"))
        frames = enumerate(frames_from(gdb.newest_frame()))
        records = []
        for level, frame in islice(frames, low, high + 1 if high >= 0 else None):
            arguments = variable_list(self._view.read_all(frame, True), detail)
            records.append("frame={" + fields(level=quote(level), args=arguments) + "}")
        return answer(request, fields(stack_args=f"[{','.join(records)}]"))

    def _watch(self, request: Request) -> Forwarding:
        *options, text = request.words
        kinds = {"-r": ("rwatch", "hw_rwpt"), "-a": ("awatch", "hw_awpt")}
        command, field = kinds.get("".join(options), ("watch", "wpt"))
        output_of(f"{command} {text}")
        number = max(it.number for it in gdb.breakpoints())
        return answer(request, fields(**{field: record(number=number, exp=text)}))

    def _correct_answer(self, request: Request) -> Forwarding:
        self.output.hold()
        return Forwarding(request.line(), lambda: self.output.release(self.correct_frames))

    def arguments_of(self, frame: gdb.Frame) -> str:
        readings = self._view.read_all(frame, True)
        return "[" + ",".join(record(name=it.name, value=brief(it)) for it in readings) + "]"

    def correct_frames(self, text: str) -> str:
        """Puts the names and the arguments of kernels' frames right in gdb's records."""
        corrected: dict[tuple[int, str], tuple[str, str]] = {}
        with context_of(Request("", "", {}, [])):
            for thread in gdb.selected_inferior().threads():
                thread.switch()
                for frame in frames_from(gdb.newest_frame() if self._view.work_item() else None):
                    if self._view.scope(frame):
                        own = (self._view.name_of(frame), self.arguments_of(frame))
                        corrected[int(frame.pc()), quote(frame.name())] = own

        def correct(found: re.Match[str]) -> str:
            if (key := (int(found[1], 16), found[2])) not in corrected:
                return found[0]
            name, arguments = corrected[key]
            start = fields(addr=quote(found[1]), func=quote(name))
            return f"{start},args={arguments}" if found[3] else start

        return _FRAME.sub(correct, text)
