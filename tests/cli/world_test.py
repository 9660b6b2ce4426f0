"""Twelve runs of real resolvers, foreseen from the clients' side of one. See testdata/README.md."""

import csv
import struct
import subprocess
import unittest

from support.program import TESTDATA, ProgramTest

BOTH_SIDES = TESTDATA / "unbound-world.pcap.zst"
UNBOUND = "--resolver", "unbound@1.17"
CLIENT_NETWORK = bytes([127, 0, 1])


def runs():
    with (TESTDATA / "world.tsv").open() as table:
        return {row["run"]: row for row in csv.DictReader(table, delimiter="\t")}


def clients_side():
    data = subprocess.run(["zstd", "-dc", BOTH_SIDES], check=True, capture_output=True).stdout
    kept, at = [data[:24]], 24
    while at < len(data):
        packet = data[at:at + 16 + struct.unpack_from("<I", data, at + 8)[0]]
        if CLIENT_NETWORK in (packet[42:45], packet[46:49]):
            kept.append(packet)
        at += len(packet)
    return b"".join(kept)


class WorldTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "clients.pcap").write_bytes(clients_side())

    def assert_within(self, predicted, measured, share):
        self.assertAlmostEqual(predicted, float(measured), delta=share * float(measured))

    def test_every_run_is_foreseen(self):
        for name, run in runs().items():
            with self.subTest(name):
                report = self.report("replay", "clients.pcap", *run["flags"].split())
                cache, is_strained = report["cache"], "small" in name or "outage" in name
                point = cache["lookups"] / 100
                self.assertAlmostEqual(cache["hits"], int(run["hits"]),
                                       delta=point * (2 if "small" in name else 0.75))
                self.assertAlmostEqual(cache["failed"], int(run["failed"]), delta=point)
                self.assert_within(cache["upstream_queries"], run["upstream"],
                                   0.15 if is_strained else 0.1)
                self.assert_within(cache.get("stale_hits", 0), run["stale"], 0.05)
                for figure in "mean", "p90":
                    self.assert_within(1000 * report["latency"][figure], run[f"{figure}_ms"],
                                       0.1 if "unbound" in name else 0.25)
                self.assertEqual(sum(cache["miss_causes"].values()), cache["misses"])
                if int(run["front_hits"]):
                    self.assertAlmostEqual(report["tiers"][0]["hits"], int(run["front_hits"]),
                                           delta=2 * point)

    def test_the_upstream_side_is_learned_from_and_shown(self):
        whole, half = (self.report("replay", path, *UNBOUND)
                       for path in (BOTH_SIDES, "clients.pcap"))
        self.assertEqual(whole["upstream"]["zones_from"], "upstream_side")
        self.assertEqual(whole["upstream"]["observed_queries"], int(runs()["unbound"]["upstream"]))
        self.assertEqual(half["upstream"]["zones_from"], "clients_side")
        self.assertNotIn("observed_queries", half["upstream"])
        # Only the upstream side shows the cuts inside domains, whose referrals then count.
        self.assertGreater(whole["upstream"]["assumed_server_lookups"],
                           half["upstream"]["assumed_server_lookups"])
        self.assertRegex(self.output("replay", BOTH_SIDES, *UNBOUND), r"Seen in the input +8,812")

    def test_a_forwarder_sends_one_query_a_fetch(self):
        cache = self.report("replay", "clients.pcap", *UNBOUND, "--recursion", "off")["cache"]
        self.assertEqual(cache["upstream_queries"], cache["upstream_fetches"])

    def test_size_and_replay_agree(self):
        for flags in (UNBOUND, ("--resolver", "bind@9.21.21"), ("--resolver", "pdns", "--nodes", 2),
                      ("--resolver", "knot", "--front", "coredns", "--front-capacity", 200),
                      ("--recursion", "on", "--outage", "10s+5s", "--restart", 30)):
            with self.subTest(flags):
                common = BOTH_SIDES, *flags, "--capacity", 700
                point, = self.report("size", *common)["curves"][0]["points"]
                replayed = self.report("replay", *common, "--verify")
                for key in "hits", "failed", "upstream_queries":
                    self.assertEqual(point[key], replayed["cache"][key], key)
                self.assertEqual(point["latency"], replayed["latency"])

    def test_a_fleet_counts_upstream_queries(self):
        (self.folder / "sites.csv").write_text(
            "site,instances,capacity,input\nams,7,900,clients.pcap\n")
        one = self.report("replay", "clients.pcap", *UNBOUND, "--capacity", 900)["cache"]
        report = self.report("fleet", "sites.csv", *UNBOUND)
        self.assertAlmostEqual(report["fleet"]["upstream_queries_per_second"],
                               7 * one["upstream_queries_per_second"])
        self.assertGreater(report["reinvestment"]["upstream_queries_avoided_per_second"],
                           1.5 * report["reinvestment"]["upstream_avoided_per_second"])


if __name__ == "__main__":
    unittest.main()
