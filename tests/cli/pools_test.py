"""The resolvers' own settings, their pools, and advice that covers each."""

import re
import unittest

from reference.traffic import MICROS, A, Link, Lookup, write_dnstap
from support.program import TESTDATA, ProgramTest

WORLD = TESTDATA / "unbound-world.pcap.zst"


def pools(report):
    return {pool["name"]: pool for pool in report["pools"]}


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]


class SettingsTest(ProgramTest):
    def replay(self, resolver, *flags):
        return self.report("replay", WORLD, "--until", 20, "--resolver", resolver, *flags)

    def test_a_setting_does_as_its_flag(self):
        for resolver, settings, flags in [
            ("unbound", ["msg-cache-size=96k"], ["--memory", "96KiB"]),
            ("unbound", ["cache-min-ttl=30", "prefetch=yes"],
             ["--min-ttl", 30, "--prefetch", "10%"]),
            ("unbound", ["serve-expired-ttl=8", "serve-expired=yes"], ["--serve-stale", 8]),
            ("unbound", ["qname-minimisation=no"], ["--qname-minimisation", "off"]),
            ("bind", ["prefetch=0"], ["--prefetch", "0%"]),
            ("bind", ["qname-minimization=disabled"], ["--qname-minimisation", "off"]),
            ("pdns", ["recordcache.max_entries=800", "max-packetcache-entries=800"],
             ["--capacity", 800]),
            ("pdns", ["refresh-on-ttl-perc=30"], ["--prefetch", "30%"]),
            ("knot@5.6", ["cache.size=300 * KB"], ["--memory", "300KiB"]),
            ("knot", ["cache/ttl-min=30s"], ["--min-ttl", 30]),
            ("dnsdist", ["newPacketCache=219"], ["--capacity", 200]),
            ("dnsdist", ["min_ttl=10"], ["--min-ttl", 10]),
            ("coredns", ["success=1024 3600 30", "denial=1024 1800 30"],
             ["--capacity", 1024, "--min-ttl", 30]),
            ("coredns", ["serve_stale="], ["--serve-stale", "1h"]),
            ("coredns", ["serve_stale=5s immediate"], ["--serve-stale", 5]),
        ]:
            with self.subTest(resolver=resolver, settings=settings):
                figures = [{key: cache[key] for key in ("hits", "upstream_queries", "evictions")}
                           for cache in (self.replay(resolver, *words)["cache"]
                                         for words in (sets(*settings), flags, []))]
                self.assertEqual(figures[0], figures[1])
                self.assertNotEqual(figures[0], figures[2])

    def test_a_flag_overrides_a_setting_and_a_later_setting_an_earlier(self):
        flags = sets("cache-min-ttl=5", "cache-min-ttl=7")
        self.assertEqual(self.replay("unbound", *flags)["settings"]["min_ttl"], 7)
        self.assertEqual(self.replay("unbound", *flags, "--min-ttl", 9)["settings"]["min_ttl"], 9)

    def test_what_cannot_be_set_is_refused_with_the_cause(self):
        for flags, cause in [
            (["--resolver", "unbound", "--set", "rrset-size=4m"], "nearest is rrset-cache-size"),
            (["--resolver", "bind", "--set", "msg-cache-size=4m"], "nearest is max-cache-size"),
            (["--resolver", "bind", "--set", "max-cache-size=90%"], "give it in bytes"),
            (["--resolver", "bind", "--set", "prefetch=1 2 3"], "at most 2"),
            (["--resolver", "unbound", "--set", "prefetch=maybe"], "prefetch: 'maybe' is not yes"),
            (["--resolver", "unbound", "--set", "prefetch"], "NAME=VALUE"),
            (["--resolver", "unbound", "--set", "msg-cache-size=1m", "--memory", "1m"], "--memory"),
            (["--set", "prefetch=yes"], "name a resolver"),
            (["--resolver", "dnsdist", "--recursion", "on"], "only forwards"),
            (["--qname-minimisation", "on"], "needs --recursion on"),
        ]:
            with self.subTest(flags):
                self.assertIn(cause, self.failure("replay", WORLD, *flags, code=2))

    def test_a_fleet_takes_no_pools_size_from_a_setting(self):
        for resolver, setting in [("unbound", "rrset-cache-size=1m"), ("coredns", "denial=2048"),
                                  ("pdns", "max-packetcache-entries=100")]:
            self.assertIn("the sites file gives", self.failure(
                "fleet", TESTDATA / "fleet/sites.csv", "--resolver", resolver, *sets(setting),
                code=2))

    def test_vary_takes_the_resolvers_names(self):
        def varied(text):
            return self.report("size", WORLD, "--until", 20, "--resolver", "unbound",
                               "--vary", text)

        for text in "rrset-cache-size=64k,4m", "prefetch=no,yes", "prefetch=0%,10%":
            worse, better = varied(text)["variants"]
            self.assertLess(worse["hits"], better["hits"], text)
        curve, = varied("msg-cache-size=64k,1m")["curves"]
        self.assertEqual([point["memory_limit"] for point in curve["points"]], [64 << 10, 1 << 20])


