"""Other programs that tests use. CI sets `DNSCACHESIM_ALL_TOOLS`, so that none is skipped."""

import os
import shutil
import unittest


def lack(what: str) -> None:
    """Ends the test."""
    if os.environ.get("DNSCACHESIM_ALL_TOOLS"):
        raise AssertionError(f"{what} is not installed")
    raise unittest.SkipTest(f"needs {what}")


def need(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            lack(program)
