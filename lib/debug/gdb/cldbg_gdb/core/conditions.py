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
from typing import Callable, Iterable

import gdb

from .breakpoints import condition_of
from .programs import Program, Programs, Site
from .state import State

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


class Conditions:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.has_failed = False  # One could neither be compiled nor be evaluated.
        self._note = note
        self._by_site: dict[Site, dict[str, Compiled]] = {}
        self._said: set[str] = set()

    def restart(self) -> None:
        self._by_site = {}

    def request(self, program: Program, breakpoints: dict[Site, list[gdb.Breakpoint]]) -> str:
        """The settings of lib/observe/instrument/markers.cpp for PROGRAM. Empty if it needs none."""
        wanted = []
        for site, there in breakpoints.items():
            if site.function.program is not program:
                continue
            known = self._by_site.setdefault(site, {})
            for text in dict.fromkeys(filter(None, map(condition_of, there))):
                if text not in known and len(known) < MOST_FOR_A_SITE:
                    known[text] = Compiled(2 << len(known))
                if text in known:
                    own = site.number - program.first_site
                    bit = known[text].bit
                    wanted.append({"site": own, "number": site.number, "bit": bit, "text": text})
        return json.dumps(wanted) if wanted else ""

    def absorb(self, programs: Programs, message: str) -> None:
        """The request again, with verdicts. A second line tells why none of it was compiled."""
        request, _, failure = message.partition("\n")
        for fields in json.loads(request):
            compiled = self._by_site[programs.sites[fields["number"]]][fields["text"]]
            compiled.cause = failure or fields["cause"]
            compiled.has_effect = fields.get("has_effect", False)

    def wanted_bits(
        self, always: Iterable[Site], breakpoints: dict[Site, list[gdb.Breakpoint]]
    ) -> dict[int, int]:
        """By the number of each site that shall report."""
        bits = {site.number: ALWAYS for site in always}
        for site, there in breakpoints.items():
            known = self._by_site.get(site, {})
            for breakpoint in there:
                compiled = known.get(condition_of(breakpoint)) if known else None
                bits[site.number] = bits.get(site.number, 0) | (
                    compiled.bit if compiled else ALWAYS
                )
        return bits

    def holds(
        self, breakpoint: gdb.Breakpoint, site: Site, state: State, evaluate: Callable[[str], bool]
    ) -> bool:
        """At a stop at SITE. EVALUATE is the slow way. Raises gdb.GdbError with the cause."""
        text = condition_of(breakpoint)
        if not text:
            return True
        compiled = self._by_site.get(site, {}).get(text, Compiled(0))
        if compiled.bit & state.get("compiled"):
            return bool(compiled.bit & state.get("held"))
        if compiled.has_effect:
            raise self._failure(f'"{text}" could change the results: {compiled.cause}.')
        try:
            result = evaluate(text)
        except (gdb.error, gdb.GdbError):
            if not compiled.cause:
                raise
            place = place_of(site)
            raise self._failure(
                f'"{text}" does not compile at {place}: {compiled.cause}.'
            ) from None
        self._remark_on(f"the condition of breakpoint {breakpoint.number}", text, site, compiled)
        return result

    def _failure(self, cause: str) -> gdb.GdbError:
        self.has_failed = True
        return gdb.GdbError(cause)

    def _remark_on(self, subject: str, text: str, site: Site, compiled: Compiled) -> None:
        if subject + text in self._said:
            return
        self._said.add(subject + text)
        if _CHANGE.search(_CONVENIENCE_CHANGE.sub("", text)):
            self._note(f"{subject} assigns, so it may change the results.")
            return
        if compiled.cause:
            remedy = f"It does not compile into the kernel: {compiled.cause}."
        else:
            where = shlex.quote(f"{place_of(site)} if {text}")
            remedy = f'To compile it into the kernel, use "run" again, or --break {where}.'
        self._note(f"gdb tests {subject}, which is slow. {remedy}")

    def explain_crash(self, site: Site, state: State) -> None:
        """A condition's code is on no line, so gdb shows its crash on some line of the kernel's."""
        for text, compiled in self._by_site.get(site, {}).items():
            if compiled.bit == state.get("testing"):
                self._note(f'the condition "{text}" at {place_of(site)} crashed, not the kernel.')
