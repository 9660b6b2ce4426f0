"""SIGTERM ends a run soon, whatever it is doing. Left alone, each of these would go on for long."""

import json
import os
import subprocess
import time
import unittest

from support.program import CAPTURE, SANITIZED, TIMEOUT_SECONDS, ProgramTest, choices


class StoppingTest(ProgramTest):
    def stopped_size(self, responses, *flags):
        self.run_program("generate", "-o", "t.dnstap", "--responses", responses, "--no-queries")
        run = self.start("size", "-", *flags, "--export", "a.json", stdin=subprocess.PIPE,
                         stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        run.stdin.write((self.folder / "t.dnstap").read_bytes()[:-99])  # returns once nearly read
        run.stdin.flush()
        run.terminate()
        self.assertEqual(run.wait(TIMEOUT_SECONDS), 130)
        return json.loads((self.folder / "a.json").read_text())

    @unittest.skipIf(SANITIZED, "too long without optimization")
    def test_size_does_not_sweep_all_that_it_has_read(self):
        capacities = ",".join(str(1000 * n) for n in range(1, 101))
        report = self.stopped_size("300k", "--resolver", "bind", "--capacity", capacities,
                                   "--policy", ",".join(choices("--policy")), "--jobs", 1)
        self.assertTrue(report["partial"])
        self.assertGreater(report["ceiling"]["hits"], 0)
        self.assertLess(sum(len(curve["points"]) for curve in report["curves"]), 1200)
        self.assertIsNone(report["recommendation"])

    def test_a_pipe_that_nobody_reads_holds_nothing_up(self):
        for arguments in (["generate", "-o", "-", "--responses", "1T"],
                          ["inspect", CAPTURE, "--dump"],
                          ["replay", CAPTURE, "--export", "a.json"]):
            with self.subTest(arguments[0]):
                read_end, write_end = os.pipe()
                with open(read_end), open(write_end, "wb", buffering=0) as pipe:
                    os.set_blocking(write_end, False)
                    while pipe.write(bytes(4096)):
                        pass
                    os.set_blocking(write_end, True)
                    run = self.start(*arguments, stdout=pipe, stderr=subprocess.PIPE)
                    while "pipe_write" not in open(f"/proc/{run.pid}/wchan").read():
                        self.assertIsNone(run.poll())
                        time.sleep(0.01)
                    run.terminate()
                    self.assertIn(b"waiting for its reader", run.communicate(timeout=60)[1])
                self.assertEqual(run.returncode, 130)
        self.assertIn("cache", json.loads((self.folder / "a.json").read_text()))


if __name__ == "__main__":
    unittest.main()
