#!/usr/bin/env python3
"""Run clang-tidy over a build's sources: tidy.py BUILD_DIR [FILE or FOLDER...]

clang-tidy spends nearly all its time in library headers, so sources that share their flags are
checked together, as one translation unit. Those whose private names clash go in separate units.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES_PER_UNIT = 24


@dataclass
class Unit:
    flags: tuple[str, ...]
    sources: list[Path]


def compiler_flags(command: str) -> tuple[str, ...]:
    words = shlex.split(command)
    return tuple(word for word in words[1:words.index("-o")] if not word.startswith("-W"))


def sources_in(file: Path, build: Path) -> list[Path]:
    """A file that CMake has made includes the sources of one folder."""
    if not file.is_relative_to(build):
        return [file]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text())]


def plan(build: Path, wanted: list[Path]) -> list[Unit]:
    by_flags: dict[tuple[str, ...], set[Path]] = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for source in sources_in(Path(entry["file"]).resolve(), build):
            if any(map(source.is_relative_to, wanted)):
                by_flags[compiler_flags(entry["command"])].add(source)
    units = [Unit(flags, sorted(sources)[start:start + SOURCES_PER_UNIT])
             for flags, sources in by_flags.items()
             for start in range(0, len(sources), SOURCES_PER_UNIT)]
    return sorted(units, key=lambda unit: -len(unit.sources))


def run_on(unit: Unit, before: list[str], after: list[str]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".unit.cpp") as file:
        file.writelines(f'#include "{source}"\n' for source in unit.sources)
        file.flush()
        return subprocess.run([*before, file.name, *after, *unit.flags], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def clashing(unit: Unit) -> set[Path]:
    """The sources that do not compile after those before them."""
    if len(unit.sources) == 1:
        return set()
    found, current = set(), unit.sources[-1]
    output = run_on(unit, ["clang++"], ["-fsyntax-only", "-w", "-ferror-limit=0"]).stdout
    for line in output.splitlines():
        if included := re.match(r"In file included from .*\.unit\.cpp:(\d+):", line):
            current = unit.sources[int(included[1]) - 1]
        elif " error: " in line:
            found.add(current)
    return found


def check(unit: Unit) -> bool:
    apart: list[Path] = []
    while clashes := clashing(unit):
        staying = [source for source in unit.sources if source not in clashes] or unit.sources[:1]
        apart += [source for source in unit.sources if source not in staying]
        unit = Unit(unit.flags, staying)
    tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    done = run_on(unit, tidy, ["--", "-ftemplate-backtrace-limit=2"])
    if done.returncode != 0:
        print(done.stdout, flush=True)
    rest_passed = not apart or check(Unit(unit.flags, apart))
    return done.returncode == 0 and rest_passed


def main() -> int:
    build, *wanted = (Path(argument).resolve() for argument in sys.argv[1:])
    units = plan(build, wanted or [ROOT])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(check, units))
    print(f"clang-tidy checked {sum(len(unit.sources) for unit in units)} sources")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