class PoolsTest(ProgramTest):
    def denials(self):
        """A thousand names, asked in turn three times, 70 s apart."""
        return write_dnstap(self.folder / "denials.dnstap", [
            Lookup(number * 70 * MICROS // 1000, name, A, (Link(name, "nxdomain", 3600),))
            for number in range(3000) for name in [f"n{number % 1000}.example.com"]])

    def test_powerdns_keeps_denials_in_an_eighth_and_packets_of_them_for_a_minute(self):
        def hits(resolver, entries):
            return self.report("replay", self.denials(), "--resolver", resolver, "--recursion",
                               "off", *sets(f"max-cache-entries={entries}"))["cache"]["hits"]

        self.assertEqual([hits("pdns", 1000), hits("pdns", 8000), hits("pdns@4.8", 1000)],
                         [0, 2000, 2000])
        advice = self.report("size", self.denials(), "--resolver", "pdns@4.9", "--recursion", "off")
        lines = advice["recommendation"]["configuration"]
        self.assertEqual(lines[0], "max-cache-entries=8200")

    def test_unbounds_rrsets_get_the_room_that_loses_no_message(self):
        def replay(*flags):
            return self.report("replay", WORLD, "--resolver", "unbound", "--recursion", "off",
                               "--fetch-time", 0, "--capacity", 500, *flags)

        enough, roomy = replay(), replay(*sets("rrset-cache-size=1g"))
        self.assertGreater(enough["cache"]["hit_rate"], roomy["cache"]["hit_rate"] - 0.002)
        self.assertLess(pools(enough)["rrsets"]["peak_entries"], 1000)
        self.assertGreater(pools(roomy)["rrsets"]["peak_entries"], 2000)

    def test_the_advised_lines_keep_their_promise(self):
        for resolver in "unbound", "pdns@4.9", "coredns":
            with self.subTest(resolver):
                advice = self.report("size", WORLD, "--resolver", resolver)["recommendation"]
                settings = [f"{name}={value}" for line in advice["configuration"]
                            for name, value in re.findall(r"([a-z-]+)[:= ]+(\d+[km]?)$", line)]
                self.assertEqual(len(settings), 2)
                real = self.report("replay", WORLD, "--resolver", resolver, *sets(*settings))
                self.assertGreater(real["cache"]["hit_rate"], advice["hit_rate"] - 0.003)
                self.assertGreater(real["cache"]["evictions"], 0)

    def test_advice_keeps_what_was_set(self):
        def lines(setting):
            report = self.report("size", WORLD, "--resolver", "pdns@4.8", *sets(setting))
            return report["recommendation"]["configuration"]

        self.assertEqual(lines("max-cache-entries=1024")[0], "max-cache-entries=1024")
        self.assertEqual(lines("disable-packetcache=yes")[1], "disable-packetcache=yes")

    def test_corednss_pools_are_sized_apart(self):
        advice = self.report("size", self.denials(), "--resolver", "coredns")["recommendation"]
        self.assertEqual(pools(advice)["success"]["capacity"], 1)
        self.assertGreater(pools(advice)["denial"]["capacity"], 950)


if __name__ == "__main__":
    unittest.main()
