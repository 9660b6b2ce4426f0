"""`size` against libCacheSim's miss counts, and against `replay`."""

import csv
import random
import subprocess
import unittest

from support.program import CAPTURE, SANITIZED, TESTDATA, ProgramTest, choices, codes

VARIANTS_DIFFER_BY = {"s3fifo": 0.05, "tinylfu": 0.08}


class SizeTest(ProgramTest):
    @unittest.skipIf(SANITIZED, "too long without optimization")
    def test_miss_counts_equal_libcachesims(self):
        keys = subprocess.check_output(["zstd", "-dc", TESTDATA / "policies/shifting.txt.zst"])
        rows = (f"1700000000,k{int(key)}.test,A,3600\n" for key in keys.split())
        (self.folder / "keys.csv").write_text("time,name,type,ttl\n" + "".join(rows))
        table = (TESTDATA / "policies/misses.tsv").read_text().splitlines()
        expected = list(csv.DictReader(table, delimiter="\t"))
        self.assertEqual(len(expected), 24)
        report = self.report("size", "keys.csv", "--capacity", "100,1000,10000",
                             "--policy", ",".join({row["policy"] for row in expected}))
        misses = {(curve["policy"], point["capacity"]): point["misses"]
                  for curve in report["curves"] for point in curve["points"]}
        for row in expected:
            with self.subTest(**row):
                want = int(row["misses"])
                self.assertAlmostEqual(misses[row["policy"], int(row["capacity"])], want,
                                       delta=want * VARIANTS_DIFFER_BY.get(row["policy"], 0))

    def test_every_point_equals_a_replay(self):
        capture = TESTDATA / "unbound-mixed.dnstap.zst"
        every_policy = ",".join(choices("--policy"))
        cases = [
            (every_policy, ["--memory", "48KiB", "--sweep-interval", 7]),
            (every_policy, ["--capacity", 300, "--prefetch", "30%", "--serve-stale", 5]),
            ("arc", ["--memory", "256KiB", "--layout", "baseline", "--warmup", 10]),
            ("s3fifo", ["--memory", "64k", "--resolver", "unbound@1.17", "--nodes", 2]),
            ("sieve", ["--capacity", 300, "--resolver", "bind"]),
            ("lru", ["--capacity", 100, "--resolver", "coredns", "--fetch-time", "80ms"]),
            ("lru", ["--capacity", 300, "--fetch-time", "80ms", "--nodes", 3]),
        ]
        for policies, flags in cases[2 if SANITIZED else 0:]:
            for curve in self.report("size", capture, "--policy", policies, *flags)["curves"]:
                with self.subTest(policy=curve["policy"], flags=flags):
                    replay = self.report("replay", capture, "--policy", curve["policy"], *flags)
                    whole = {**replay["cache"], **replay["memory"]}
                    self.assertEqual(curve["points"][0]["latency"], replay["latency"])
                    for key in ("hits", "joined", "failed", "upstream_fetches", "entries",
                                "allocated_bytes"):
                        self.assertEqual(curve["points"][0][key], whole[key], key)

    def test_the_recommendation_is_within_a_tenth(self):
        advice = self.report("size", CAPTURE, "--target-hit-rate", "50%")["recommendation"]
        for scale, reaches in (1, True), (0.9, False):
            replay = self.report("replay", CAPTURE, "--capacity", int(advice["capacity"] * scale))
            self.assertEqual(replay["cache"]["hit_rate"] >= 0.5, reaches)

    def test_a_target_out_of_reach_is_explained(self):
        report = self.report("size", CAPTURE, "--target-hit-rate", "90%")
        self.assertIn("target_out_of_reach", codes(report))
        self.assertTrue(report["recommendation"]["target_out_of_reach"])
        self.assertAlmostEqual(report["recommendation"]["hit_rate"],
                               report["ceiling"]["hit_rate"], delta=0.01)

    def test_lines_to_paste_are_for_the_resolvers_own_policy(self):
        flags = ["size", CAPTURE, "--resolver", "unbound", "--memory", "512k", "--policy"]
        advice = self.report(*flags, "tinylfu,lru")["recommendation"]
        self.assertEqual(advice["policy"], "lru")
        self.assertIn("msg-cache-size", " ".join(advice["configuration"]))
        self.assertNotIn("configuration", self.report(*flags, "belady")["recommendation"])

    def test_threads_change_nothing(self):
        one, many = (self.report("size", CAPTURE, "--policy", "random,tinylfu", "--jobs", jobs)
                     for jobs in (1, 5))
        self.assertEqual(one, many)

    def test_each_variant_equals_its_own_replay(self):
        report = self.report("size", CAPTURE, "--capacity", 500, "--vary", "min-ttl=0,1m")
        self.assertEqual([curve["variant"] for curve in report["curves"]],
                         ["min-ttl=0", "min-ttl=1m"])
        replay = self.report("replay", CAPTURE, "--capacity", 500, "--min-ttl", 60)
        self.assertEqual(report["curves"][1]["points"][0]["hits"], replay["cache"]["hits"])

    def test_every_combination_equals_its_own_replay(self):
        for varied in [{"resolver": ["kresd", "dnsdist"], "traffic": ["1x", "2x"]},
                       {"nodes": ["1", "3"], "routing": ["random", "name"]}]:
            flags = [f"--vary={name}={','.join(values)}" for name, values in varied.items()]
            curves = self.report("size", CAPTURE, "--capacity", 500, *flags)["curves"]
            self.assertEqual(len(curves), 4)
            for curve in curves:
                with self.subTest(curve["variant"]):
                    same = [f"--{setting}" for setting in curve["variant"].split(", ")]
                    if "--nodes=1" in same:
                        same = []
                    replay = self.report("replay", CAPTURE, "--capacity", 500, *same)
                    self.assertEqual(curve["points"][0]["hits"], replay["cache"]["hits"])

    def test_an_unlimited_cache_is_not_said_to_hold_fewer_than_are_live(self):
        flags = ["size", CAPTURE, "--max-ttl", 3, "--sweep-interval", 1]
        ceiling = self.report(*flags)["ceiling"]
        self.assertLess(ceiling["entries"], ceiling["peak_live_entries"])
        self.assertIn(f"with at most {ceiling['peak_live_entries']:,} entries live at once.",
                      self.output(*flags))

    def write_mostly_short_lived(self):
        """Names that last and come back, among many that expire at once and crowd them out."""
        draw = random.Random(1)
        rows = (f"{1_700_000_000 + i // 50},k{draw.randrange(100)}.test,A,3600\n" if i % 5 == 0 else
                f"{1_700_000_000 + i // 50},once{i}.test,A,1\n" for i in range(20_000))
        (self.folder / "t.csv").write_text("time,name,type,ttl\n" + "".join(rows))

    def test_a_policy_that_needs_much_less_is_mentioned_on_a_real_run(self):
        self.write_mostly_short_lived()
        for flags in [], ["--nodes", 2]:
            report = self.report("size", "t.csv", *flags)
            advice = report.pop("policy_advice")
            self.assertEqual(report, self.report("size", "t.csv", "--policy", "lru", *flags))
            replay = self.report("replay", "t.csv", "--policy", advice["policy"],
                                 "--memory", advice["memory_limit"], *flags)
            self.assertEqual(advice["reached_hit_rate"], replay["cache"]["hit_rate"])
            self.assertGreaterEqual(advice["reached_hit_rate"], report["recommendation"]["goal"])
            self.assertLessEqual(replay["memory"]["allocated_bytes"],
                                 0.67 * report["recommendation"]["allocated_bytes"])
        self.assertIn("ttl-aware needs much less", self.output("size", "t.csv"))

    def test_no_policy_is_mentioned_that_cannot_be_had_or_gains_little(self):
        self.write_mostly_short_lived()
        for flags in ["--resolver", "unbound"], ["--front", "dnsdist", "--sweep", "front"]:
            self.assertNotIn("policy_advice", self.report("size", "t.csv", *flags))
        rows = (f"{1_700_000_000 + i // 50},k{i % 500}.test,A,3600\n" for i in range(5000))
        (self.folder / "t.csv").write_text("time,name,type,ttl\n" + "".join(rows))
        self.assertNotIn("policy_advice", self.report("size", "t.csv"))

    def test_mistakes_in_vary_are_named(self):
        for flags, cause in [(["colour=red"], "not one of min-ttl"), (["min-ttl="], "empty item"),
                             (["min-ttl=0,5", "--min-ttl", 9], "given too"),
                             (["nodes=1,2", "--vary", "nodes=3"], "varied twice"),
                             (["routing=name,client"], "give --nodes")]:
            self.assertRegex(self.failure("size", CAPTURE, "--vary", *flags, code=2),
                             f"--vary: .*{cause}")

    @unittest.skipIf(SANITIZED, "too long without optimization")
    def test_a_sample_is_within_its_stated_error(self):
        self.output("generate", "-o", "t.dnstap", "--responses", "300k", "--names", "200k")
        flags = ["size", "t.dnstap", "--capacity", "10k,30k,60k"]
        exact = self.report(*flags)["curves"][0]["points"]
        sampled = self.report(*flags, "--sample", "10%")["curves"][0]["points"]
        for whole, part in zip(exact, sampled):
            self.assertAlmostEqual(part["hit_rate"], whole["hit_rate"],
                                   delta=part["hit_rate_error"])
            self.assertLess(part["hit_rate_error"], 0.02)
            self.assertAlmostEqual(part["allocated_bytes"] / whole["allocated_bytes"], 1, delta=0.1)

    def test_a_short_capture_and_a_small_sample_draw_warnings(self):
        self.output("generate", "-o", "t.pcap", "--responses", "5k", "--ttl", "1h")
        report = self.report("size", "t.pcap", "--sample", "10%", "--capacity", "1M")
        for code in "short_capture", "cache_still_filling", "small_sample":
            self.assertIn(code, codes(report))


if __name__ == "__main__":
    unittest.main()
