"""`size --config` and `--process-memory`: the advice, pasted and replayed, must do as promised."""

import unittest

from support.program import SANITIZED, ProgramTest, codes
from support.resolver_files import CONFIGS, frame

SETTLED = ["--responses", "30k", "--rate", 400, "--names", "300k", "--ttl", "10s,20s"]
RESOLVERS = ["unbound"] if SANITIZED else list(CONFIGS)
same_code = unittest.skipIf(SANITIZED, "other cases run the same code, on other numbers")


class AdviceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.output("generate", "-o", "t.dnstap", "--no-queries", *SETTLED)

    def configured(self, name, text):
        (self.folder / "conf").write_text(text)
        return ["t.dnstap", "--resolver", name, "--config", "conf"]

    def sized(self, name, size):
        return self.configured(name, CONFIGS[name][0].format(size))

    def pasted(self, name, lines):
        return self.configured(name, frame(name, lines))


class VerdictTest(AdviceTest):
    def test_the_lines_give_what_was_promised_and_are_then_about_right(self):
        for name in RESOLVERS:
            for size, wanted in zip(CONFIGS[name][1:], ["too_small", "too_large"]):
                with self.subTest(name, size=size):
                    verdict = self.report("size", *self.sized(name, size))["verdict"]
                    self.assertEqual(verdict["size"], wanted)
                    today = self.report("replay", *self.sized(name, size))["cache"]
                    self.assertEqual(verdict["today"]["hits"], today["hits"])

                    changed = self.pasted(name, verdict["lines"])
                    again = self.report("size", *changed)["verdict"]
                    self.assertEqual((again["size"], again["lines"]), ("about_right", []))
                    after = self.report("replay", *changed)["cache"]
                    self.assertAlmostEqual(verdict["hit_rate_gained"],
                                           after["hit_rate"] - today["hit_rate"], delta=0.002)

    def test_the_report_opens_with_the_verdict_and_the_gains(self):
        flags = ["size", *self.sized("unbound", "100k"), "--fetch-time", "30ms"]
        verdict = self.report(*flags)["verdict"]
        for gain in "hit_rate_gained", "mean_latency_saved", "upstream_queries_avoided_per_second":
            self.assertGreater(verdict[gain], 0, gain)
        self.assertRegex(" ".join(self.output(*flags).split()),
                         r"\AVerdict: too small\. .*hit rate goes from .* latency goes from .*"
                         r" upstream load goes from .* msg-cache-size: .* stand: conf:2, conf:3")

    def test_a_what_if_is_a_line_to_change_and_today_is_without_it(self):
        flags = self.sized("unbound", "4m")
        verdict = self.report("size", *flags, "--min-ttl", 60)["verdict"]
        self.assertIn("  cache-min-ttl: 60", verdict["lines"])
        self.assertEqual(verdict["today"]["hits"], self.report("replay", *flags)["cache"]["hits"])
        self.assertGreater(verdict["hit_rate_gained"], 0.01)

    @same_code
    def test_no_pool_shrinks_for_another_to_grow(self):
        flags = self.configured("unbound", "server:\nmsg-cache-size: 100k\nrrset-cache-size: 9m\n")
        verdict = self.report("size", *flags)["verdict"]
        self.assertEqual(verdict["size"], "too_small")
        self.assertEqual(verdict["advised"]["sizes"]["rrset-cache-size"], "9m")

    @same_code
    def test_a_short_input_does_not_shrink_a_cache_that_a_day_may_need(self):
        self.output("generate", "-o", "t.dnstap", "--no-queries", "--responses", "30k", "--rate",
                    50, "--ttl", "1d")
        report = self.report("size", *self.sized("unbound", "64m"))
        self.assertIn("not_settled", codes(report))
        self.assertLess(report["recommendation"]["memory_limit"], 16 << 20)
        self.assertNotEqual(report["verdict"]["size"], "too_large")
        near_ceiling = f"{100 * report['ceiling']['hit_rate'] - 0.5:.2f}%"
        for flags in ["--target-hit-rate", near_ceiling], ["--warmup", "9m"]:
            report = self.report("size", *self.sized("unbound", "64m"), *flags)
            self.assertIn("not_settled", codes(report), flags)
            self.assertEqual(report["verdict"]["size"], "about_right", flags)

    @same_code
    def test_a_cache_that_shrinks_asks_upstream_hardly_more(self):
        for name in RESOLVERS[:4]:
            verdict = self.report("size", *self.sized(name, CONFIGS[name][2]))["verdict"]
            self.assertLess(verdict["advised"]["upstream_queries"],
                            1.051 * verdict["today"]["upstream_queries"], name)

    def test_a_cache_with_no_limit_is_judged_by_what_it_takes(self):
        verdict = self.report("size", *self.configured("bind", "options {};"))["verdict"]
        self.assertEqual((verdict["size"], verdict["lines"]), ("about_right", []))

    def test_a_what_if_that_harms_or_cannot_be_set_is_named(self):
        flags = ["size", *self.sized("unbound", "4m"), "--set=cache-max-ttl=2", "--traffic=2x"]
        self.assertIn("what_if_loses_hits", codes(self.report(*flags)))
        self.assertRegex(" ".join(self.output(*flags).split()),
                         "your what-if for the maximum TTL.* with 2 times its traffic")
        report = self.report("size", *self.sized("dnsdist", 300), "--prefetch", "10%")
        self.assertIn("not_as_simulated", codes(report))
        self.assertFalse(report["verdict"]["as_simulated"])
        self.assertIn("Keep any other", report["verdict"]["lines"][-1])

    def test_more_memory_for_either_tier_is_tried_from_todays_sizes(self):
        report = self.report("size", *self.sized("unbound", "100k"), "--front", "dnsdist",
                             "--front-capacity", 200)
        self.assertEqual(report["tier_advice"]["from"]["hits"], report["verdict"]["today"]["hits"])


