"""Each path that uses threads gives the same result every time. ThreadSanitizer runs these."""

import subprocess
import unittest

from support.program import CAPTURE, TESTDATA, ProgramTest

MIXED = TESTDATA / "unbound-mixed.dnstap.zst"


def exact_part(value):
    if isinstance(value, list):
        return [exact_part(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: exact_part(member) for key, member in value.items()
            if key != "settings" and "resident" not in key}


class Threads(ProgramTest):
    def check_same(self, first, second):
        self.assertEqual(exact_part(first), exact_part(second))

    def test_compressed_mapped_and_piped_input(self):
        subprocess.run(["zstd", "-qd", CAPTURE, "-o", self.folder / "plain"], check=True)
        flags = ["--capacity", 500, "--verify", "--against", "baseline"]
        compressed = self.report("replay", CAPTURE, *flags)
        self.check_same(compressed, self.report("replay", "plain", *flags))
        with subprocess.Popen(["cat", self.folder / "plain"], stdout=subprocess.PIPE) as pipe:
            self.check_same(compressed, self.report("replay", "-", *flags, stdin=pipe.stdout))

    def test_merged_inputs_and_nodes(self):
        arguments = ["replay", CAPTURE, MIXED, "--nodes", 3, "--routing", "domain"]
        self.check_same(self.report(*arguments), self.report(*arguments))

    def test_a_text_log(self):
        arguments = ["replay", TESTDATA / "logs/bind.log"]
        self.check_same(self.report(*arguments), self.report(*arguments))

    def test_sweeps_do_not_depend_on_the_number_of_jobs(self):
        for flags in (["--policy", "lru,tinylfu,belady", "--capacity", "100,1000"],
                      ["--sample", "20%"], ["--vary", "min-ttl=0,60", "--memory", "64k"]):
            with self.subTest(flags):
                self.check_same(*(self.report("size", MIXED, *flags, "--jobs", n) for n in (1, 4)))

    def test_a_fleet_does_not_depend_on_the_number_of_jobs(self):
        one, three = (self.report("fleet", TESTDATA / "fleet/sites.csv", "--jobs", n)["fleet"]
                      for n in (1, 3))
        self.assertEqual((one["entries"], one["saved_bytes"]),
                         (three["entries"], three["saved_bytes"]))

    def test_anonymizing(self):
        (self.folder / "key").write_bytes(bytes(range(32)))
        outputs = [self.folder / name for name in ("first.dnstap", "second.dnstap")]
        for output in outputs:
            self.report("convert", CAPTURE, "-o", output, "--anonymize", "key")
        self.assertEqual(*(output.read_bytes() for output in outputs))

    def test_a_failure_on_the_reading_thread_ends_the_run(self):
        (self.folder / "cut.zst").write_bytes(CAPTURE.read_bytes()[:200_000])
        for command in "replay", "size":
            self.assertIn("cut.zst", self.failure(command, "cut.zst", "--strict"))


if __name__ == "__main__":
    unittest.main()
