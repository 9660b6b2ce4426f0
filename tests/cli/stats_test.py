"""--stats: a resolver's own counters, beside the prediction."""

import multiprocessing
import os
import subprocess
import unittest

from support.program import CAPTURE, ProgramTest, codes
from support.tools import lack, need
from validate import printouts
from validate.capture import PCAP_FILE
from validate.resolvers import RESOLVERS


def unbound_stats(queries, hits, seconds=74, **more):
    totals = {"queries": queries, "cachehits": hits, **more}
    return "".join(f"total.num.{name}={value}\n" for name, value in totals.items()) + (
        f"time.elapsed={seconds}\n")


class RealCountersTest(ProgramTest):
    def test_each_resolvers_own_file_and_counters_agree_with_its_traffic(self):
        if os.geteuid() or subprocess.run(["unshare", "--net", "true"]).returncode:
            self.skipTest("needs root, for a network namespace")
        need("nsd", "ldns-signzone", "tcpdump")
        with multiprocessing.Pool(len(RESOLVERS), maxtasksperchild=1) as pool:
            runs = {}
            for name, resolver in RESOLVERS.items():
                (self.folder / name).mkdir()
                if resolver.installed():
                    runs[name] = pool.apply_async(printouts.record, (name, self.folder / name))
            # A worker that is forked while a program runs would hold that one's pipes open.
            for run in runs.values():
                run.wait()
        for name in RESOLVERS:
            with self.subTest(name):
                if name not in runs:
                    lack(name)
                for text in runs[name].get():
                    self.check(name, text)

    def check(self, name, counters):
        resolver = RESOLVERS[name]
        stats = self.report("replay", f"{name}/{PCAP_FILE}", "--stats", "-", "--config",
                            f"{name}/{resolver.config_file}", "--resolver",
                            f"{name}@{resolver.version()}", input=counters)["stats"]
        self.assertEqual(stats["real"]["lookups"], stats["simulated"]["lookups"])
        self.assertLess(abs(stats["hit_rate_gap"]), 0.04 if name == "knot" else 0.02)
        memory = "own_bytes" if name in ("unbound", "bind") else "process_bytes"
        self.assertAlmostEqual(stats["simulated"][memory] / stats["real"][memory], 1, delta=0.7)


class GapTest(ProgramTest):
    def replay(self, counters, *flags):
        return self.report("replay", CAPTURE, "--stats", "-", *flags, input=counters)

    def causes(self, counters, *flags):
        report = self.replay(counters, "--resolver", "unbound@1.17", *flags)
        self.assertEqual("stats_gap" in codes(report), bool(report["stats"]["likely_causes"]))
        return report["stats"]["likely_causes"]

    def test_a_gap_of_over_two_points_has_the_causes_that_the_figures_show(self):
        self.assertEqual(self.causes(unbound_stats(16393, 9698 + 300)), [])
        for counters, flags, wanted in [
            (unbound_stats(16393, 9000), (), ["no size was given"]),
            (unbound_stats(16393, 9698), ("--memory", "96k"), ["was full"]),
            (unbound_stats(16393, 11000, prefetch=5), (), ["prefetches"]),
            (unbound_stats(16393, 11000), (), ["point to none"]),
            (unbound_stats(1639300, 1500000, 7400), (), ["starts empty", "1,639,300 lookups"]),
            (unbound_stats(163930, 150000), (), ["starts empty", "same traffic", "busier"]),
        ]:
            with self.subTest(wanted):
                causes = self.causes(counters, *flags)
                self.assertEqual(len(causes), len(wanted), causes)
                for cause, words in zip(causes, wanted):
                    self.assertIn(words, cause)

    def test_exporters_are_summed_and_their_own_memory_is_not_the_resolvers(self):
        real = self.replay("""\
# HELP unbound_queries_total 5
unbound_queries_total{thread="0"} 1.5e+03
unbound_queries_total{thread="1"} 500 1700000000000
unbound_cache_hits_total{thread="0"} 1200
unbound_memory_caches_bytes{cache="message"} 100
unbound_memory_caches_bytes{cache="rrset"} 200
unbound_memory_caches_bytes{cache="dnscrypt_nonce"} 400
process_resident_memory_bytes 9e+06
""")["stats"]["real"]
        self.assertEqual((real["hit_rate"], real["own_bytes"], real["process_bytes"]),
                         (0.6, 300, None))
        real = self.replay('bind_incoming_requests_total{opcode="QUERY"} 80\n'
                           "bind_query_recursions_total 20\n")["stats"]["real"]
        self.assertEqual(real["hit_rate"], 0.75)

    def test_a_fronts_counters_are_set_beside_the_front(self):
        report = self.replay("dnsdist_cache_hits 1\ndnsdist_cache_misses 3\n",
                             "--resolver", "unbound", "--front", "dnsdist")
        self.assertEqual(report["stats"]["simulated"]["hits"], report["tiers"][0]["hits"])

    def test_a_bad_file_fails_before_the_input_is_read(self):
        def failure(counters, code=1):
            return self.failure("replay", "gone.pcap", "--resolver", "unbound", "--stats", "-",
                                input=counters, code=code)

        self.assertIn("no count of a resolver's queries", failure("hello\n"))
        self.assertIn("no lookups", failure(unbound_stats(0, 0)))
        self.assertIn("contradict", failure(unbound_stats(1, 2)))
        self.assertIn("cut short", failure("total.num.queries=5\n"))
        self.assertIn("counters of pdns, and unbound", failure("questions\t5\ncache-hits\t1\n", 2))


if __name__ == "__main__":
    unittest.main()
