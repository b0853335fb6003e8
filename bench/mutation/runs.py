"""Runs single tests with mutants switched on, and finds a test that catches each mutant."""

import array
import hashlib
import json
import math
import os
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from mutate import Mutant

ROOT = Path(__file__).resolve().parents[2]
RED = re.compile(r"(FAIL|KPASS|XPASS|UNRESOLVED|UNTESTED|ERROR): ")


@dataclass
class Run:
    seconds: float  # Of CPU time.
    red: list[str]  # The results that make a run red, unless the unmutated GDB has them too.
    infections: list[tuple[int, int]]  # A mutant's number, and how often it made a difference.


def journal_key(test: Path, mutants: list[int]) -> str:
    return f"{hashlib.sha1(test.read_bytes()).hexdigest()} {test.name} {mutants}"


class Runner:
    def __init__(self, tools: Path, folder: Path, gdb: Path, mutant_count: int, resume: bool):
        self.tools = tools
        self.folder = folder
        self.gdb = gdb
        self.mutant_count = mutant_count
        self.scratch = tempfile.TemporaryDirectory(dir=folder)
        self.journal = gdb.with_name("runs.jsonl")
        if not resume:
            self.journal.unlink(missing_ok=True)
        self.journal.touch()
        lines = self.journal.read_text().splitlines()
        self.runs = {key: Run(**fields) for key, fields in map(json.loads, lines)}

    def earlier_run(self, test: Path, mutants: list[int]) -> Run | None:
        return self.runs.get(journal_key(test, mutants))

    def run(self, test: Path, mutants: list[int]) -> Run:
        key = journal_key(test, mutants)
        if key not in self.runs:
            self.runs[key] = self.run_anew(self.gdb, test, mutants)
            with self.journal.open("a") as journal:
                print(json.dumps([key, asdict(self.runs[key])]), file=journal)
        return self.runs[key]

    def run_anew(self, gdb: Path, test: Path, mutants: list[int]) -> Run:
        """With MUTANTS, the test ends at its first new red result."""
        output = Path(self.scratch.name, "job")
        counters = Path(self.scratch.name, "infections")
        counters.write_bytes(bytes(8 * self.mutant_count))
        command = [ROOT / "testsuite/run-dejagnu", self.tools, output, f"JOB={test}", f"GDB={gdb}"]
        command += [f"FACTS_CACHE={self.folder}/facts", "TIMEOUT=60"]
        command.append("FIXED=gdb/half-negative-zero")  # A GDB without MPFR does not have it.
        usual = set()
        if mutants:
            unmutated = self.run(test, [])
            usual = set(unmutated.red)
            # This ends a mutant's endless loop, however busy the machine is.
            limit = math.ceil(3 * unmutated.seconds)
            command = ["prlimit", f"--cpu={limit}", "--core=0", *command]
        environment = {
            "POCL_CACHE_DIR": str(self.folder / "kernels"),
            **os.environ,
            "CLDBG_MUTANTS": " ".join(map(str, mutants)),
            "CLDBG_INFECTIONS": str(counters),
        }
        before = sum(os.times()[2:4])
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as job:
            assert job.stdout
            lines = (line.decode(errors="replace").rstrip() for line in job.stdout)
            red = next(([n] for n in lines if mutants and RED.match(n) and n not in usual), None)
            if red:
                job.kill()  # SIGTERM can deadlock Expect. Its gdb ends when the terminal closes.
            job.stdout.read()
        if not red:
            results = (output / "cldbg.sum").read_text(errors="replace").splitlines()
            red = [n.rstrip() for n in results if RED.match(n) and n.rstrip() not in usual]
        counts = array.array("Q", counters.read_bytes())
        infections = [(number, count) for number, count in enumerate(counts) if count]
        return Run(sum(os.times()[2:4]) - before, red, infections)


class Campaign:
    """The search for a test that catches each mutant. Only a mutant that is on alone is caught."""

    def __init__(self, runner: Runner, tests: list[Path], mutants: list[Mutant]):
        self.runner = runner
        self.mutants = mutants
        self.unmutated = {test: runner.run(test, []) for test in tests}
        self.tests = sorted(tests, key=lambda test: self.unmutated[test].seconds)
        # A test in which a mutant makes no difference cannot catch it.
        self.untried = {test: dict(run.infections) for test, run in self.unmutated.items()}
        self.caught: dict[int, str] = {}
        self.catches: Counter[tuple[Path, str]] = Counter()

    def try_likeliest(self, number: int) -> None:
        def promise(test: Path) -> float:
            catches = self.catches[test, self.mutants[number].function]
            infections = math.log2(1 + self.untried[test][number])
            return (1 + catches) * infections / self.unmutated[test].seconds

        tests = [test for test in self.tests if number in self.untried[test]]
        earlier = [test for test in tests if self.runner.earlier_run(test, [number])]
        for test in earlier:
            if number not in self.caught:
                self.try_together(test, [number])
        if tests and not earlier:
            self.try_together(max(tests, key=promise), [number])

    def try_the_rest(self, numbers: list[int]) -> None:
        """Most of NUMBERS will survive, so each test runs with them all, and halves them if red."""
        for test in self.tests:
            while group := [n for n in numbers if n in self.untried[test] and n not in self.caught]:
                self.try_together(test, group)

    def try_together(self, test: Path, group: list[int]) -> None:
        run = self.runner.run(test, group)
        # One mutant may keep another's code from running, which has then not been tried.
        tried = [number for number in group if number in dict(run.infections)]
        if len(group) > 1 and (run.red or not tried):
            self.try_together(test, group[: len(group) // 2])
            self.try_together(test, group[len(group) // 2 :])
            return
        for number in tried or group:
            del self.untried[test][number]
        if run.red:
            self.caught[group[0]] = run.red[0]
            self.catches[test, self.mutants[group[0]].function] += 1
