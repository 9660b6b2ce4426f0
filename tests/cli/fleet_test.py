"""The figures of `fleet`, and its outputs."""

import csv
import io
import unittest

from support.fleet import HEADER, FleetTest, lookups, lru_hits
from support.program import CAPTURE, SANITIZED, ProgramTest, codes

CLOUDFLARE = ["fleet", "--entries", "250G", "--from", 953, "--to", 420]


class QuickFormTest(ProgramTest):
    def test_bytes_servers_and_money(self):
        report = self.report(*CLOUDFLARE, "--cost-per-gb", "2.5")
        fleet = report["fleet"]
        self.assertEqual(fleet["entries"], 250 * 10**9)
        self.assertEqual(fleet["saved_bytes"], 533 * 250 * 10**9)
        self.assertEqual(fleet["saved_bytes_low"], 99_937_500_000_000)
        self.assertEqual(fleet["saved_bytes_high"], 133_250_000_000_000)
        self.assertAlmostEqual(fleet["servers"], 133_250 / 768)
        self.assertEqual(fleet["cost"], 333_125)
        self.assertEqual(report["reinvestment"]["entries"], 567_261_904_762)
        self.assertEqual(self.report(*CLOUDFLARE, "--server-memory", "1TB")["fleet"]["servers"],
                         133.25)

    def test_occupancy_lowers_the_saving(self):
        fleet = self.report(*CLOUDFLARE, "--occupancy", "50%")["fleet"]
        self.assertEqual(fleet["entries"], 125 * 10**9)
        self.assertEqual(fleet["saved_bytes"], 66_625_000_000_000)
        self.assertEqual(fleet["saved_bytes_when_full"], 133_250_000_000_000)

    def test_overhead_lowers_the_share_but_not_the_bytes(self):
        fleet = self.report("fleet", "--entries", "30M", "--instances", 4, "--from", 953,
                            "--to", 420, "--overhead", "2.15GB")["fleet"]
        self.assertEqual(fleet["saved_bytes"], 533 * 30 * 10**6)
        self.assertEqual(fleet["per_instance"]["before_bytes"], 9_297_500_000)
        self.assertEqual(fleet["per_instance"]["after_bytes"], 5_300_000_000)
        self.assertAlmostEqual(fleet["process_saved_share"], 0.43, places=3)
        self.assertIn("overhead_counted_once", codes(self.report(*CLOUDFLARE, "--overhead", "1GB")))

    def test_a_larger_entry_costs(self):
        arguments = ["fleet", "--entries", "1G", "--from", 100, "--to", "100.5"]
        self.assertEqual(self.report(*arguments)["fleet"]["saved_bytes"], -500_000_000)
        self.assertIn("costs 500 MB", self.output(*arguments))

    @unittest.skipIf(SANITIZED, "fills large caches")
    def test_a_result_of_all_layouts_stands_for_packed_and_another_for_its_last(self):
        for chosen, name in ([], "packed"), (["--layout", "packed,dense"], "dense"):
            self.output("layouts", *chosen, "--entries", 200, "--lookups", 64, "--repeats", 1,
                        "--export", "saved.json")
            text = self.output("fleet", "--entries", "1G", "--from", 900, "--to", "saved.json")
            self.assertIn(f"to {name} in saved.json", text)

    def test_a_layout_is_measured_as_layouts_does(self):
        measured = self.report("layouts", "--layout", "packed", "--entries", "250k", "--repeats", 1)
        fleet = self.report("fleet", "--entries", "250k", "--from", 1000, "--to", "packed")["fleet"]
        self.assertEqual(fleet["after_bytes"],
                         round(measured["layouts"][0]["bytes_per_entry"] * 250_000))

    def test_a_resolver_is_modelled_as_layouts_does(self):
        listed = self.report("layouts", "--layout", "packed", "--repeats", 1)["resolvers"]
        bind = next(row for row in listed if row["name"] == "bind")
        side = self.report("fleet", "--entries", "1G", "--from", "named")["from"]
        self.assertEqual((side["name"], side["basis"]), ("bind", "modelled on the standard mix"))
        self.assertAlmostEqual(side["bytes_per_entry"], bind["modelled_resident_bytes_per_entry"])

    def test_wrong_usage(self):
        for arguments, cause in [([], "--entries"), (["--entries", 1, "x.csv"], "SITES"),
                                 (["--entries", 1, "--from", "paked"], "packed"),
                                 (["--entries", 1, "--to", 0], "at least one byte"),
                                 (["--entries", 1, "--occupancy", "0%"], "above 0%"),
                                 (["--entries", 1, "--nodes", 2], "--nodes needs"),
                                 (["x.csv", "--merge"], "--results")]:
            self.assertIn(cause, self.failure("fleet", *arguments, code=2))