class ProcessMemoryTest(AdviceTest):
    @same_code
    def test_the_largest_sizes_fit_when_a_flood_fills_them(self):
        self.output("generate", "-o", "flood.dnstap", "--no-queries", "--responses", "90k",
                    "--names", "1G", "--zipf", 0, "--ttl", "1h", "--negative", "30%")
        for name in RESOLVERS:
            with self.subTest(name):
                limit = {"unbound": "32Mi", "knot": "28Mi"}.get(name, "56Mi")
                flags = ["size", "flood.dnstap", "--resolver", name, "--process-memory", limit,
                         "--capacity", 1000]
                memory = self.report(*flags)["process_memory"]
                self.assertEqual(memory["limit_bytes"], int(limit[:-2]) << 20)
                config = self.pasted(name, memory["largest"]["configuration"])[1:]
                replay = self.report("replay", "flood.dnstap", *config)
                peak = replay["memory"]["peak_process_bytes"]
                self.assertLessEqual(peak, memory["usable_bytes"])
                self.assertGreater(peak, 0.75 * memory["usable_bytes"])

    def test_a_limit_holds_the_advice_back_and_judges_the_file(self):
        flags = ["size", *self.sized("unbound", "4m"), "--process-memory"]
        roomy, tight = self.report(*flags, "1Gi"), self.report(*flags, "20Mi")
        self.assertTrue(roomy["process_memory"]["reaches_goal"])
        self.assertEqual(roomy["verdict"]["size"], "about_right")
        self.assertFalse(tight["process_memory"]["reaches_goal"])
        self.assertEqual((tight["verdict"]["size"], tight["verdict"]["ground"]),
                         ("too_large", "process_memory"))
        self.assertLessEqual(tight["recommendation"]["configured"]["full_process_bytes"], 18 << 20)

    def test_a_limit_that_cannot_be_met_is_named(self):
        for flags, cause in [(["170Mi"], "needs --config"),
                             (["16Mi", "--resolver", "bind"], "takes 37.* when idle")]:
            self.assertRegex(self.failure("size", "t.dnstap", "--process-memory", *flags, code=2),
                             cause)
        report = self.report("size", *self.sized("knot", "1 * GB"), "--process-memory", "15Mi")
        self.assertIn("nothing_fits", codes(report))
        self.assertEqual(report["verdict"]["size"], "too_large")


if __name__ == "__main__":
    unittest.main()
