"""Query logs through the whole program: the fixtures, their variations, and assumptions."""

import gzip
import json
import unittest

from support.program import TESTDATA, ProgramTest

LOGS = TESTDATA / "logs"
FIXTURES = sorted(path for path in LOGS.iterdir() if path.suffix in (".log", ".jsonl", ".csv"))
SYSLOG_FIXTURES = ["bind.log", "bind-responses.log", "unbound.log", "dnsmasq.log", "coredns.log"]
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
        for name in SYSLOG_FIXTURES:
            lines = (LOGS / name).read_text().splitlines()
            clean = self.outcome(LOGS / name)
            syslog = "".join(f"{other}2026-01-05T01:02:03+01:00 host dns[9]: {x}\n" for x in lines)
            journal = "".join(json.dumps({"__REALTIME_TIMESTAMP": f"{START}000000", "MESSAGE": x,
                                          "SYSLOG_IDENTIFIER": "dns"}) + "\n" for x in lines)
            for form, content in ("syslog", syslog), ("journal", journal):
                with self.subTest(name, collector=form):
                    self.assertEqual(self.outcome(self.write("log", content)), clean)

    def test_queries_and_replies_in_separate_files_count_once(self):
        for name, mark in ("bind-responses.log", "response:"), ("unbound.log", " 0.0"):
            lines = (LOGS / name).read_text().splitlines(keepends=True)
            files = [self.write("replies", "".join(x for x in lines if mark in x)),
                     self.write("queries", "".join(x for x in lines if mark not in x))]
            for order in files, files[::-1]:
                with self.subTest(name, order=order):
                    cache = self.report("replay", *order)["cache"]
                    self.assertEqual((cache["lookups"], cache["hits"]), (14, 6))

    def test_rotated_files_with_no_year_cross_new_year(self):
        report = self.report("replay", self.write("log", unbound_query("Jan  1 00:00:05")),
                             self.write("log.1", unbound_query("Dec 31 23:59:55")))
        self.assertEqual((report["input"]["span_seconds"], report["cache"]["hits"]), (10, 1))

    def test_the_logs_own_hit_rate_is_shown(self):
        for name in "unbound.log", "dnsmasq.log", "dnsmasq-extra.log":
            cache = self.report("replay", LOGS / name)["cache"]
            self.assertAlmostEqual(cache["logged_hit_rate"], 6 / 14)
        self.assertNotIn("logged_hit_rate", self.report("replay", LOGS / "bind.log")["cache"])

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
