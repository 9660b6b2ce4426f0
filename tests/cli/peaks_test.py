"""Memory is provided for the busiest hour of the busiest node, however the capture ends."""

import random
import unittest

from support.program import SANITIZED, ProgramTest
from support.resolver_files import CONFIGS, frame


class UnevenTest(ProgramTest):
    def write_uneven(self, seed):
        """Busy and quiet stretches in any order, and a quiet end."""
        draw, rows, now = random.Random(seed), [], 1_700_000_000.0
        ttls = draw.sample([20, 60, 120, 300, 1200], 3)
        stretches = [(draw.choice([5, 40]), 3000) for _ in range(3)] + [(150, 25_000)]
        for rate, lookups in [*draw.sample(stretches, 4), (0.2, 600)]:
            for _ in range(lookups):
                now += draw.expovariate(rate)
                key = int(30_000 ** draw.random())
                outcome = "NXDOMAIN" if key % 7 == 0 else "NOERROR"
                rows.append(f"{now:.6f},h{key}.d{key % 300}.com,A,{outcome},{ttls[key % 3]}\n")
        (self.folder / "t.csv").write_text("time,name,type,rcode,ttl\n" + "".join(rows))


class PeaksTest(UnevenTest):
    def test_the_printed_configuration_reaches_the_promised_hit_rate_in_the_promised_memory(self):
        for seed in range(1 if SANITIZED else 3):
            self.write_uneven(seed)
            nodes = ["--nodes", 3, "--routing", "domain"] if seed == 2 else []
            for name in ["pdns"] if SANITIZED else CONFIGS:
                for sweep in [[], ["--capacity", "1k,20k"], ["--memory", "2m,32m"]][seed:seed + 2]:
                    with self.subTest(name, seed=seed, sweep=sweep):
                        self.check_promise(["t.csv", "--resolver", name, *nodes], sweep)

    def check_promise(self, flags, sweep):
        advice = self.report("size", *flags, *sweep)["recommendation"]
        (self.folder / "conf").write_text(frame(flags[2], advice["configuration"]))
        replay, promised = self.report("replay", *flags, "--config", "conf"), advice["configured"]
        self.assertEqual(replay["cache"]["hits"], promised["hits"])
        self.assertGreaterEqual(promised["hit_rate"], advice["goal"])
        self.assertLessEqual(replay["memory"]["peak_process_bytes"], promised["full_process_bytes"])

    def test_a_peak_is_the_least_limit_that_evicts_nothing_at_any_node(self):
        self.write_uneven(1)
        flags = ["t.csv", "--sweep-interval", 60, "--nodes", 4, "--routing", "domain"]
        memory = self.report("replay", *flags)["memory"]
        self.assertGreater(memory["peak_entries"], 5 * memory["entries"])
        self.assertGreater(memory["peak_resident_bytes"], 0.7 * memory["peak_allocated_bytes"])
        for flag, peak in ("--capacity", "peak_entries"), ("--memory", "peak_allocated_bytes"):
            evictions = [self.report("replay", *flags, flag, limit)["cache"]["evictions"]
                         for limit in (memory[peak], memory[peak] * 9 // 10)]
            self.assertEqual([count > 0 for count in evictions], [False, True], flag)
        ceiling = self.report("size", *flags)["ceiling"]
        for key in "peak_entries", "peak_allocated_bytes", "entries":
            self.assertEqual(ceiling[key], memory[key])

    def test_a_fleet_saves_and_reinvests_what_its_caches_held_at_their_peaks(self):
        self.write_uneven(1)
        (self.folder / "sites.csv").write_text("site,instances,capacity,input\na,10,1000,t.csv\n")
        for flags in [], ["--from", 900, "--to", 300], ["--resolver", "pdns"], ["--from", "bind"]:
            with self.subTest(flags):
                report = self.report("fleet", "sites.csv", "--sweep-interval", 60, *flags)
                self.assertGreater(report["reinvestment"]["hit_rate_gained"], 0.01)
                at_end, at_peak = report["fleet"], report["at_peak"]["fleet"]
                self.assertGreaterEqual(at_peak["entries"], 10_000)
                self.assertLess(at_end["entries"], at_peak["entries"] * 0.8)
                self.assertGreater(at_peak["saved_bytes"], at_end["saved_bytes"])
        self.assertIn("over 10k entries", self.output("fleet", "sites.csv", "--sweep-interval", 60))


if __name__ == "__main__":
    unittest.main()
