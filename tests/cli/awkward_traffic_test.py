"""Long pauses, subnets, copies, clocks that step, and folders that cannot be read."""

import ctypes
import dataclasses
import os
import random
import shutil
import unittest

from reference.traffic import A, MICROS, START, Link, Lookup, frame, write_dnstap
from support.program import CAPTURE, ProgramTest, codes

DAY = 86_400


def lookup(second, name, ttl, **more):
    return Lookup(round(second * MICROS), name, A, (Link(name, "data", ttl),), **more)


def give_up_roots_powers():
    """For the program that is run next, which then may do only what a file's owner may."""
    set_securebits, no_root = 28, 1
    assert ctypes.CDLL(None).prctl(set_securebits, no_root, 0, 0, 0) == 0


class TrafficTest(ProgramTest):
    def cache(self, lookups, *flags):
        write_dnstap(self.folder / "t.dnstap", lookups)
        return self.report("replay", "t.dnstap", *flags)["cache"]


class PausesTest(TrafficTest):
    def test_a_key_that_returns_after_any_pause_had_expired(self):
        days = [0, 25, 73.6, 122.2, 500]  # some come 2^22 s after an expiry
        lookups = [lookup(day * DAY + key, f"n{key}.test", 30_000)
                   for day in days for key in range(20)]
        for flags in [], ["--traffic", "0.5x"]:
            self.assertEqual(self.cache(lookups, *flags)["miss_causes"],
                             {"first_seen": 20, "expired": 80, "evicted": 0, "uncacheable": 0})
        self.assertEqual(self.report("size", "t.dnstap")["ceiling"]["miss_causes"]["evicted"], 0)

    def test_an_entry_that_is_evicted_early_in_a_long_life_is_still_known_for_that(self):
        lookups = [lookup(day * DAY, name, 11 * DAY) for day, name in
                   [(0, "a.test"), (1, "b.test"), (7, "c.test"), (10, "a.test")]]
        causes = self.cache(lookups, "--capacity", 1, "--max-ttl", "12d")["miss_causes"]
        self.assertEqual(causes["evicted"], 1)

    def test_a_ttl_is_recovered_after_a_pause_as_after_a_shorter_one(self):
        def hits(days):
            later = [lookup(days * DAY + second, "a.test", 300 - second % 300)
                     for second in range(100, 2000, 50)]
            return self.cache([lookup(0, "a.test", 3600), *later])["hits"]
        self.assertEqual([hits(days) for days in (30, 48.5, 49)], [hits(2)] * 3)


class SubnetsTest(TrafficTest):
    def test_each_subnet_keeps_its_own_ttl(self):
        for has_alias in False, True:
            draw, expiries, lookups, hits = random.Random(4), {}, [], 0
            for second in (i // 4 for i in range(4000)):
                name, subnet = key = f"h{draw.randrange(20)}.test", draw.choice((None, 0))
                hits += second < expiries.get(key, 0)
                if second >= expiries.get(key, 0):
                    expiries[key] = second + (300 if subnet is None else 20)
                each = lookup(second, name, expiries[key] - second, subnet=subnet)
                if has_alias:
                    each = dataclasses.replace(each, answer=(
                        Link(name, "alias", each.answer[0].ttl, f"x{name}"),
                        Link(f"x{name}", "data", each.answer[0].ttl)))
                lookups.append(each)
            self.assertEqual(self.cache(lookups)["hits"], hits)


class ClockTest(ProgramTest):
    def test_time_carries_on_from_a_step_back(self):
        draw = random.Random(1)
        asked = [(second, f"n{draw.randrange(40)}.test") for second in range(0, 12_000, 2)]

        def outcome(clock, form):
            if form == "csv":
                data = "time,name,type,ttl\n".encode() + "".join(
                    f"{START + clock(second)},{name},A,60\n" for second, name in asked).encode()
            else:
                start = write_dnstap(self.folder / "t", []).read_bytes()
                data = start + b"".join(frame(lookup(clock(second), name, 60), number, True)[1]
                                        for number, (second, name) in enumerate(asked))
            (self.folder / "t").write_bytes(data)
            report = self.report("replay", "t", "--fetch-time", "20ms")
            return report["cache"]["hit_rate"], "time_runs_backwards" in codes(report)

        clocks = [lambda second: second - 3600 * (second >= 5000),
                  lambda second: second - 3600 * (5000 <= second < 9000),
                  lambda second: second - 3600 * (second // 4000)]
        for form in "csv", "dnstap":
            truth, is_warned = outcome(lambda second: second, form)
            self.assertFalse(is_warned)
            for clock in clocks:
                rate, is_warned = outcome(clock, form)
                self.assertAlmostEqual(rate, truth, delta=0.002)
                self.assertTrue(is_warned)


class CopiesTest(ProgramTest):
    def beside(self, *flags):
        return self.report("replay", CAPTURE, *flags, "--fetch-time", "auto")

    def test_a_converted_copy_counts_once_and_is_named(self):
        alone = self.beside()
        for name, *flags in ["a.dnstap"], ["b.pcap.gz"], ["c.dnstap", "--sample", "10%"]:
            with self.subTest(name):
                self.run_program("convert", CAPTURE, "-o", name, *flags)
                both = self.beside(name)
                self.assertEqual(both["cache"], alone["cache"])
                self.assertEqual(codes(both), ["repeated_input"])
                self.assertIn(name, both["warnings"][0]["message"])

    def test_a_copy_that_cannot_be_proved_one_is_named(self):
        (self.folder / "key").write_bytes(bytes(range(32)))
        self.run_program("convert", CAPTURE, "-o", "hidden.dnstap", "--anonymize", "key")
        (self.folder / "dump.tsv").write_text(self.output("inspect", CAPTURE, "--dump"))
        for name in "hidden.dnstap", "dump.tsv":
            self.assertIn("count twice", str(self.beside(name)["warnings"]))

    def test_two_nodes_are_no_copies(self):
        for seed in 1, 2:
            self.run_program("generate", "-o", f"{seed}.pcap", "--responses", "5k", "--seed", seed)
        report = self.report("inspect", "1.pcap", "2.pcap")
        self.assertEqual((report["input"]["lookups"], codes(report)), (10_000, []))


class UnreadableFolderTest(ProgramTest):
    def test_a_pattern_that_leads_to_one_fails_by_its_name(self):
        for node in "a", "b":
            (self.folder / "nodes" / node).mkdir(parents=True)
            shutil.copy(CAPTURE, self.folder / "nodes" / node / "dns.zst")
        (self.folder / "nodes/notes").write_text("no folder")
        (self.folder / "sites.csv").write_text("site,instances,capacity,input\na,1,9,nodes/*/*\n")
        self.assertEqual(self.report("inspect", "nodes/*/dns.zst")["input"]["files"], 2)

        (self.folder / "nodes/b").chmod(0)
        self.addCleanup((self.folder / "nodes/b").chmod, 0o700)
        as_user = {"preexec_fn": give_up_roots_powers} if os.geteuid() == 0 else {}
        for pattern in "nodes/*/dns.zst", "nodes/*/*.zst", "nodes/[b]/*", "nodes":
            self.assertRegex(self.failure("inspect", pattern, **as_user), "nodes/b.*denied")
        report = self.report("fleet", "sites.csv", code=1, **as_user)
        self.assertFalse(report["fleet"]["complete"])


if __name__ == "__main__":
    unittest.main()
