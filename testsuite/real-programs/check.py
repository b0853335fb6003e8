#!/usr/bin/env python3
"""Shows, on Debian's programs, that cldbg's markers change no result. docs/validation.md."""

import argparse
import collections
import concurrent.futures
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SYSTEM_PYTHON = "/usr/bin/python3"  # The one that has Debian's modules.
PROGRAMS = {
    "opencv": [SYSTEM_PYTHON, HERE / "use-opencv.py"],
    "clblast": [SYSTEM_PYTHON, HERE / "use-clblast.py"],
    "pyopencl": [SYSTEM_PYTHON, HERE / "use-pyopencl.py"],
    "ffmpeg": [HERE / "use-ffmpeg"],
}
PARTS = [*PROGRAMS, "darktable", "piglit"]
SECONDS_FOR_A_COMMAND = 900
TIMED_OUT = 124

# A verdict is one of these, and its reason.
PASS, EXCEPTION, FAIL = "pass", "exception", "FAIL"


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cldbg", type=lambda name: Path(name).resolve())
    parser.add_argument("folder", type=lambda name: Path(name).resolve(), help="for what is kept")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--runtime", action="append", help="default: pocl and pocl-7.1")
    parser.add_argument("--only", default="", help="only the items with this in their name")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--piglit", type=Path, default="/usr/lib/piglit")
    parser.add_argument("--darktable", type=Path, default="/usr/share/darktable/kernels")
    parser.add_argument("--resume", action="store_true", help="keep the verdicts that passed")
    options = parser.parse_args()
    options.part = options.part or PARTS
    options.runtime = options.runtime or ["pocl", "pocl-7.1"]
    return options


