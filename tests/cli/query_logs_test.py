"""Query logs through the whole program: the fixtures, their variations, and assumptions."""

import gzip
import json
import time
import unittest

from support.program import CAPTURE, TESTDATA, ProgramTest

LOGS = TESTDATA / "logs"
FIXTURES = sorted(x for x in LOGS.iterdir() if x.suffix in (".log", ".jsonl", ".csv", ".tsv"))
ENVELOPES = {
    "rsyslog": lambda x: "2026-01-05T01:02:03+01:00 host dns[9]: " + x.replace("\t", "#011"),
    "RFC 5424": lambda x: f'<30>1 2026-01-05T01:02:03Z host dns 9 - [a b="\\]"][c] {x}',
    "doubled tag": lambda x: f"2026-01-05T01:02:03Z host dns[9]: dns[9]: {x}",
    "klog": lambda x: f"2026-01-05T01:02:03Z stderr F I0105 01:02:03.5       1 nanny.go:108] {x}",
    "journal": lambda x: json.dumps({"__REALTIME_TIMESTAMP": f"{START}000000", "MESSAGE": x}),
    "Fluent Bit around Docker": lambda x: json.dumps(
        {"date": START + 0.5, "log": json.dumps({"log": x + "\n", "stream": "stdout"})}),
    "GKE": lambda x: json.dumps(
        {"timestamp": "2026-01-05T01:02:03Z",
         **({"jsonPayload": json.loads(x)} if x.startswith("{") else {"textPayload": x})}),
}
START = 1773482400


def unbound_query(prefix, name="a.example."):
    return f"{prefix} unbound[7:0] info: 192.0.2.1 {name} A IN\n"


