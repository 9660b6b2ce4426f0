"""On a long input, `size --resolver` searches on a sample. Its advice must still be exact."""

import unittest

from support.program import SANITIZED, ProgramTest

SIZE = ["size", "t.dnstap", "--resolver", "bind"]


@unittest.skipIf(SANITIZED, "too long without optimization")
class DraftTest(ProgramTest):
    def generate(self, *shape):
        self.output("generate", "-o", "t.dnstap", "--no-queries", "--responses", "1M", *shape)

    def test_the_advice_is_exact_and_the_curve_within_its_errors(self):
        self.generate("--names", "500k", "--rate", "5k")
        report = self.report(*SIZE, "--export", "a.md")
        [curve], least = report["curves"], report["recommendation"]
        self.assertEqual(curve["drafted_on"], 0.04)
        self.assertIn("estimated from 4% of the keys", (self.folder / "a.md").read_text())
        self.assertNotIn("hit_rate_error", least)

        def replayed(limit):
            return self.report("replay", *SIZE[1:], "--memory", limit)["cache"]

        self.assertEqual(replayed(least["memory_limit"])["hits"], least["hits"])
        self.assertGreaterEqual(least["hit_rate"], least["goal"])
        self.assertLess(replayed(least["memory_limit"] * 9 // 10)["hit_rate"], least["goal"])
        point = curve["points"][1]
        self.assertAlmostEqual(point["hit_rate"], replayed(point["memory_limit"])["hit_rate"],
                               delta=point["hit_rate_error"])

    def test_few_keys_are_not_sampled(self):
        self.generate("--names", 300, "--rate", "5k")
        [curve] = self.report(*SIZE)["curves"]
        self.assertNotIn("drafted_on", curve)
        self.assertNotIn("hit_rate_error", curve["points"][0])


if __name__ == "__main__":
    unittest.main()
