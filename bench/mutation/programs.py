"""Links copies of the GDB that build-gdb.sh made, each with some files compiled differently."""

import json
import shlex
import subprocess
from dataclasses import asdict
from pathlib import Path

from mutate import TARGETS, Mutant, Mutator

HERE = Path(__file__).resolve().parent
COMPILE = "$(CXX) -x c++ $(CXX_DIALECT) $(INTERNAL_CFLAGS) $(CXXFLAGS) -include-pch common.pch"


def run_recipe(folder: Path, recipe: str) -> str:
    """Runs a shell command with the variables of GDB's Makefile."""
    command = ["make", "-s", "--no-print-directory", "--eval", f"recipe: ; {recipe}", "recipe"]
    return subprocess.check_output(command, cwd=folder / "build/gdb", text=True)


def link_copy(folder: Path, program: Path, sources: dict[str, Path], flags: str) -> None:
    """SOURCES take the place of the files of GDB's that are their keys."""
    program.parent.mkdir(exist_ok=True)
    objects = [f"{program.parent}/{source.stem}.o" for source in sources.values()]
    for (file, source), output in zip(sources.items(), objects):
        neighbours = (folder / "gdb/gdb" / file).parent
        run_recipe(folder, f"{COMPILE} {flags} -iquote {neighbours} -c {source} -o {output}")
    replaced = " ".join(file.removesuffix(".c") + ".o" for file in sources)
    data = program.with_name("data-directory")
    data.unlink(missing_ok=True)
    data.symlink_to(folder / "build/gdb/data-directory")
    run_recipe(
        folder,
        f"$(CC_LD) $(INTERNAL_LDFLAGS) {flags} -o {program} gdb.o {' '.join(objects)} "
        f"$(filter-out {replaced},$(LIBGDB_OBS)) $(TDEPLIBS) $(CLIBS) $(LOADLIBES)",
    )


def covered_gdb(folder: Path) -> Path:
    """A GDB that counts the lines and branches of opencl-lang.c."""
    program = folder / "covered/gdb"
    if not program.exists():
        source = folder / "gdb/gdb/opencl-lang.c"
        link_copy(folder, program, {source.name: source}, "--coverage")
    return program


def mutated_gdb(folder: Path) -> tuple[Path, list[Mutant]]:
    """A GDB with every mutant behind a switch, and the mutants in the order of their numbers."""
    program = folder / "mutated/gdb"
    listing = program.with_name("mutants.json")
    makers = [HERE / "mutate.py", HERE / "switches.hpp"]
    if listing.exists() and all(listing.stat().st_mtime > file.stat().st_mtime for file in makers):
        return program, [Mutant(**fields) for fields in json.loads(listing.read_text())]

    program.parent.mkdir(exist_ok=True)
    flags = run_recipe(
        folder, "echo $(CXX_DIALECT) $(filter -I% -DHAVE%,$(INTERNAL_CFLAGS))"
    ).split()
    flags += ["-x", "c++", f"-working-directory={folder}/build/gdb"]
    mutants: list[Mutant] = []
    sources = {file: program.with_name(Path(file).name) for file in TARGETS}
    for file, source in sources.items():
        text = Mutator(folder / "gdb/gdb", file, flags, mutants).source()
        source.write_text(text, encoding="latin-1")
    switches = shlex.quote(str(HERE / "switches.hpp"))
    link_copy(folder, program, sources, f"-DMUTANT_COUNT={len(mutants)} -include{switches}")
    listing.write_text(json.dumps([asdict(mutant) for mutant in mutants]))
    return program, mutants