class QueryLogTest(ProgramTest):
    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def outcome(self, *arguments):
        report = self.report("replay", *arguments)
        return (report["cache"], report["memory"]["payload_bytes"], report["input"]["digest"],
                [warning["code"] for warning in report["warnings"]])

    def test_every_format_holds_the_same_lookups(self):
        for path in FIXTURES:
            with self.subTest(path.name):
                cache = self.report("replay", path, "--verify", "--strict")["cache"]
                self.assertEqual((cache["lookups"], cache["hits"]), (14, 6))

    def test_encodings_and_line_ends_change_nothing(self):
        for path in FIXTURES:
            text = path.read_text()
            clean = self.outcome(path)
            for name, content in {
                "windows": "\ufeff" + text.replace("\n", "\r\n\r\n"),
                "old mac": text.replace("\n", "\r").rstrip(),
                "utf-16": gzip.compress(("A title\n" + text).encode("utf-16")),
            }.items():
                with self.subTest(path.name, variation=name):
                    self.assertEqual(self.outcome(self.write("log", content)), clean)

    def test_collectors_and_other_programs_change_nothing(self):
        other = "Jan  5 01:02:03 host sshd[5]: Accepted publickey for root from 192.0.2.9 port 22\n"
        for path in FIXTURES:
            clean = self.outcome(path)
            for name, wrap in ENVELOPES.items():
                lines = [wrap(line) + "\n" for line in path.read_text().splitlines()]
                with self.subTest(path.name, collector=name):
                    content = other.join(lines) if name == "rsyslog" else "".join(lines)
                    self.assertEqual(self.outcome(self.write("log", content)), clean)

    def test_a_dump_replays_as_its_capture_does(self):
        dump = self.write("dump", self.output("inspect", CAPTURE, "--dump"))
        ours, theirs = (self.report("replay", source, "--strict") for source in (dump, CAPTURE))
        self.assertEqual(ours["input"]["digest"], theirs["input"]["digest"])
        self.assertAlmostEqual(ours["cache"]["hit_rate"], theirs["cache"]["hit_rate"], delta=0.02)

    def test_the_time_zone_applies_to_the_log_and_to_the_range(self):
        report = self.report("replay", LOGS / "queries.csv", "--timezone", "Asia/Kolkata",
                             "--since", "2026-03-14 10:00:11")
        self.assertEqual((report["input"]["start_time"], report["input"]["lookups"]),
                         (START + 11 - 19800, 4))
        self.assertEqual(report["settings"]["timezone"], "Asia/Kolkata")

    def test_flags_for_logs_are_checked(self):
        for flag, value, cause in [("--timezone", "Mars/Olympus", "not a time zone"),
                                   ("--columns", "nmae=2", "name"),
                                   ("--columns", "name=0", "from 1"),
                                   ("--columns", "name=1,name=2", "twice")]:
            self.assertIn(cause, self.failure("replay", LOGS / "queries.csv", flag, value, code=2))
        self.assertIn("option_ignored", self.outcome(CAPTURE, "--columns", "name=2")[3])

    def test_a_first_date_of_29_february_is_in_a_leap_year(self):
        report = self.report("replay", self.write("log", unbound_query("Feb 29 10:00:00")))
        self.assertEqual(time.gmtime(report["input"]["start_time"])[1:3], (2, 29))

    def test_queries_and_replies_in_separate_files_count_once(self):
        for name, mark in ("bind-responses.log", "response:"), ("unbound.log", " 0.0"):
            lines = (LOGS / name).read_text().splitlines(keepends=True)
            files = [self.write("replies", "".join(x for x in lines if mark in x)),
                     self.write("queries", "".join(x for x in lines if mark not in x))]
            for order in files, files[::-1]:
                with self.subTest(name, order=order):
                    cache = self.report("replay", *order)["cache"]
                    self.assertEqual((cache["lookups"], cache["hits"]), (14, 6))
                    self.assertEqual(self.report("inspect", *order)["input"]["sides"],
                                     self.report("inspect", LOGS / name)["input"]["sides"])
            self.assertEqual(self.report("inspect", LOGS / name)["input"]["sides"], {"client": 14})

    def test_rotated_files_with_no_year_cross_new_year(self):
        report = self.report("replay", self.write("log", unbound_query("Jan  1 00:00:05")),
                             self.write("log.1", unbound_query("Dec 31 23:59:55")))
        self.assertEqual((report["input"]["span_seconds"], report["cache"]["hits"]), (10, 1))

    def test_the_logs_own_hit_rate_is_shown(self):
        for name in "unbound.log", "dnsmasq.log", "dnsmasq-extra.log":
            cache = self.report("replay", LOGS / name)["cache"]
            self.assertAlmostEqual(cache["logged_hit_rate"], 6 / 14)
        self.assertNotIn("logged_hit_rate", self.report("replay", LOGS / "bind.log")["cache"])

    def test_the_ttl_of_a_logged_miss_is_not_taken_for_one_that_was_counted_down(self):
        rows = [(0, 600, "no"), (700, 20, "no"), (730, 590, "no")]
        log = self.write("log", "time,name,type,ttl,cached\n" + "".join(
            f"{START + second},a.example,A,{ttl},{cached}\n" for second, ttl, cached in rows))
        self.assertEqual(self.report("replay", log)["cache"]["hits"], 0)

    def test_the_assumed_ttl_is_stated_and_varied(self):
        log = self.write("log", "".join(unbound_query(f"[{START + 100 * i}]") for i in range(12)))
        report = self.report("replay", log)
        self.assertEqual(report["input"]["lookups_with_assumed_ttl"], 12)
        self.assertEqual([(row["assumed_ttl"], round(12 * row["hit_rate"]))
                          for row in report["by_assumed_ttl"]], [(60, 0), (300, 8), (1500, 11)])
        warnings = {warning["code"]: warning["message"] for warning in report["warnings"]}
        self.assertIn("12 of 12 lookups, so 300 s is assumed", warnings["assumed_ttl"])
        self.assertEqual(self.report("replay", log, "--assume-ttl", 200)["cache"]["hits"], 6)

    def test_learned_answers_give_the_captures_own_figures(self):
        capture = LOGS / "unbound.pcap"
        _, payload, _, warnings = self.outcome(capture)
        for name in "unbound.log", "bind.log", "coredns.log":
            learned = self.outcome(LOGS / name, "--answers-from", capture)
            self.assertEqual((learned[1], learned[3]), (payload, warnings))

    def test_answers_cannot_be_learned_from_a_log_without_them(self):
        self.assertIn("bind.log: it has no answers with TTLs",
                      self.failure("replay", LOGS / "unbound.log", "--answers-from",
                                   LOGS / "bind.log"))

    def test_a_log_with_no_times_is_known_but_not_replayed(self):
        lines = (LOGS / "coredns.log").read_text().splitlines(keepends=True)
        log = self.write("log", "".join(line.split(" F ")[1] for line in lines))
        self.assertEqual(self.report("inspect", log)["input"]["skipped"]["no_time"], 14)
        self.assertIn("line 5: there is no time", self.failure("replay", log))


if __name__ == "__main__":
    unittest.main()
