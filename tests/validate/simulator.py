"""Runs the program under test."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Simulator:
    def __init__(self, binary: Path) -> None:
        self._binary = binary.resolve()

    def report(self, command: str, capture: Path, profile: str, *flags: object) -> Any:
        argv = [self._binary, command, capture, "--resolver", profile, *flags, "--format", "json"]
        done = subprocess.run([str(word) for word in argv], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip())
        return json.loads(done.stdout)


def profile_name(resolver: str, version: str) -> str:
    return f"{resolver}@{version.rsplit('.', 1)[0]}"
