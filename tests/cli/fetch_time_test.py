"""--fetch-time auto: the times in captures and logs, and what reports say of them."""

import csv
import itertools
import json
import unittest
from dataclasses import replace

from reference.rules import PROFILES
from reference.traffic import A, Link, Lookup, field, framed, message, random_lookups, write_dnstap
from support.program import TESTDATA, ProgramTest, codes

WORLD = TESTDATA / "unbound-world.pcap.zst"
AUTO = "--fetch-time", "auto"


def lookup(milliseconds, name, wait, ttl=3600):
    return Lookup(round(1000 * milliseconds), name, A, (Link(name, "data", ttl),),
                  wait_micros=round(1000 * wait))


def waited(report):
    """In all, in ms."""
    return round(1000 * report["latency"]["mean"] * report["cache"]["lookups"], 3)


class FetchTimeTest(ProgramTest):
    def replay(self, lookups, *flags):
        return self.report("replay", write_dnstap(self.folder / "in.dnstap", lookups), *flags)

    def test_lookups_are_asked_in_the_order_of_their_queries(self):
        report = self.replay([lookup(0, "slow.test", 900), lookup(100, "quick.test", 20),
                              lookup(200, "slow.test", 690), lookup(950, "slow.test", 0.1)], *AUTO)
        self.assertEqual((report["cache"]["hits"], report["cache"]["joined"]), (1, 1))
        self.assertEqual(waited(report), 900 + 20 + 700)
        self.assertEqual(report["fetch_time"],
                         {"source": "input", "lookups_with_wait": 4, "fetches_seen": 3})

    def test_responses_may_overtake_thousands_of_others(self):
        lookups = [lookup(number, f"n{number % 3000}.test", 4000 if number < 3000 else 0.1)
                   for number in range(12_000)]
        cache = self.replay(lookups, *AUTO)["cache"]
        self.assertEqual((cache["hits"], cache["joined"]), (6000, 3000))

    def test_a_miss_that_the_real_cache_answered_takes_the_time_of_the_nearest_fetch(self):
        fetches = [lookup(0, "a.one.com", 80), lookup(40, "a.one.com", 40),
                   lookup(200, "b.one.com", 30), lookup(300, "two.com", 10)]
        before = waited(self.replay(fetches, *AUTO))
        for name, time in ("a.one.com", 80), ("c.one.com", 30), ("three.com", 10):
            report = self.replay([*fetches, lookup(500, name, 0.1)], *AUTO, "--capacity", 1)
            self.assertAlmostEqual(waited(report) - before, time, msg=name)

    def test_a_timeout_fails_and_times_no_other_miss(self):
        report = self.replay([lookup(0, "a.one.com", 20), lookup(100, "b.one.com", 7000),
                              lookup(8000, "c.one.com", 0.1)], *AUTO)
        self.assertEqual(report["cache"]["failed"], 1)
        self.assertAlmostEqual(report["latency"]["mean"], 0.02)

    def test_a_late_answer_fails_its_lookups_and_arrives_when_it_did(self):
        for seconds in 6, 10, 16, 40:
            end = 1000 * seconds
            late = [lookup(start, "a.test", end - start + start / 1e6) for start in (1, 500)]
            hits = [lookup(end + 200 * number, "a.test", 0.1) for number in range(1, 9)]
            cache = self.replay(late + hits, *AUTO)["cache"]
            self.assertEqual((cache["failed"], cache["joined"], cache["hits"]), (2, 1, 8), seconds)

    def test_the_headline_says_that_failures_are_left_out(self):
        self.assertIn("failed lookups left out",
                      self.output("replay", WORLD, "--limit", 100, "--fetch-time", "6s"))

    def test_a_slow_hit_times_no_miss(self):
        for ttl, next_miss in (3590, 100), (3600, 2):  # the same copy, and one fetched anew
            start = [lookup(0, "a.one.com", 100), lookup(10_000, "a.one.com", 2, ttl)]
            report = self.replay([*start, lookup(11_000, "b.one.com", 0.1)], *AUTO)
            self.assertEqual(waited(report), 100 + next_miss)

    def test_a_short_step_back_draws_a_warning_when_fetches_take_time(self):
        pieces = [write_dnstap(self.folder / "piece.dnstap",
                               [lookup(start + 100 * n, f"n{n}.test", 20) for n in range(200)]
                               ).read_bytes() for start in (20_000, 0)]
        (self.folder / "in.dnstap").write_bytes(b"".join(pieces))
        self.assertIn("time_runs_backwards", codes(self.report("replay", "in.dnstap", *AUTO)))
        self.assertNotIn("time_runs_backwards", codes(self.report("replay", "in.dnstap")))

    def test_every_miss_is_accounted_for_and_none_is_evicted_from_an_unlimited_cache(self):
        lowered = random_lookups(5, per_phase=300)
        lowered[701:] = [
            replace(each, answer=tuple(replace(link, ttl=link.ttl // 10) for link in each.answer))
            for each in lowered[701:]]
        sources = [write_dnstap(self.folder / "steady.dnstap", random_lookups(3, per_phase=300)),
                   write_dnstap(self.folder / "lowered.dnstap", lowered)]
        for source, name, time in itertools.product(sources, PROFILES, ("0", "400ms")):
            with self.subTest(source=source.name, name=name, time=time):
                cache = self.report("replay", source, "--fetch-time", time, "--prefetch", "0%",
                                    *["--resolver", name] * bool(name))["cache"]
                self.assertEqual(cache["miss_causes"]["evicted"], 0)
                self.assertEqual(cache["misses"], cache["upstream_fetches"] + cache["joined"]
                                 + cache.get("rebuilt", 0))

    def test_a_dnstap_response_may_state_its_querys_time(self):
        fields = field(1, 6) + field(8, 1_700_000_000) + field(12, 1_700_000_002) + field(
            14, message(lookup(0, "a.test", 0), 1, True))
        (self.folder / "in.dnstap").write_bytes(framed(field(14, fields) + field(15, 1)))
        self.assertEqual(waited(self.report("replay", "in.dnstap", *AUTO)), 2000)

    def test_each_log_that_has_times_gives_them(self):
        zeek = {"ts": 1773482401.25, "trans_id": 7, "rtt": 0.025, "query": "a.test", "qtype": 1,
                "rcode": 0, "RD": True, "RA": True, "answers": ["192.0.2.1"], "TTLs": [60]}
        collector = {"dns.qname": "a.test", "dns.qtype": "A", "dns.rcode": "NOERROR",
                     "dnstap.operation": "CLIENT_RESPONSE", "dnstap.latency": 0.025,
                     "dnstap.timestamp-rfc3339ns": "2026-03-14T10:00:01.25Z"}
        bind = ("14-Mar-2026 10:00:01.{} info: client @0x7f 192.0.2.1#4000 (a.test): "
                "{}: a.test IN A {}+ (192.0.2.53)\n")
        for text in [
            "[1773482401] unbound[7:0] info: 192.0.2.1 a.test. A IN NOERROR 0.025000 0 61",
            '2026-03-14T10:00:01.25Z [INFO] 192.0.2.1:4321 - 7 "A IN a.test. udp 29 false 512" '
            "NOERROR qr,rd,ra 68 0.025s",
            bind.format(250, "query", "") + bind.format(275, "response", "NOERROR 1 0 0 "),
            "#fields\tts\trtt\tquery\tqtype\trcode\n1773482401.25\t0.025\ta.test\t1\t3",
            json.dumps(zeek), json.dumps(collector),
            "time,name,type,ttl,Latency (ms)\n1773482401.25,a.test,A,60,25",
            "frame.time_epoch,dns.qry.name,dns.qry.type,dns.time\n1773482401.25,a.test,1,0.025",
        ]:
            with self.subTest(text):
                self.assertEqual(waited(self.report("replay", "-", *AUTO, input=text + "\n")), 25)

    def test_a_tables_response_time_is_read_or_named(self):
        for separator, cell, wait, warns in [
            (";", "25,5", 25.5, False), (";", "0.250", 0.25, False), (";", "1.250", 1.25, True),
            (",", '"1,250"', 0, True), (",", "25 ms", 25, False), (",", "slow", 0, True),
            (",", "n/a", 0, False),
        ]:
            text = "time,name,type,latency_ms\n1773482401.25,a.test,A,".replace(",", separator)
            report = self.report("replay", "-", *AUTO, input=f"{text}{cell}\n")
            self.assertEqual((waited(report), "doubtful_response_time" in codes(report)),
                             (wait, warns), cell)

    def test_whole_seconds_draw_a_warning_and_give_no_waits(self):
        log = TESTDATA / "logs/dnsmasq.log"
        self.assertIn("coarse_times", codes(self.report("replay", log, "--fetch-time", "20ms")))
        self.assertEqual(self.report("replay", log, *AUTO)["fetch_time"]["source"], "none_in_input")

    def test_an_input_with_no_times_says_so_and_is_instant(self):
        self.output("generate", "-o", "t.pcap", "--responses", "2k", "--no-queries")
        self.assertIn("The input has no times", self.output("replay", "t.pcap", *AUTO))
        self.assertEqual(self.report("replay", "t.pcap", *AUTO)["cache"],
                         self.report("replay", "t.pcap")["cache"])

    def test_a_pipe_and_a_converted_copy_give_what_the_file_does(self):
        source = write_dnstap(self.folder / "in.dnstap", [
            replace(each, wait_micros=number % 7 * 30_000)
            for number, each in enumerate(random_lookups(5, per_phase=100))])
        flags = "--resolver", "dnsdist"
        whole = self.report("replay", source, *flags)
        self.output("convert", source, "-o", "out.dnstap")
        with source.open("rb") as pipe:
            others = [self.report("replay", "-", *flags, stdin=pipe),
                      self.report("replay", "out.dnstap", *flags)]
        for other in others:
            self.assertEqual((other["cache"], other["latency"]), (whole["cache"], whole["latency"]))
        self.assertEqual(whole["input"]["digest"], self.report("replay", source)["input"]["digest"])

    def test_size_shows_and_charts_latency(self):
        flags = "size", WORLD, "--until", 10, *AUTO, "--capacity", "50,5000"
        small, large = csv.DictReader(self.output(*flags, "--format", "csv").splitlines())
        self.assertGreater(float(small["latency.mean"]), 1.1 * float(large["latency.mean"]))
        self.assertIn("with a mean latency of", " ".join(self.output(*flags).split()))
        self.assertIn("Mean latency against memory",
                      self.output(*flags, "--chart", "latency", "--format", "svg"))

    def test_a_fleet_weighs_each_sites_waits_by_its_traffic(self):
        for name, wait in ("near", 10), ("far", 100):
            write_dnstap(self.folder / f"{name}.dnstap",
                         [lookup(number, f"n{number}.test", wait) for number in range(100)])
        self.output("replay", "far.dnstap", *AUTO, "--capacity", 1000, "--export", "far.json")
        for far in "far.dnstap", "far.json":
            (self.folder / "sites.csv").write_text(
                f"site,instances,capacity,input\nnear,4,1000,near.dnstap\nfar,1,1000,{far}\n")
            report = self.report("fleet", "sites.csv", "--from", 500, "--to", 400, *AUTO)
            for key, seconds in {"mean": 0.028, "p50": 0.01, "p90": 0.1}.items():
                self.assertAlmostEqual(report["latency"][key], seconds, msg=f"{far} {key}")
            self.assertAlmostEqual(report["sites"][1]["measured"]["latency"]["mean"], 0.1)
        self.assertIn("of saved results", " ".join(self.output("fleet", "sites.csv").split()))

    def test_a_fleets_latency_leaves_out_sites_with_no_times(self):
        write_dnstap(self.folder / "timed.dnstap",
                     [lookup(number, f"n{number}.test", 10) for number in range(100)])
        self.output("generate", "-o", "untimed.pcap", "--responses", "2k", "--no-queries")
        (self.folder / "sites.csv").write_text(
            "site,instances,capacity,input\na,1,1000,timed.dnstap\nb,9,1000,untimed.pcap\n"
            f"c,9,,{TESTDATA / 'fleet/amsterdam.json'}\n")
        report = self.report("fleet", "sites.csv", *AUTO)
        self.assertAlmostEqual(report["latency"]["mean"], 0.01)
        self.assertEqual([site["measured"]["latency"] for site in report["sites"][1:]], [None] * 2)
        words = self.output("fleet", "sites.csv", *AUTO).split()
        self.assertIn("leaves out 2 sites", " ".join(words))

    def test_durations_take_milliseconds(self):
        settings = self.replay([lookup(0, "a.test", 1)], "--fetch-time", "1s500ms",
                               "--min-ttl", "2000ms")["settings"]
        self.assertEqual((settings["fetch_time"], settings["min_ttl"]), (1.5, 2))
        for value in "50", "soon", "-1ms":
            self.assertIn("such as 30ms",
                          self.failure("replay", WORLD, f"--fetch-time={value}", code=2))


if __name__ == "__main__":
    unittest.main()
