"""`generate`: what it writes is what its options say."""

import gzip
import lzma
import subprocess
import unittest

from support.program import ProgramTest, codes, command_line

EVERYTHING = ["--responses", "3k", "--names", 500, "--cname", "30%", "--negative", "10%",
              "--dnssec", "30%", "--ecs", "20%", "--flood", "5%"]


class GenerateTest(ProgramTest):
    def generate(self, name, *options):
        self.run_program("generate", "-o", name, *options)
        return (self.folder / name).read_bytes()

    def test_both_formats_hold_the_same_well_formed_traffic(self):
        inputs = []
        for name in "a.pcap", "a.dnstap":
            self.generate(name, *EVERYTHING)
            report = self.report("inspect", name, "--strict")
            self.assertEqual(report["warnings"], [])
            inputs.append(report["input"])
        for key, value in ("queries", 3000), ("responses", 3000), ("lookups", 3000):
            self.assertEqual([seen[key] for seen in inputs], [value, value])
        self.assertEqual(inputs[0]["digest"], inputs[1]["digest"])

    def test_names_rate_and_queries_are_as_asked(self):
        self.generate("a.pcap", "--responses", 1001, "--names", 10, "--rate", 50, "--no-queries")
        seen = self.report("inspect", "a.pcap")["input"]
        self.assertEqual((seen["queries"], seen["distinct_questions"]), (0, 10))
        self.assertAlmostEqual(seen["span_seconds"], 20)

    def test_a_seed_fixes_the_bytes_and_a_short_run_starts_a_long_one(self):
        short = self.generate("a.pcap", "--responses", 100)
        self.assertTrue(self.generate("a.pcap", "--responses", 200).startswith(short))
        self.assertNotEqual(self.generate("a.pcap", "--responses", 100, "--seed", 2), short)

    def test_other_programs_decompress_it(self):
        plain = self.generate("a.pcap", *EVERYTHING)
        self.assertEqual(gzip.decompress(self.generate("a.pcap.gz", *EVERYTHING)), plain)
        self.assertEqual(lzma.decompress(self.generate("a.pcap.xz", *EVERYTHING)), plain)
        for extension, tool in ("zst", "zstd"), ("lz4", "lz4"), ("bz2", "bzip2"):
            packed = self.generate(f"a.pcap.{extension}", *EVERYTHING)
            self.assertEqual(subprocess.check_output([tool, "-dc"], input=packed), plain)

    def test_standard_output_gets_the_capture_and_nothing_else(self):
        piped = subprocess.check_output(
            command_line("generate", "-o", "-", "--output-format", "dnstap", "--responses", 50))
        self.assertEqual(piped, self.generate("a.dnstap", "--responses", 50))

    def test_the_report_describes_the_file(self):
        output = self.report("generate", "-o", "a.dnstap.zst", "--responses", 10)["output"]
        self.assertEqual(output["format"], "dnstap")
        self.assertEqual(output["file_bytes"], (self.folder / "a.dnstap.zst").stat().st_size)

    def test_a_misspelt_extension_draws_a_warning(self):
        for name, expected in ("a.dnstap.zstd", ["unknown_extension"]), ("plain.zst", []):
            self.assertEqual(codes(self.report("generate", "-o", name, "--responses", 1)), expected)

    def test_wrong_options_and_a_full_disk_leave_no_file(self):
        for options in ["--zipf", 11], ["--names", 0], ["--cname", "60%", "--negative", "60%"]:
            self.failure("generate", "-o", "a.pcap", *options, code=2)
        self.assertIn("/dev/full", self.failure("generate", "-o", "/dev/full"))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
