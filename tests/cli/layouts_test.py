"""`layouts`: its figures agree with each other, with `replay`, and from run to run."""

import csv
import statistics
import unittest

from support.program import CAPTURE, ProgramTest, choices, codes

QUICK = ["--repeats", 1, "--lookups", 100]


class LayoutsTest(ProgramTest):
    def test_the_ladder_on_the_standard_mix(self):
        rows = self.report("layouts", "--entries", "5k", "--fleet-entries", "1G", *QUICK)["layouts"]
        self.assertEqual([row["name"] for row in rows], choices("--layout"))
        for row in rows:
            self.assertEqual(row["entries"], 5000)
            self.assertEqual(row["payload_bytes_per_entry"], rows[0]["payload_bytes_per_entry"])
            self.assertAlmostEqual(sum(row["breakdown_per_entry"].values()), row["bytes_per_entry"])
            self.assertAlmostEqual(row["requested_bytes_per_entry"],
                                   row["bytes_per_entry"] - row["rounding_bytes_per_entry"])
            self.assertEqual(sorted(row["by_type"]), ["A", "AAAA", "TXT"])
        for before, after in zip(rows, rows[1:]):
            saved = before["bytes_per_entry"] - after["bytes_per_entry"]
            self.assertGreater(saved, 0)
            self.assertAlmostEqual(after["step_fleet_bytes"] / 1e9, saved)
            self.assertAlmostEqual(after["change"]["bytes_per_entry"],
                                   -saved / before["bytes_per_entry"])
        self.assertAlmostEqual(sum(row["step_fleet_bytes"] for row in rows[1:]),
                               rows[-1]["fleet_bytes"], delta=1)
        self.assertEqual(rows[0]["published"]["bytes_per_entry"], 953)

    def test_timings_are_the_median_of_their_samples(self):
        row, = self.report("layouts", "--layout", "packed,packed", "--entries", 500,
                           "--lookups", 100)["layouts"]
        for key in "inserts_per_second", "lookup_ns", "lookup_p99_ns":
            self.assertEqual(len(row[f"{key}_samples"]), 5)
            self.assertEqual(row[key], statistics.median(row[f"{key}_samples"]))

    def test_a_capture_gives_the_entries_that_a_replay_ends_with(self):
        self.run_program("generate", "-o", "a.pcap", "--responses", "3k", "--names", 800,
                         "--cname", "30%", "--negative", "10%", "--dnssec", "30%", "--ecs", "20%")
        row, = self.report("layouts", "a.pcap", "--layout", "baseline", *QUICK)["layouts"]
        memory = self.report("replay", "a.pcap", "--layout", "baseline")["memory"]
        self.assertEqual(row["entries"], memory["entries"])
        self.assertAlmostEqual(row["payload_bytes_per_entry"],
                               memory["payload_bytes"] / memory["entries"])

    def test_entries_limits_a_capture_and_few_draw_a_warning(self):
        report = self.report("layouts", CAPTURE, "--layout", "packed", "--entries", 100, *QUICK)
        self.assertEqual(report["layouts"][0]["entries"], 100)
        self.assertIn("few_entries", codes(report))

    def test_a_capture_with_nothing_to_store_fails_by_name(self):
        self.run_program("generate", "-o", "zero.pcap", "--responses", 10, "--ttl", 0)
        self.assertIn("zero.pcap", self.failure("layouts", "zero.pcap"))

    def test_an_option_for_reading_needs_something_to_read(self):
        self.assertIn("--limit needs an INPUT", self.failure("layouts", "--limit", 10, code=2))

    def test_compare_takes_the_same_answers_and_refuses_others(self):
        for name, seed in ("a.json", 1), ("b.json", 1), ("other.json", 2):
            self.run_program("layouts", "--layout", "packed", "--entries", 500, "--seed", seed,
                             "--export", name, *QUICK)
        self.run_program("compare", "a.json", "b.json", "--fail-above", "bytes_per_entry=0%")
        self.failure("compare", "a.json", "other.json")

    def test_csv_has_a_row_for_each_layout_and_html_has_the_charts(self):
        self.run_program("layouts", "--entries", 200, "--export", "a.csv", "--export", "a.html",
                         *QUICK)
        rows = list(csv.DictReader((self.folder / "a.csv").read_text().splitlines()))
        self.assertEqual([row["name"] for row in rows], choices("--layout"))
        self.assertEqual(float(rows[-1]["allocations_per_entry"]), 1)
        self.assertGreaterEqual((self.folder / "a.html").read_text().count("<svg"), 3)


if __name__ == "__main__":
    unittest.main()
