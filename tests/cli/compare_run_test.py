"""`compare --run`. Real timings decide nothing here: where they matter, builds are scripted."""

import json
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support.plugins import build_variant
from support.program import CAPTURE, PROGRAM, SANITIZED, ProgramTest, codes

SAVED = Path(__file__).parent / "schema-1/layouts.json"
SMALL = ["--entries", 300, "--lookups", 100]
# Its nth run takes the nth time, and inserts slow down as lookups do.
SCRIPT = """#!{python}
import json, pathlib
log = pathlib.Path("log")
log.write_text(log.read_text() + {name!r})
times = {times}
time = times[(log.read_text().count({name!r}) - 1) % len(times)]
result = json.load(open({saved!r}))
result["layouts"][-1].update(lookup_ns=time, inserts_per_second=1e9 / time)
print(json.dumps(result))
"""


def metric(report, end):
    [found] = [row for row in report["metrics"] if row["metric"].endswith(end)]
    return found


class ScriptedBuilds(ProgramTest):
    DRIFTING = [100, 300, 150, 500, 120, 250, 400, 110, 200, 350]

    def judge(self, base, new, *arguments, code=0):
        (self.folder / "log").write_text("")
        for name, times in ("a", base), ("b", new):
            (self.folder / name).write_text(
                SCRIPT.format(python=sys.executable, name=name, times=times, saved=str(SAVED)))
            (self.folder / name).chmod(0o755)
        return self.report("compare", "--run", "a", "./b", *arguments, code=code)

    def test_builds_take_turns_so_that_drift_cancels(self):
        report = self.judge(self.DRIFTING, [1.3 * time for time in self.DRIFTING],
                            "--fail-above=lookup_ns=10%", "--fail-above=inserts_per_second=25%",
                            code=3)
        self.assertEqual((self.folder / "log").read_text(), "abba" * 5)
        lookups = metric(report, "packed.lookup_ns")
        self.assertEqual(lookups["base_samples"], self.DRIFTING)
        self.assertAlmostEqual(lookups["change_low"], 0.3)
        inserts = metric(report, "packed.inserts_per_second")
        self.assertEqual((lookups["regression"], inserts["regression"], inserts["verdict"]),
                         (True, False, "worse"))

    def test_one_wild_round_fails_nothing_and_costs_more_rounds(self):
        report = self.judge([100], [900] + [100] * 19, "--fail-above=lookup_ns=10%")
        self.assertEqual((report["comparison"]["rounds"], codes(report)), (20, []))

    def test_an_interval_around_the_limit_passes_with_a_warning(self):
        report = self.judge([100], [100, 140], "--fail-above=lookup_ns=10%", "--rounds=12")
        self.assertGreater(metric(report, "packed.lookup_ns")["change"], 0.1)
        self.assertEqual((report["comparison"]["rounds"], codes(report)), (12, ["gate_undecided"]))


class RealBuilds(ProgramTest):
    def judge(self, *arguments, code=0):
        return json.loads(self.output("compare", "--run", "--rounds=8", "--format=json", *arguments,
                                      *SMALL, code=code))

    def test_a_program_against_itself_on_a_capture(self):
        report = self.judge(PROGRAM, PROGRAM, "--fail-above=bytes_per_entry=0%", "--", CAPTURE,
                            "--layout=packed", "--limit=500")
        self.assertEqual(len(metric(report, "packed.lookup_ns")["new_samples"]), 8)
        self.assertEqual(metric(report, "packed.bytes_per_entry")["verdict"], "same")

    @unittest.skipIf(SANITIZED, "a sanitizer replaces malloc")
    def test_two_builds_of_a_plugin(self):
        report = self.judge(build_variant(self, "plain"), build_variant(self, "pads"),
                            "--fail-above=bytes_per_entry=50%", "--", code=3)
        self.assertTrue(metric(report, "pads.bytes_per_entry")["regression"])

    def test_a_build_that_fails_is_named(self):
        plain, corrupts = build_variant(self, "plain"), build_variant(self, "corrupts")
        for builds, cause in [([PROGRAM, "./absent"], "./absent: cannot be run: No such file"),
                              ([PROGRAM, "/bin/true"], "true: printed no result"),
                              ([plain, corrupts], "corrupts.so: .*gave a wrong answer to")]:
            self.assertRegex(self.failure("compare", "--run", *builds, "--", *SMALL), cause)
        self.assertIn("there is no option --entires",
                      self.failure("compare", "--run", PROGRAM, PROGRAM, "--", "--entires=5"))

    def test_wrong_usage(self):
        for arguments, cause in [(["--run", PROGRAM, "a.so"], "not one of each"),
                                 (["a.json", "b.json", "--rounds=9"], "requires --run"),
                                 (["a.json", "b.json", "c.json"], "requires --run")]:
            self.assertIn(cause, self.failure("compare", *arguments, code=2))

    def test_ctrl_c_gives_no_verdict(self):
        build = self.folder / "endless"
        build.write_text("#!/bin/sh\ntouch started\nexec sleep 600\n")
        build.chmod(0o755)
        run = self.start("compare", "--run", build, build, "--format=json", stdout=subprocess.PIPE,
                         stderr=subprocess.DEVNULL)
        while not (self.folder / "started").exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        report = json.loads(run.communicate()[0])
        self.assertEqual((run.returncode, report["partial"], "metrics" in report),
                         (130, True, False))


if __name__ == "__main__":
    unittest.main()
