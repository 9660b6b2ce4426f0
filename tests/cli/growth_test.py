"""Whether the size that is needed has settled, and what other traffic would need."""

import unittest

from support.program import CAPTURE, SANITIZED, ProgramTest, codes


@unittest.skipIf(SANITIZED, "too long without optimization")
class SettlingTest(ProgramTest):
    def size(self, *flags):
        return self.report("size", "t.dnstap", "--policy", "lru", *flags)

    def generate(self, *shape):
        self.output("generate", "-o", "t.dnstap", "--no-queries", *shape)

    def test_the_start_of_long_traffic_is_projected_to_the_whole(self):
        self.generate("--responses", "400k", "--names", "100k", "--rate", 10, "--cname", "20%")
        whole, start = self.size(), self.size("--until", "1h", "--horizon", 40_000)
        self.assertIn("not_settled", codes(start))
        growth, truth = start["growth"], whole["recommendation"]["capacity"]
        self.assertLess(2 * start["recommendation"]["capacity"], truth)
        self.assertLess(growth["low"]["capacity"], truth)
        self.assertGreater(growth["high"]["capacity"], truth)
        self.assertIn("Projected for 1 d", self.output("size", "t.dnstap", "--until", "1h"))

    def test_each_need_is_what_the_input_up_to_then_is_advised(self):
        self.generate("--responses", "100k", "--names", "100k", "--rate", 30)
        needs = self.size()["growth"]["needs"]
        for need in needs[len(needs) // 2], needs[-1]:
            advised = self.size("--until", f"{need['second']}s")["recommendation"]["capacity"]
            self.assertAlmostEqual(need["capacity"] / advised, 1, delta=0.15)

    def test_settled_traffic_draws_no_warning(self):
        for seed in range(1, 4):
            self.generate("--responses", "100k", "--rate", 50, "--ttl", "20s,1m", "--seed", seed)
            for flags in [], ["--resolver", "unbound", "--recursion", "off"]:
                report = self.size(*flags)
                self.assertEqual(codes(report), [])
                self.assertNotIn("low", report["growth"])

    def test_a_whole_day_is_not_told_to_be_longer(self):
        self.generate("--responses", 86_400, "--rate", 1, "--ttl", "2d")
        for flags in [], ["--capacity", "10M"]:
            report = self.size("--max-ttl", "2d", *flags)
            self.assertIn("not_settled", codes(report))
            self.assertNotIn("capture for", str(report["warnings"]))
        self.assertIn("capture for longer", str(self.size("--until", "1h")["warnings"]))


class TrafficTest(ProgramTest):
    def test_twice_the_traffic_is_the_same_lookups_at_twice_the_rate(self):
        for rate in 50, 100:
            self.output("generate", "-o", f"{rate}.dnstap", "--no-queries", "--responses", "20k",
                        "--names", "5k", "--ttl", "1h", "--rate", rate)
        slow, doubled, fast = (
            self.report("replay", *flags, "--max-ttl", 20)["cache"]
            for flags in (["50.dnstap"], ["50.dnstap", "--traffic", "2x"], ["100.dnstap"]))
        self.assertGreater(doubled["hit_rate"], slow["hit_rate"] + 0.03)
        self.assertAlmostEqual(doubled["hit_rate"], fast["hit_rate"], delta=0.003)
        self.assertAlmostEqual(doubled["upstream_fetches_per_second"],
                               fast["upstream_fetches_per_second"], delta=1)

    def test_it_is_labelled_as_a_model_and_mistakes_are_named(self):
        self.assertIn("traffic is modelled", self.output("size", CAPTURE, "--traffic", "4/3x"))
        for factor in "0x", "twice", "1/0", "-2":
            self.assertIn("not a factor",
                          self.failure("replay", CAPTURE, f"--traffic={factor}", code=2))


if __name__ == "__main__":
    unittest.main()
