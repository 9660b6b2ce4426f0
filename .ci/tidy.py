#!/usr/bin/env python3
"""Run clang-tidy over a build's sources: tidy.py BUILD_DIR [FILE or FOLDER...]

clang-tidy spends nearly all its time in library headers, so the sources of a target are checked
together, as one translation unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        target = re.findall(r"CMakeFiles/(.+?)\.dir/", entry["command"])[-1]
        for source in sources_in(Path(entry["file"]).resolve(), build):
            if any(map(source.is_relative_to, wanted)):
                unit = units.setdefault(target, Unit(compiler_flags(entry["command"]), []))
                unit.sources.append(source)
    return sorted(units.values(), key=lambda unit: -len(unit.sources))


def check(unit: Unit) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".unit.cpp") as file:
        file.writelines(f'#include "{source}"\n' for source in sorted(unit.sources))
        file.flush()
        done = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
                               file.name, "--", "-ftemplate-backtrace-limit=2", *unit.flags],
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


def main() -> int:
    build, *wanted = (Path(argument).resolve() for argument in sys.argv[1:])
    units = plan(build, wanted or [ROOT])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(check, units))
    print(f"clang-tidy checked {len({path for unit in units for path in unit.sources})} sources")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
