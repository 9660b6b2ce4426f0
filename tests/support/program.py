"""Runs the built program for the end-to-end tests."""

import functools
import json
import os
import re
import resource
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
CAPTURE = TESTDATA / "unbound-full.pcap.zst"
PROGRAM = Path(os.environ.get("DNSCACHESIM", ROOT / "build/dnscachesim")).resolve()
SANITIZED = bool(os.environ.get("DNSCACHESIM_SANITIZE"))
TIMEOUT_SECONDS = 600


def command_line(*arguments: object) -> list[str]:
    return [str(word) for word in (PROGRAM, *arguments)]


@functools.cache
def choices(flag: str) -> list[str]:
    """The names in one of the program's registries, as it lists them for an unknown one."""
    done = subprocess.run(command_line("replay", flag, "?"), capture_output=True, encoding="utf-8")
    listed = re.search(r"(?:one of|choose from) (.+) \(see", done.stderr)
    assert listed, done.stderr
    return listed[1].split(", ")


def codes(report: Any) -> list[str]:
    return [warning["code"] for warning in report["warnings"]]


def limited(kind: int, size: int) -> Callable[[], None]:
    """A `preexec_fn` that sets one resource limit."""
    return lambda: resource.setrlimit(kind, (size, size))


class ProgramTest(unittest.TestCase):
    """Each test runs the program in a scratch folder of its own, `self.folder`."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_program(self, *arguments: object, code: int = 0,
                    **options: Any) -> "subprocess.CompletedProcess[str]":
        """Checks the exit code. `options` are those of `subprocess.run`."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(command_line(*arguments), cwd=self.folder, stderr=subprocess.PIPE,
                              encoding="utf-8", timeout=TIMEOUT_SECONDS, **options)
        self.assertEqual(done.returncode, code, f"{done.args}\n{done.stderr}")
        return done

    def output(self, *arguments: object, **options: Any) -> str:
        return self.run_program(*arguments, **options).stdout

    def report(self, *arguments: object, **options: Any) -> Any:
        return json.loads(self.output(*arguments, "--format", "json", **options))

    def failure(self, *arguments: object, code: int = 1, **options: Any) -> str:
        """The one line of a run that fails and prints no report."""
        done = self.run_program(*arguments, code=code, **options)
        self.assertFalse(done.stdout)
        self.assertRegex(done.stderr, r"\Adnscachesim: .+\n\Z")
        return done.stderr

    def tool(self, *command: object) -> "subprocess.CompletedProcess[str]":
        """Runs another program, which must succeed."""
        done = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True,
                              encoding="utf-8", stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def start(self, *arguments: object, **options: Any) -> "subprocess.Popen[Any]":
        """A run that goes on in the background, at most until the test ends."""
        process = subprocess.Popen(command_line(*arguments), cwd=self.folder, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def endless_traffic(self, *arguments: object) -> Any:
        """A pipe from `generate`, given these further options."""
        return self.start("generate", "-o", "-", "--responses", "1T", *arguments,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
