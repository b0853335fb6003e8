"""Breakpoints' conditions. Those that exist when a program is built are compiled into it.

Each condition of a statement has a bit in that statement's byte of wanted_sites. The kernel tests a
condition only while its bit is set, and reports a wanted bit that it has no code for as if it
held. So a breakpoint can be changed at any time, and at worst becomes slow.
"""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import dataclass
from os.path import basename

import gdb

from ..api import note, note_once
from .breakpoints import spots, user_breakpoints
from .evaluator import Scope, holds
from .holds import condition_of
from .process import Process
from .programs import Program, Site

ALWAYS = 1  # The bit for a stop that needs no condition.
MOST_FOR_A_SITE = 7
_CONVENIENCE_CHANGE = re.compile(r"\$\w+\s*(?:\+\+|--|[-+*/%&|^]?=(?!=))|(?:\+\+|--)\s*\$\w+")
_CHANGE = re.compile(r"\+\+|--|<<=|>>=|(?<![=!<>])=(?!=)")


@dataclass
class Compiled:
    """What became of one condition at one site."""

    bit: int
    cause: str = ""  # Why the kernel has no code for it.
    has_effect: bool = False


def place_of(site: Site) -> str:
    return f"{basename(site.file)}:{site.first_line}"


def remark_on(subject: str, text: str, site: Site, compiled: Compiled) -> None:
    if _CHANGE.search(_CONVENIENCE_CHANGE.sub("", text)):
        note_once(f"{subject} assigns, so it may change the results.")
        return
    if compiled.cause:
        remedy = f"It does not compile into the kernel: {compiled.cause}."
    else:
        where = shlex.quote(f"{place_of(site)} if {text}")
        remedy = f'To compile it into the kernel, use "run" again, or --break {where}.'
    note_once(f"gdb tests {subject}, which is slow. {remedy}")


class Conditions:
    def __init__(self, process: Process) -> None:
        self.has_failed = False  # One could neither be compiled nor be evaluated.
        self._process = process
        self._by_site: dict[Site, dict[str, Compiled]] = {}

    def restart(self) -> None:
        self._by_site = {}

    def request(self, program: Program) -> str:
        """The settings of lib/observe/instrument/markers.cpp for PROGRAM. Empty if it needs none.

        It has the conditions of disabled breakpoints too, as the user may enable those later.
        """
        texts = {it.number: condition_of(it) for it in user_breakpoints() if it.condition}
        wanted = []
        for spot in spots() if texts else []:
            site, text = self._process.programs.stops.get(spot.address), texts.get(spot.number)
            if not site or not text or site.function.program is not program:
                continue
            known = self._by_site.setdefault(site, {})
            if text not in known and len(known) < MOST_FOR_A_SITE:
                known[text] = Compiled(2 << len(known))
            if text in known:
                own = site.number - program.first_site
                wanted.append(
                    {"site": own, "number": site.number, "bit": known[text].bit, "text": text}
                )
        return json.dumps(wanted) if wanted else ""

    def absorb(self, message: str) -> None:
        """The request again, with verdicts. A second line tells why none of it was compiled."""
        request, _, failure = message.partition("\n")
        for fields in json.loads(request):
            compiled = self._by_site[self._process.programs.sites[fields["number"]]][fields["text"]]
            compiled.cause = failure or fields["cause"]
            compiled.has_effect = fields.get("has_effect", False)

    def wanted_bits(self, breakpoints: dict[Site, dict[int, str]]) -> dict[int, int]:
        """By the number of each site that has BREAKPOINTS."""
        bits: dict[int, int] = {}
        for site, there in breakpoints.items():
            for text in there.values():
                compiled = self._by_site.get(site, {}).get(text, Compiled(ALWAYS))
                bits[site.number] = bits.get(site.number, 0) | compiled.bit
        return bits

    def holds(self, text: str, scope: Scope) -> bool:
        """Raises gdb.GdbError with the cause."""
        state = self._process.state
        site = state.site() if state else None
        if not state or not site or int(scope.frame.pc()) != site.address:
            return holds(text, scope)
        compiled = self._by_site.get(site, {}).get(text, Compiled(0))
        if compiled.bit & state.get("compiled") & state.wanted_at(site):
            return bool(compiled.bit & state.get("held"))
        if compiled.has_effect:
            raise self._failure(f'"{text}" could change the results: {compiled.cause}.')
        try:
            result = holds(text, scope)
        except (gdb.error, gdb.GdbError):
            if not compiled.cause:
                raise
            place = place_of(site)
            raise self._failure(
                f'"{text}" does not compile at {place}: {compiled.cause}.'
            ) from None
        for it in user_breakpoints():
            if condition_of(it) == text:
                remark_on(f"the condition of breakpoint {it.number}", text, site, compiled)
        return result

    def _failure(self, cause: str) -> gdb.GdbError:
        self.has_failed = True
        return gdb.GdbError(cause)

    def explain_crash(self) -> None:
        """A condition's code is on no line, so its crash is shown at its statement."""
        state = self._process.state
        site = state.site() if state else None
        if not state or not site:
            return
        for text, compiled in self._by_site.get(site, {}).items():
            if compiled.bit == state.get("testing"):
                note(f'the condition "{text}" at {place_of(site)} crashed, not the kernel.')
