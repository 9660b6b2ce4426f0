"""What `convert` writes must replay as its input does."""

import collections
import struct
import subprocess
import unittest

from support.program import TESTDATA, ProgramTest, choices, codes

MIXED = TESTDATA / "unbound-mixed.pcap.zst"
ECS = TESTDATA / "unbound-ecs.dnstap.zst"
SHORT = ("--limit", 3000)
COMPRESSORS = {"zst": "zstd", "gz": "gzip", "xz": "xz", "lz4": "lz4", "bz2": "bzip2"}


class ConvertTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "key").write_bytes(bytes(range(32)))

    def outcome(self, *arguments):
        report = self.report("replay", *arguments)
        memory = {key: report["memory"][key]
                  for key in ("entries", "payload_bytes", "allocated_bytes")}
        return report["cache"], memory, set(codes(report))

    def trace(self, *arguments):
        self.output("convert", *arguments, "-o", "out.oracleGeneral")
        return list(struct.iter_unpack("<IQIq", (self.folder / "out.oracleGeneral").read_bytes()))

    def test_each_format_replays_the_same(self):
        for source in MIXED, ECS:
            plain = self.outcome(source, *SHORT, "--capacity", 300)
            for name in "out.pcap", "out.dnstap.zst", "out.PCAP.gz":
                with self.subTest(source.name, output=name):
                    self.output("convert", source, *SHORT, "-o", name)
                    self.assertEqual(self.outcome(name, "--capacity", 300), plain)
        self.assertEqual((self.folder / "out.PCAP.gz").read_bytes()[:2], b"\x1f\x8b")

    def test_each_compressor_writes_the_same_bytes_every_time(self):
        self.output("convert", MIXED, *SHORT, "-o", "out.pcap")
        plain = (self.folder / "out.pcap").read_bytes()
        for extension, tool in COMPRESSORS.items():
            with self.subTest(tool):
                first, second = (self.folder / f"{name}.pcap.{extension}" for name in "ab")
                for path in first, second:
                    self.output("convert", MIXED, *SHORT, "-o", path, env={"PATH": ""})
                self.assertEqual(first.read_bytes(), second.read_bytes())
                self.assertEqual(subprocess.check_output([tool, "-dc", first]), plain)
        gzip_time_stamp = (self.folder / "a.pcap.gz").read_bytes()[4:8]
        self.assertEqual(gzip_time_stamp, bytes(4))

    def test_a_failure_before_the_first_byte_leaves_no_file(self):
        for extension in COMPRESSORS:
            self.assertIn("nothing to replay", self.failure(
                "convert", MIXED, "--server", "192.0.2.1", "-o", f"out.oracleGeneral.{extension}"))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["key"])

    def test_a_log_becomes_a_capture_with_the_same_lookups(self):
        for name in "bind.log", "unbound.log", "coredns.log", "zeek.log", "queries.csv":
            with self.subTest(name):
                self.output("convert", TESTDATA / "logs" / name, "-o", "out.pcap")
                cache, _, warnings = self.outcome("out.pcap")
                self.assertEqual((cache["lookups"], cache["hits"]), (14, 6))
                self.assertLessEqual(warnings, {"short_capture"})

    def test_anonymizing_changes_no_hits_or_footprint(self):
        settings = [("--layout", layout, "--memory", "64KiB") for layout in choices("--layout")
                    if layout != "dense"]  # whose names take more room once they look random
        settings += [("--resolver", name, "--recursion", "off") for name in choices("--resolver")]
        for source, chosen in (MIXED, settings), (ECS, [("--capacity", 300)]):
            self.output("convert", source, *SHORT, "-o", "out.dnstap", "--anonymize", "key")
            self.assertNotIn(b"\4test\0", (self.folder / "out.dnstap").read_bytes())
            for flags in chosen:
                with self.subTest(source.name, flags=flags):
                    self.assertEqual(self.outcome("out.dnstap", *flags),
                                     self.outcome(source, *SHORT, *flags))

    def test_a_sample_keeps_all_the_lookups_of_some_names(self):
        whole, part = (collections.Counter(row[1] for row in self.trace(MIXED, "--sample", share))
                       for share in ("100%", "25%"))
        self.assertAlmostEqual(len(part) / len(whole), 0.25, delta=0.05)
        self.assertEqual(part, {key: whole[key] for key in part})

    def test_a_time_range_is_kept(self):
        seconds = [row[0] for row in self.trace(TESTDATA / "logs/queries.csv", "--since", "2s",
                                                "--until", "5s")]
        self.assertEqual(seconds, [1773482403, 1773482404, 1773482405])

    def test_the_trace_gives_each_next_access(self):
        rows = self.trace(TESTDATA / "logs/unbound.pcap")
        self.assertEqual([row[3] for row in rows],
                         [3, 14, 13, 10, 11, 12, -1, -1, -1, -1, -1, -1, -1, -1])
        self.assertEqual([row[2] for row in rows[:3]], [61, 57, 61])

    def test_a_failure_leaves_no_file(self):
        (self.folder / "short").write_bytes(b"password")
        self.assertIn("short: a key needs at least 16 bytes",
                      self.failure("convert", MIXED, "-o", "out.pcap", "--anonymize", "short"))
        self.assertIn("--sample keeps none",
                      self.failure("convert", TESTDATA / "logs/bind.log", "-o", "out.pcap",
                                   "--sample", "0.001%"))
        self.assertIn("--output-format", self.failure("convert", MIXED, "-o", "out.txt", code=2))
        self.assertIn("will not overwrite",
                      self.failure("convert", MIXED, "-o", "key", "--output-format", "pcap",
                                   "--anonymize", "key"))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["key", "short"])


if __name__ == "__main__":
    unittest.main()