class FullFormTest(FleetTest):
    def replay(self, *arguments):
        return self.report("replay", *arguments)

    def test_every_figure_by_a_separate_model(self):
        report = self.fleet("--from", 300, "--to", 100, "--overhead", 1000)
        self.assertEqual(report["fleet"]["entries"], 1150)
        self.assertEqual(report["fleet"]["saved_bytes"], 1150 * 200)
        self.assertEqual(report["fleet"]["process_after_bytes"], 1150 * 100 + 13 * 1000)
        self.assertEqual(report["resident_per_instance"]["p50"]["before_bytes"], 31_000)

        # Hits a second: ten instances for 100 s, and three for 200 s.
        before = 10 * lru_hits(self.A, 100) / 100 + 3 * lru_hits(self.B, 50) / 200
        after = 10 * lru_hits(self.A, 300) / 100 + 3 * lru_hits(self.B, 150) / 200
        grown = report["reinvestment"]
        self.assertGreater(after, before)
        self.assertEqual(grown["entries"], 3450)
        self.assertAlmostEqual(grown["hit_rate_before"], before / 430)
        self.assertAlmostEqual(grown["hit_rate"], after / 430)
        self.assertAlmostEqual(grown["upstream_avoided_per_second"], after - before)
        self.assertEqual(grown["sites_too_short"], 0)

    def test_a_site_agrees_with_replay(self):
        for flags in [], ["--resolver", "bind", "--warmup", 10], ["--policy", "sieve"]:
            with self.subTest(flags):
                site = self.fleet(*flags)["sites"][0]["measured"]
                for side, layout in ("to", "packed"), ("from", "baseline"):
                    alone = self.replay("a.log", "--capacity", 100, "--layout", layout, *flags)
                    self.assertEqual(site["hits"], alone["cache"]["hits"])
                    self.assertEqual(site[side]["allocated_bytes"],
                                     alone["memory"]["allocated_bytes"])
                    self.assertGreater(site[side]["resident_bytes"], 0)
                if "--resolver" in flags:
                    continue  # --memory is then the resolver's own setting
                grown = self.replay("a.log", "--memory", site["from"]["allocated_bytes"], *flags)
                self.assertEqual(site["grown_cache"]["hits"], grown["cache"]["hits"])
                self.assertEqual(site["grown_cache"]["entries"], grown["memory"]["entries"])

    def test_a_resolver_brings_its_rules_and_its_own_memory(self):
        site = self.fleet("--from", "unbound")["sites"][0]["measured"]
        alone = self.replay("a.log", "--capacity", 100, "--resolver", "unbound")
        self.assertEqual(site["hits"], alone["cache"]["hits"])
        self.assertEqual(site["from"]["basis"], "modelled")
        self.assertAlmostEqual(site["from"]["resident_bytes"],
                               alone["memory"]["modelled_cache_bytes"], delta=1)
        for flags, cause in [(["--from", "unbound", "--resolver", "bind"], "rules are those of"),
                             (["--to", "knot"], "only --from")]:
            self.assertIn(cause, self.failure("fleet", "sites.csv", *flags, code=2))

    def test_percentiles_are_of_instances(self):
        self.write_sites("big,2,100,a.log\nsmall,98,50,a.log\n")
        percentiles = self.fleet("--from", 10, "--to", 1)["resident_per_instance"]
        self.assertEqual({name: each["before_bytes"] for name, each in percentiles.items()},
                         {"p50": 500, "p90": 500, "p98": 500, "p99": 1000})

    def test_a_column_overrides_the_option(self):
        self.write_sites("ams,10,100,a.log,2KB,50%\nfra,3,50,b.log\n",
                         HEADER.strip() + ",overhead,occupancy\n")
        fleet = self.fleet("--overhead", 7, "--occupancy", "80%")["fleet"]
        self.assertEqual(fleet["entries"], 500 + 120)
        self.assertEqual(fleet["overhead_bytes"], 20_000 + 21)

    def test_capacity_and_overhead_are_per_node(self):
        fleet = self.fleet("--nodes", 2, "--routing", "name", "--overhead", 5)["fleet"]
        self.assertEqual((fleet["entries"], fleet["overhead_bytes"]), (2300, 130))

    def test_unequal_caches_keep_their_total_memory(self):
        self.write_sites(f"ams,1,100,{CAPTURE}\n")
        for flags in ["--nodes", 4, "--routing", "domain"], ["--resolver", "coredns"]:
            site = self.fleet("--to", 100, *flags)["at_peak"]["sites"][0]["measured"]
            self.assertGreater(site["grown_cache"]["entries"], site["entries"])
            self.assertLessEqual(100 * site["grown_cache"]["entries"],
                                 site["from"]["allocated_bytes"])

    def test_a_capture_that_is_too_short_is_marked(self):
        self.write_log("brief.log", lookups(seed=3, seconds=5, per_second=500))
        self.write_sites("roomy,2,1M,a.log\nnearly,1,800,a.log\nbrief,1,20,brief.log\n"
                         "good,1,20,a.log\n")
        report = self.fleet("--from", 300, "--to", 100)
        self.assertEqual([site["reinvestment"]["too_short_reason"] for site in report["sites"]],
                         ["the cache never filled", "the larger cache never filled",
                          "most answers outlive the capture", None])
        self.assertEqual(report["sites"][0]["projected"]["entries"],
                         2 * len({name for _, name in self.A}))
        self.assertAlmostEqual(report["reinvestment"]["too_short_traffic_share"], 620 / 660)

    def test_no_change_gains_nothing(self):
        report = self.fleet("--from", "packed")
        self.assertEqual(report["fleet"]["saved_bytes"], 0)
        self.assertEqual(report["reinvestment"]["hit_rate_gained"], 0)

    def test_threads_change_nothing(self):
        one, many = (self.fleet("--jobs", jobs) for jobs in (1, 4))
        self.assertEqual(one["fleet"]["saved_bytes"], many["fleet"]["saved_bytes"])
        self.assertEqual(one["reinvestment"], many["reinvestment"])

    def test_saved_results_give_the_bytes_of_an_entry(self):
        memory = {layout: self.replay("a.log", "--capacity", 100, "--layout", layout,
                                      "--export", f"{layout}.json")["memory"]["allocated_bytes"]
                  for layout in ("baseline", "packed")}
        self.fleet("--results", ".")
        for before, after in ("baseline.json", "packed.json"), ("ams.json", "ams.json"):
            fleet = self.report("fleet", "--entries", 100, "--from", before, "--to", after)["fleet"]
            self.assertEqual(fleet["saved_bytes"], memory["baseline"] - memory["packed"])
        self.output("inspect", "a.log", "--export", "other.json")
        self.assertIn("no bytes per entry",
                      self.failure("fleet", "--entries", 1, "--from", "other.json"))

    def test_outputs(self):
        self.write_sites("=<b>,10,100,a.log\nfra,3,50,b.log\n")
        arguments = ["fleet", "sites.csv", "--from", 300, "--to", 100, "--format"]
        rows = list(csv.DictReader(io.StringIO(self.output(*arguments, "csv"))))
        self.assertEqual(
            [(row["site"], row["status"], row["projected.saved_bytes"]) for row in rows],
            [("'=<b>", "replayed", "200000"), ("fra", "replayed", "30000"),
             ("", "total", "230000")])
        page = self.output(*arguments, "html")
        self.assertGreaterEqual(page.count("<svg"), 4)
        self.assertNotIn("=<b>", page)
        for form in "table", "markdown":
            self.assertIn("frees 230 KB", self.output(*arguments, form))


if __name__ == "__main__":
    unittest.main()
