"""`replay` on real resolvers' captures and on generated traffic."""

import json
import unittest

from support.collisions import CANCELLING, write_capture
from support.program import CAPTURE, TESTDATA, ProgramTest, codes

ECS_CAPTURE = TESTDATA / "unbound-ecs.dnstap.zst"


class ReplayTest(ProgramTest):
    def test_hit_rates_match_an_independent_model(self):
        # From a separate implementation of the default model in Python.
        for name, flags, lookups, percent in [
            ("unbound-full.pcap.zst", [], 16393, 58.98),
            ("unbound-full.pcap.zst", ["--capacity", 1000], 16393, 53.06),
            ("unbound-full.pcap.zst", ["--capacity", 200], 16393, 35.97),
            ("unbound-mixed.pcap.zst", [], 8219, 56.77),
            ("unbound-mixed.dnstap.zst", [], 8219, 56.77),
            ("unbound-ecs.dnstap.zst", [], 16000, 73.37),
        ]:
            with self.subTest(name=name, flags=flags):
                cache = self.report("replay", TESTDATA / name, "--verify", *flags)["cache"]
                self.assertEqual(cache["lookups"], lookups)
                self.assertAlmostEqual(100 * cache["hit_rate"], percent, delta=0.005)
                self.assertGreater(cache["verified_responses"], 0.9 * cache["hits"])

    def test_names_chosen_to_collide_stay_apart(self):
        capture = self.folder / "colliding.pcap"
        write_capture(capture, 200, CANCELLING)
        report = self.report("replay", capture)
        self.assertEqual((report["cache"]["hits"], report["memory"]["entries"]), (200, 200))
        self.assertEqual(self.report("inspect", capture)["input"]["distinct_questions"], 200)

    def test_parts_add_up(self):
        report = self.report("replay", CAPTURE, "--memory", "128KiB", "--policy", "arc")
        cache, memory = report["cache"], report["memory"]
        self.assertEqual(sum(cache["miss_causes"].values()), cache["misses"])
        self.assertEqual(sum(t["hits"] for t in cache["by_type"].values()), cache["hits"])
        self.assertEqual(sum(t.get("lookups", 0) for t in report["timeline"]), cache["lookups"])
        self.assertEqual(sum(band["lookups"] for band in report["lifetimes"]), cache["lookups"])
        self.assertEqual(sum(memory["breakdown"].values()), memory["allocated_bytes"])
        self.assertLessEqual(memory["allocated_bytes"], 128 * 1024)
        self.assertGreater(memory["allocated_bytes"], 120 * 1024)
        self.assertGreater(memory["resident_bytes"], 0.8 * memory["allocated_bytes"])

    def test_savings_are_the_difference_of_two_replays(self):
        report = self.report("replay", CAPTURE, "--against", "baseline", "--fleet-entries", "250G")
        baseline = self.report("replay", CAPTURE, "--layout", "baseline")
        saved = baseline["memory"]["bytes_per_entry"] - report["memory"]["bytes_per_entry"]
        self.assertAlmostEqual(report["savings"]["bytes_per_entry"], saved)
        self.assertAlmostEqual(report["savings"]["fleet_bytes"] / 250e9, saved)
        self.assertIn("too_small_to_project", codes(report))

    def test_a_larger_layout_is_said_to_cost_more(self):
        self.assertIn("baseline costs an extra 1,152.3 B an entry",
                      self.output("replay", CAPTURE, "--layout", "baseline", "--against", "packed"))

    def test_an_empty_cache_has_no_bytes_per_entry(self):
        table = self.output("replay", CAPTURE, "--limit", 1, "--max-ttl", 0,
                            "--against", "baseline", "--fleet-entries", "1G",
                            "--export", "a.json", "--export", "a.html")
        self.assertTrue(table.startswith("Hit rate 0.0% over 1 lookup; the cache takes 64 B at its "
                                         "peak, for 0 entries.\n\n"), table)
        report = json.loads((self.folder / "a.json").read_text())
        self.assertIsNone(report["memory"]["bytes_per_entry"])
        self.assertIsNone(report["savings"]["fleet_bytes"])

    def test_a_what_if_is_set_against_the_run_without_it(self):
        plain = self.report("replay", CAPTURE, "--capacity", 1000)["cache"]
        for flags in ["--min-ttl", "1m"], ["--prefetch", "20%"], ["--serve-stale", "1h"]:
            with self.subTest(flags=flags):
                report = self.report("replay", CAPTURE, "--capacity", 1000, *flags)
                self.assertGreater(report["cache"]["hits"], plain["hits"])
                self.assertEqual(report["what_if"]["hits_gained"],
                                 report["cache"]["hits"] - plain["hits"])

    def test_subnets_multiply_entries_and_cost_hits(self):
        off = self.report("replay", ECS_CAPTURE, "--ecs", "off")
        split = self.report("replay", ECS_CAPTURE, "--ecs", "24/56")
        self.assertAlmostEqual(split["what_if"]["entries_ratio"],
                               split["memory"]["entries"] / off["memory"]["entries"])
        self.assertGreater(split["what_if"]["entries_ratio"], 2)
        self.assertEqual(split["what_if"]["hits_gained"],
                         split["cache"]["hits"] - off["cache"]["hits"])

    def test_routing_by_name_loses_no_hits_and_duplicates_nothing(self):
        one = self.report("replay", CAPTURE)
        by_name = self.report("replay", CAPTURE, "--nodes", 4, "--routing", "name")
        at_random = self.report("replay", CAPTURE, "--nodes", 4, "--routing", "random")
        self.assertEqual(by_name["cache"]["hits"], one["cache"]["hits"])
        self.assertEqual(by_name["nodes"]["duplicated_entries"], 0)
        self.assertEqual(at_random["nodes"]["duplicated_entries"],
                         at_random["memory"]["entries"] - one["memory"]["entries"])

    def test_a_flood_shows_as_one_domain_and_can_fill_the_history(self):
        self.output("generate", "-o", "flood.pcap", "--responses", "10k", "--names", 500,
                    "--flood", "50%")
        report = self.report("replay", "flood.pcap")
        self.assertGreater(report["never_reused"]["domains"][0]["share"], 0.85)
        self.assertNotIn("history_full", codes(report))
        tight = self.report("replay", "flood.pcap", "--history-memory", "16KiB")
        self.assertIn("history_full", codes(tight))
        self.assertEqual(tight["simulator"]["history_bytes"], 16 * 1024)

    def test_details_count_each_domain_and_client_as_its_own_lookups_say(self):
        rows = [("192.0.2.1", "a.example.co.uk"), ("192.0.2.1", "b.example.co.uk"),
                ("2001:db8::2", "A.Example.co.uk"), ("2001:db8::2", "other.co.uk")]
        (self.folder / "t.csv").write_text("time,client,name,type,ttl\n" + "".join(
            f"{1_700_000_000 + i},{client},{name},A,60\n" for i, (client, name) in enumerate(rows)))
        report = self.report("replay", "t.csv", "--details")
        for key, wanted in [("domain", [("example.co.uk.", 3, 2), ("other.co.uk.", 1, 1)]),
                            ("client", [("192.0.2.1", 2, 2), ("2001:db8::2", 2, 1)])]:
            self.assertEqual([(row[key], row["lookups"], row["misses"])
                              for row in report[f"by_{key}"]["most_missed"]], wanted)
        self.assertIn("by registered domain", self.output("replay", "t.csv", "--details"))

    def test_details_and_lifetimes_add_up_to_the_lookups_after_the_warm_up(self):
        report = self.report("replay", CAPTURE, "--details", "--warmup", 20, "--resolver", "pdns")
        for ranking in report["by_domain"], report["by_client"]:
            rows = [*ranking["most_missed"], ranking["others"]]
            for key in "lookups", "hits":
                self.assertEqual(sum(row[key] for row in rows), report["cache"][key])
        for lifetimes in report["lifetimes"], self.report("size", CAPTURE, "--warmup", 20,
                                                          "--resolver", "pdns")["lifetimes"]:
            self.assertEqual(sum(band["lookups"] for band in lifetimes), report["cache"]["lookups"])

    def test_a_capacity_that_was_never_reached_draws_a_warning(self):
        self.assertIn("cache_never_full", codes(self.report("replay", CAPTURE, "--capacity", "1M")))

    def test_the_table_fits_one_screen_and_leads_with_the_answer(self):
        lines = self.output("replay", CAPTURE, "--against", "baseline").splitlines()
        self.assertTrue(lines[0].startswith("Hit rate 59.0%"), lines[0])
        self.assertLessEqual(len(lines), 24)

    def test_mistakes_are_named(self):
        self.assertIn("warm-up", self.failure("replay", CAPTURE, "--warmup", "1h"))
        for flags, cause in [(["--capacity", 0], "--capacity"), (["--ecs", "33/56"], "24/56"),
                             (["--min-ttl", 9, "--max-ttl", 5], "above"),
                             (["--resolver", "unbound@new"], "version"),
                             (["--policy", "belady"], "belady")]:
            with self.subTest(flags=flags):
                self.assertIn(cause, self.failure("replay", CAPTURE, *flags, code=2))


if __name__ == "__main__":
    unittest.main()