class Outcome:
    """What one command of cldbg did."""

    def __init__(self, *words):
        limit = ["timeout", "--kill-after=10", str(SECONDS_FOR_A_COMMAND)]
        finished = subprocess.run(
            [*limit, options.cldbg, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        self.status = finished.returncode
        self.text = finished.stdout

    def results(self):
        """The lines that give a test's verdict or compare a buffer, with its first wrong values."""
        return re.findall(
            r"^(?:(?:PASS|FAIL|SKIP): .*|  +\S+ .*(?:elements|expected).*)$",
            self.text,
            re.MULTILINE,
        )

    def cause(self):
        if self.status == TIMED_OUT:
            return f"it took more than {SECONDS_FOR_A_COMMAND} s"
        said = re.findall(r"^(?:.*error: .*|cldbg: (?!gdb's own view).*)$", self.text, re.MULTILINE)
        wrong = [line.strip() for line in self.results() if "expected" in line]
        return "; ".join(said[:1] + wrong[:1]) or f"status {self.status}"


def check_with_markers(kernel, runtime, work_item=None):
    """One run under gdb shows both the stop and the results."""
    choice = ["--work-item", work_item] if work_item else []
    commands = ["-ex", "work-item", "-ex", "delete", "-ex", "continue"]
    marked = Outcome("debug", kernel, "--runtime", runtime, *choice, "--batch", *commands)
    stop = re.search(r"^Work-item ([\d,]+) ", marked.text, re.MULTILINE)
    has_stopped = stop and work_item in (None, stop[1]) and "without markers" not in marked.text
    if has_stopped and "exited normally" in marked.text:
        return PASS, ""

    plain = Outcome("run", kernel, "--runtime", runtime, "--debug")
    if plain.status == 0:
        return FAIL, ("with markers: " if has_stopped else "no stop: ") + marked.cause()
    gives_wrong_results = plain.status == 1 and plain.results()
    if marked.results() == plain.results() and (has_stopped or not gives_wrong_results):
        return EXCEPTION, "it fails in the same way without markers: " + plain.cause()
    return FAIL, f"with markers: {marked.cause()}; without: {plain.cause()}"


def second_work_item(kernel):
    """The last of a launch's dimensions that has several work-items gets the id 1."""
    launch = kernel.read_text(errors="replace").rpartition("// cldbg: launch")[2]

    def sizes(option):
        found = re.search(option + r" ([\d,]+)", launch)
        return [int(size) for size in found[1].split(",")] if found else []

    global_size = sizes("--global")
    ids = sizes("--offset") or [0] * len(global_size)
    for dimension, size in reversed(list(enumerate(global_size))):
        if size > 1:
            ids[dimension] += 1
            return ",".join(map(str, ids))
    return None


def check_launch(kernel, runtime):
    work_item = second_work_item(kernel)
    verdict = check_with_markers(kernel, runtime, work_item)
    if verdict[0] == PASS and not work_item:
        return EXCEPTION, "it has one work-item, and stops in that"
    return verdict


def check_replay(kernel, runtime):
    replay = Outcome("run", kernel, "--runtime", runtime)
    if replay.status == 0:
        return (PASS, "") if replay.results() else (FAIL, "no output was compared")
    if runtime == options.runtime[0]:
        return FAIL, replay.cause()
    # OpenCL C lets two runtimes round differently.
    if Outcome("run", kernel, "--runtime", runtime, "--ulp", "16").status == 0:
        return EXCEPTION, f"it is within 16 ULP of {options.runtime[0]}'s output: {replay.cause()}"
    return FAIL, replay.cause()


def check_build(source, runtime):
    """A stop in a kernel beside the file's own shows that they all were built with markers."""
    kernel = options.folder / "darktable" / runtime.replace("/", "_") / source.name
    kernel.parent.mkdir(parents=True, exist_ok=True)
    kernel.write_text(
        f'#include "{source.resolve()}"\n'
        "// cldbg: launch --kernel beside_them --global 1 --arg out=0 --expect out=1\n"
        "kernel void beside_them(global int* out) { *out = 1; }\n"
    )
    return check_with_markers(kernel, runtime)


def captured_launches(part):
    """The first launch of each of the program's kernels, on the first runtime."""
    folder = options.folder / part
    if not (options.resume and (folder / "complete").exists()):
        shutil.rmtree(folder, ignore_errors=True)
        choice = ["--runtime", options.runtime[0], "--count", "1"]
        capture = Outcome("capture", *choice, "-o", folder, "--", *PROGRAMS[part])
        log = folder / "capture.log"
        if capture.status != 0 or re.search("^missed", log.read_text(), re.MULTILINE):
            sys.exit(f"{part}: the capture failed, or missed a launch:\n{capture.text}")
        (folder / "complete").touch()
    return sorted(folder.glob("launches/*/*.cl"))


def checks_of(part):
    """(what is shown, the item's name, the function that takes a runtime) for each check."""
    if part == "piglit":
        files = sorted(options.piglit.glob("tests/cl/program/execute/*.cl"))
        checks = {"same results with markers": check_with_markers}
    elif part == "darktable":
        files = sorted(options.darktable.glob("*.cl"))
        checks = {"builds with markers": check_build}
    else:
        files = captured_launches(part)
        checks = {"replays": check_replay, "stops, with the same results": check_launch}
    if not files:
        sys.exit(f"{part}: no kernel was found; docs/validation.md names the packages")
    for file in files:
        name = f"{file.parent.name}/{file.name}" if part in PROGRAMS else file.name
        if options.only in name:
            for claim, check in checks.items():
                yield claim, name, functools.partial(check, file)


def judge(key, check, runtime):
    """The verdict, from an earlier run if that is asked for."""
    file = options.folder / "verdicts" / hashlib.sha256(key.encode()).hexdigest()
    if options.resume and file.exists():
        return json.loads(file.read_text())
    verdict, reason = check(runtime)
    print(f"{verdict}: {key}{reason and ': '}{reason}", file=sys.stderr, flush=True)
    if verdict != FAIL:
        file.with_suffix(".new").write_text(json.dumps([verdict, reason]))
        file.with_suffix(".new").replace(file)
    return verdict, reason


def main():
    os.environ["POCL_CACHE_DIR"] = str(options.folder / "kernel-cache")
    os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:"
    os.environ["OPENCV_OPENCL_CACHE_ENABLE"] = "0"
    if not options.resume:
        shutil.rmtree(options.folder / "verdicts", ignore_errors=True)
    (options.folder / "verdicts").mkdir(parents=True, exist_ok=True)

    work = [(part, *check) for part in options.part for check in checks_of(part)]
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        pending = []
        for part, claim, name, check in work:
            for runtime in options.runtime:
                row = f"{part} on {runtime}, {claim}"
                pending.append((row, name, pool.submit(judge, f"{row}: {name}", check, runtime)))
        try:
            verdicts = [(row, name, *future.result()) for row, name, future in pending]
        finally:
            pool.shutdown(cancel_futures=True)

    counts = collections.defaultdict(collections.Counter)
    for row, name, verdict, reason in verdicts:
        counts[row][verdict] += 1
        if verdict != PASS:
            print(f"{verdict}: {row}: {name}: {reason}")
    for row, count in counts.items():
        print(f"{row}: {count[PASS]} pass, {count[EXCEPTION]} exceptions, {count[FAIL]} fail")
    return 0 if counts and all(it[PASS] and not it[FAIL] for it in counts.values()) else 1


if __name__ == "__main__":
    options = read_options()
    sys.exit(main())
