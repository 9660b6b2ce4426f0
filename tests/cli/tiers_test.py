"""Two tiers, outages and restarts."""

import unittest

from reference.traffic import MICROS, A, Link, Lookup, write_dnstap
from support.program import TESTDATA, ProgramTest, codes

WORLD = TESTDATA / "unbound-world.pcap.zst"
FRONT = "--front", "generic"


def lookup(seconds, name, ttl):
    return Lookup(round(seconds * MICROS), name, A, (Link(name, "data", ttl),))


def steady(ttl):
    """For 200 s, each of 2,000 names once in 10 s."""
    return [lookup(number / 200, f"n{number % 2000}.test", ttl) for number in range(40_000)]


class TiersTest(ProgramTest):
    def replay(self, lookups, *flags):
        return self.report("replay", write_dnstap(self.folder / "in.dnstap", lookups), *flags)

    def test_the_front_stores_the_ttl_that_the_back_has_left(self):
        lookups = [lookup(second, name, 10) for second, name in
                   [(0, "a.test"), (1, "b.test"), (6, "a.test"), (9, "a.test"), (10, "a.test")]]
        report = self.replay(lookups, *FRONT, "--front-capacity", 1)
        self.assertEqual([(tier["lookups"], tier["hits"]) for tier in report["tiers"]],
                         [(5, 1), (4, 1)])
        self.assertEqual((report["cache"]["hits"], report["cache"]["upstream_queries"]), (2, 3))

    def test_a_front_of_rrsets_keeps_each_links_own_ttl(self):
        chain = Link("www.test", "alias", 100, "cdn.test"), Link("cdn.test", "data", 10)
        lookups = [Lookup(0, "www.test", A, chain), lookup(50, "cdn.test", 10),
                   Lookup(51 * MICROS, "www.test", A, chain)]
        for back in [], ["--resolver", "bind"]:
            report = self.replay(lookups, "--front", "knot", *back)
            self.assertEqual(report["tiers"][0]["hits"], 1, back)

    def test_the_back_sees_only_the_fronts_misses_whatever_the_nodes(self):
        front, back = self.report("replay", WORLD, "--resolver", "pdns", "--nodes", 3, "--front",
                                  "dnsdist", "--front-nodes", 2, "--front-capacity", 300)["tiers"]
        self.assertEqual(back["lookups"], front["lookups"] - front["hits"])
        self.assertEqual((front["entries"], back["nodes"]), (600, 3))

    def test_size_sweeps_either_tier_and_says_which_deserves_the_memory(self):
        flags = "size", WORLD, "--resolver", "unbound", "--front", "dnsdist"
        front = self.report(*flags, "--front-capacity", "100,1000")
        self.assertEqual(front["settings"]["sweep"], "front")
        rates = [point["front_hit_rate"] for point in front["curves"][0]["points"]]
        self.assertLess(2 * rates[0], rates[1])
        self.assertGreaterEqual(front["recommendation"]["front_hit_rate"],
                                front["ceiling"]["front_hit_rate"] - 0.01)
        self.assertEqual(front["recommendation"]["configuration"][0], "packet_caches:")
        self.assertEqual(front["tier_advice"]["deserves"], "neither")

        back = self.report(*flags, "--front-capacity", 1000, "--memory", "128k")
        self.assertEqual(back["tier_advice"]["deserves"], "back")
        scattered = self.report("size", WORLD, *FRONT, "--front-capacity", 500, "--nodes", 16,
                                "--capacity", 200)
        self.assertEqual(scattered["tier_advice"]["deserves"], "front")
        self.assertIn("The back deserves the memory",
                      self.output(*flags, "--front-capacity", 1000, "--memory", "128k"))

    def test_front_flags_need_a_front_and_one_tier_is_swept(self):
        self.assertIn("--front", self.failure("replay", WORLD, "--front-nodes", 2, code=2))
        self.assertIn("one size", self.failure("size", WORLD, *FRONT, "--front-capacity", "1,2",
                                               "--capacity", "3,4", code=2))

    def test_an_outage_fails_what_is_not_cached_and_stale_answers_save_the_rest(self):
        report = self.replay(steady(20), "--outage", "100s+30s")
        self.assertEqual(report["cache"]["failed"], 6000)
        effect = report["disruption"]
        self.assertEqual((effect["extra_failed"], effect["saved_by_serve_stale"]), (6000, 6000))
        self.assertEqual(sum(interval["failed"] for interval in effect["timeline"]), 6000)
        stale = self.replay(steady(20), "--outage", "100s+30s", "--serve-stale", "1m")
        self.assertEqual((stale["cache"]["failed"], stale["disruption"]["saved_by_serve_stale"]),
                         (0, 6000))

    def test_a_restart_costs_one_round_of_the_names(self):
        effect = self.replay(steady(3600), "--restart", 100)["disruption"]
        self.assertEqual((effect["hits_lost"], effect["recovery_seconds"]), (2000, 10))
        self.assertEqual((effect["peak_upstream_queries_per_second"],
                          effect["without"]["peak_upstream_queries_per_second"]), (200, 0))
        late = self.replay(steady(3600), "--restart", 195)["disruption"]
        self.assertIsNone(late["recovery_seconds"])

    def test_failures_count_whenever_they_were_asked(self):
        flags = "replay", WORLD, "--resolver", "unbound"
        restart = self.report(*flags, "--restart", 15)
        self.assertGreater(restart["cache"]["failed"], 0)
        self.assertEqual(restart["disruption"]["extra_failed"], restart["cache"]["failed"])
        whole, warm = (self.report(*flags, "--outage", "20+10", "--warmup", warmup)["disruption"]
                       for warmup in (0, 35))
        self.assertEqual(warm, whole)

    def test_later_hits_do_not_hide_a_slow_recovery(self):
        # The restart only brings each name's miss forward, from second 40.
        lookups = [lookup(number / 100, f"n{number % 200}.test", 20) for number in range(10_000)]
        self.assertEqual(self.replay(lookups, "--restart", 34)["disruption"]["recovery_seconds"], 2)

    def test_a_rebuilt_answer_is_a_miss_in_either_tier(self):
        flags = "replay", WORLD, "--resolver", "unbound", "--recursion", "off"
        alone = self.report(*flags)["cache"]
        both = self.report(*flags, "--front", "unbound")["cache"]
        self.assertAlmostEqual(both["hit_rate"], alone["hit_rate"], delta=0.005)
        self.assertEqual(sum(both["miss_causes"].values()), both["misses"])

    def test_unlimited_tiers_lose_nothing_to_eviction(self):
        for back in "unbound", "bind", "pdns", "knot":
            for front in [], ["--front", back], ["--front", "generic"]:
                cache = self.report("replay", WORLD, "--resolver", back, *front)["cache"]
                self.assertEqual(cache["miss_causes"]["evicted"], 0, (back, front))

    def test_a_fleet_says_what_an_outage_fails(self):
        text = self.output("fleet", TESTDATA / "fleet/sites.csv", "--outage", "5+10")
        self.assertRegex(" ".join(text.split()),
                         r"through the outage\. Of their [\d,]+ lookups, [1-9][\d,]+ failed")

    def test_a_restart_in_an_outage_loses_what_would_have_been_served(self):
        flags = "--outage", "100s+30s", "--serve-stale", "1m", "--restart", 110
        self.assertEqual(self.replay(steady(20), *flags)["cache"]["failed"], 4000)

    def test_a_restart_may_spare_a_tier(self):
        lost = {tier: self.replay(steady(3600), *FRONT, "--restart", 100, "--restart-tier",
                                  tier)["disruption"]["hits_lost"]
                for tier in ("both", "front", "back")}
        self.assertEqual(lost, {"both": 2000, "front": 0, "back": 0})

    def test_a_cached_servfail_is_a_hit_and_a_failure(self):
        lookups = [lookup(second, "a.example.com", 60) for second in (0, 8, 40, 70)]
        report = self.replay(lookups, "--resolver", "pdns", "--outage", "0s+10s")
        self.assertEqual((report["cache"]["hits"], report["cache"]["failed"]), (2, 3))
        self.assertEqual(report["disruption"]["cached_failures"], 2)

    def test_every_lookup_is_accounted_for_when_fetches_are_ousted(self):
        flags = ("--resolver", "unbound", "--set", "num-queries-per-thread=20", "--outage", "0s+1h")
        for front in [], ["--front", "dnsdist"], ["--front", "bind"]:
            cache = self.report("replay", WORLD, *flags, *front)["cache"]
            self.assertEqual(cache["failed"], cache["lookups"], front)

    def test_disruptions_are_charted(self):
        flags = "replay", WORLD, "--resolver", "unbound", "--outage", "10s+5s", "--restart", 30
        for title in "Hit rate", "Failed lookups", "Upstream queries":
            self.assertIn(f"{title} around the outage and the restart",
                          self.output(*flags, "--format", "html"))

    def test_a_disruption_after_the_end_or_with_no_length_is_named(self):
        self.assertIn("disruption_too_late", codes(self.report("replay", WORLD, "--restart", "1h")))
        self.assertIn("START+LENGTH", self.failure("replay", WORLD, "--outage", "10s", code=2))


if __name__ == "__main__":
    unittest.main()
