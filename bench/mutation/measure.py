#!/usr/bin/python3
"""Measures what cldbg's suite and GDB's own five scripts cover and catch: docs/validation.md."""

import argparse
import random
import re
import subprocess
from pathlib import Path

from programs import HERE, covered_gdb, mutated_gdb
from runs import ROOT, Campaign, Runner


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="cldbg's build folder")
    parser.add_argument("folder", type=Path, help="the scratch folder")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample of mutants")
    parser.add_argument("--count", type=int, default=300, help="the size of the sample")
    parser.add_argument("--only", choices=["cldbg", "gdb"], help="measure one of the two suites")
    parser.add_argument("--no-coverage", action="store_true", help="leave out coverage")
    parser.add_argument("--resume", action="store_true", help="reuse the runs of unchanged tests")
    options = parser.parse_args()
    options.tools, options.folder = options.tools.resolve(), options.folder.resolve()
    if not re.fullmatch(r"[\w/.+-]+", str(options.folder)):
        parser.error(f"{options.folder}: GDB's Makefiles need a path of plain characters")
    if options.count < 0:
        parser.error("--count cannot be negative")
    return options


def own_tests(tools: Path) -> list[Path]:
    names = subprocess.check_output([tools / "cldbg", "test", "--list"], text=True).splitlines()
    return [
        ROOT / name if name.startswith("kernels/") else ROOT / "testsuite" / name for name in names
    ]


def gdb_tests(folder: Path) -> list[Path]:
    return sorted(folder.glob("gdb/gdb/testsuite/gdb.opencl/*.exp"))


def read_labels() -> dict[str, str]:
    """The kind that harmless.txt gives each of its mutants."""
    labels, kind = {}, ""
    for line in (HERE / "harmless.txt").read_text().splitlines():
        if line.startswith(" "):
            file, *places = line.split()
            labels.update({f"{file}:{place}": kind for place in places})
        else:
            kind = line.partition(":")[0]
    return labels


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.1f}%)"


def report_coverage(campaign: Campaign, folder: Path) -> None:
    gdb = covered_gdb(folder)
    gdb.with_name("opencl-lang.gcda").unlink(missing_ok=True)
    # A test is left out if quicker ones reach every switch in the file that it reaches.
    left = {n for n, mutant in enumerate(campaign.mutants) if mutant.name.startswith("opencl-lang")}
    for test in campaign.tests:
        reached = dict(campaign.unmutated[test].infections).keys()
        if left & reached:
            left -= reached
            campaign.runner.run_anew(gdb, test, [])
    command = ["llvm-cov", "gcov", "--stdout", "-b", "-c", str(gdb.with_name("opencl-lang.gcda"))]
    files = subprocess.check_output(command, cwd=folder / "build/gdb", text=True).split(":Source:")
    text = next(file for file in files if file.split("\n")[0].endswith("/opencl-lang.c"))
    lines = re.findall(r"^ *(\d+|#+): *(\d+):", text, re.MULTILINE)
    missed = [number for count, number in lines if "#" in count]
    branches = re.findall(r"^branch +\d+ (.*)", text, re.MULTILINE)
    taken = [branch for branch in branches if re.match("taken [1-9]", branch)]
    print(f"  lines of opencl-lang.c: {share(len(lines) - len(missed), len(lines))}")
    print(f"  its branches: {share(len(taken), len(branches))}")
    print(f"  lines that never ran: {' '.join(missed)}", flush=True)


def report_mutants(campaign: Campaign, kinds: dict[int, str], listing: Path) -> None:
    mutants, caught = campaign.mutants, campaign.caught
    harmful = [number for number, kind in kinds.items() if kind == "harmful"]
    groups = {
        "that change behaviour for a kernel": harmful,
        "the same in opencl-lang.c": [
            n for n in harmful if mutants[n].name.startswith("opencl-lang")
        ],
        "that change any behaviour": [
            number for number, kind in kinds.items() if kind != "equivalent"
        ],
        "all of the sample": list(kinds),
    }
    for name, group in groups.items():
        print(f"  caught, {name}: {share(len(caught.keys() & group), len(group))}")
    print(f"  {listing} has each mutant's result", flush=True)
    with listing.open("w") as file:
        for number, kind in kinds.items():
            result = caught.get(number, "survived")
            print(mutants[number].name, mutants[number].function, kind, result, file=file)


def main() -> None:
    options = read_options()
    folder = options.folder
    if not (folder / "build/gdb/data-directory/python").exists():
        subprocess.run([HERE / "build-gdb.sh", folder], check=True)
    gdb, mutants = mutated_gdb(folder)
    runner = Runner(options.tools, folder, gdb, len(mutants), options.resume)
    order = random.Random(options.seed).sample(range(len(mutants)), len(mutants))
    labels = read_labels()
    kinds = {n: labels.get(mutants[n].name, "harmful") for n in sorted(order[: options.count])}
    print(f"{len(kinds)} of {len(mutants)} mutants, with seed {options.seed}")

    suites = {"cldbg": own_tests(options.tools), "gdb": gdb_tests(folder)}
    for name in [options.only] if options.only else suites:
        print(f"{name}'s suite", flush=True)
        campaign = Campaign(runner, suites[name], mutants)
        red = [line for run in campaign.unmutated.values() for line in run.red]
        if red and name == "cldbg":
            raise SystemExit(f"the suite is red with no mutant: {red[0]}")
        if not options.no_coverage:
            report_coverage(campaign, folder)
        for number, kind in kinds.items():
            if kind == "harmful":
                campaign.try_likeliest(number)
        campaign.try_the_rest(list(kinds))
        for number in campaign.caught:
            if kinds[number] != "harmful":
                print(f"  {mutants[number].name} was caught, so it is not {kinds[number]}")
                kinds[number] = "harmful"
        report_mutants(campaign, kinds, folder / f"{name}-{options.seed}.txt")


if __name__ == "__main__":
    main()
