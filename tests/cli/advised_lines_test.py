"""The lines that `size` prints: the real programs must take them, and they must be what was run."""

import os
import re
import subprocess
import unittest

from support.program import TESTDATA, ProgramTest
from support.tools import need

SMALL = TESTDATA / "pdns-small.pcap.zst"
WHAT_IFS = [(), ("--prefetch", "10%", "--min-ttl", 10, "--max-ttl", 600, "--serve-stale", "1h"),
            ("--prefetch", "0%", "--min-ttl", 200, "--max-negative-ttl", "30d", "--ecs", "24/56"),
            ("--max-ttl", 3, "--qname-minimisation", "off", "--sweep-interval", 7)]
# The text around the lines, what checks the file `recursor.conf`, and its flag for the version.
CHECKERS = {
    "unbound": ("{}", ["unbound-checkconf", "recursor.conf"], "-h"),
    "bind": ("options {{\n{}\n}};", ["named-checkconf", "recursor.conf"], "-v"),
    "pdns": ("{}", ["pdns_recursor", "--config-dir=.", "--config=check"], "--version"),
    "knot": ("{}", ["kresd", "-n", "-c", "check.lua", "."], "--version"),
    "dnsdist": ("{}", ["dnsdist", "--check-config", "-C", "recursor.conf"], "--version"),
    # It has no checker. It reads the whole file, and then finds no interface to listen on.
    "coredns": (". {{\nbind ::1\n{}\n}}", ["coredns", "-conf", "recursor.conf"], "-version"),
}


def isolated(folder, *command):
    """The exit code and output of a program that has no network."""
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    done = subprocess.run([*unshare, *command], cwd=folder, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60)
    return done.returncode, done.stdout


class LinesTest(ProgramTest):
    def lines(self, *flags):
        return self.report("size", SMALL, *flags)["recommendation"]["configuration"]

    def test_the_real_programs_take_them(self):
        if isolated(self.folder, "true")[0] != 0:
            self.skipTest("needs a network namespace")
        (self.folder / "check.lua").write_text("dofile('recursor.conf') os.exit(0)")
        for name, (frame, command, version_flag) in CHECKERS.items():
            with self.subTest(name):
                need(command[0])
                _, banner = isolated(self.folder, command[0], version_flag)
                version = re.search(r"\d+\.\d+\.\d+", banner)
                for flags in WHAT_IFS:
                    lines = self.lines("--resolver", f"{name}@{version[0]}", *flags)
                    self.assertTrue(*self.verdict(frame, lines, command))
                self.assertFalse(*self.verdict(frame, ["cache {", "no such thing", "}"], command))

    def verdict(self, frame, lines, command):
        text = frame.format("\n".join(lines)) + "\n"
        (self.folder / "recursor.conf").write_text(text)
        code, said = isolated(self.folder, *command)
        return code == 0 or "cannot assign requested address" in said, text + said

    def test_read_back_they_give_the_model_that_was_run(self):
        limits = "--min-ttl", 10, "--max-ttl", 20
        for resolver, flags in [
            ("unbound@1.25", (*limits, "--prefetch", "10%", "--serve-stale", 30,
                              "--set", "rrset-cache-size=1m")),
            ("bind@9.18", (*limits, "--set", "prefetch=5 15", "--qname-minimisation", "off")),
            *((f"pdns@{version}", ("--prefetch", "25%", "--set", "packetcache-ttl=9"))
              for version in ("4.9", "5.2")),
            *((f"knot@{version}", (*limits, "--set", "cache/prefetch/expiring=true"))
              for version in ("5.6", "6.0")),
            *((f"dnsdist@{version}", (*limits, "--sweep-interval", 7))
              for version in ("1.7", "2.0")),
            ("coredns@1.11", (*limits, "--prefetch", "25%", "--set", "servfail=9s")),
        ]:
            with self.subTest(resolver):
                lines = self.lines("--resolver", resolver, *flags)
                self.assertNotIn("Not as simulated", str(lines))
                frame, _, _ = CHECKERS[resolver.split("@")[0]]
                (self.folder / "c").write_text(frame.format("\n".join(lines)))
                replay = "replay", SMALL, "--resolver", resolver, "--capacity", 300
                pasted, run = self.report(*replay, "--config", "c"), self.report(*replay, *flags)
                self.assertEqual(pasted["config"]["not_understood"], [])
                for key in "hits", "upstream_queries":
                    self.assertEqual(pasted["cache"][key], run["cache"][key])

    def test_what_cannot_be_told_is_a_comment(self):
        self.assertEqual(self.lines("--resolver", "unbound", "--prefetch", "25%")[-2:], [
            "  prefetch: yes",
            "# Not as simulated: prefetch is in the last 10% of a TTL with these "
            "lines, and was in the last 25% of a TTL."])
        self.assertRegex(self.lines("--resolver", "dnsdist@1.7", "--serve-stale", 30)[-1],
                         "^-- Not as simulated: serve-stale is off")

    def test_they_are_in_the_files_dialect_and_undo_what_is_overridden(self):
        (self.folder / "c").write_text("refresh-on-ttl-perc=10\nmax-cache-ttl=600\n"
                                       "forward-zones-recurse=.=192.0.2.1\n")
        self.assertEqual(self.lines("--config", "c", "--resolver", "pdns@5.2", "--prefetch", 0)[2:],
                         ["max-cache-ttl=600", "refresh-on-ttl-perc=0"])


class CheckedTest(ProgramTest):
    def test_only_a_checked_version_in_a_checked_set_up_is_called_so(self):
        for flags, unchecked in [
            ("unbound@1.17 --prefetch 10% --memory 1m --front dnsdist@1.7", []),
            ("unbound@1.17 --prefetch 25% --nodes 2", ["prefetch", "several nodes"]),
            ("unbound@1.17 --recursion off --policy arc", ["forwarding", "eviction by arc"]),
            ("bind@9.18 --front dnsdist@1.7", ["dnsdist@1.7 in front"]),
            ("pdns@4.8 --outage 5s+5s --set threads=4", ["the number of threads", "an outage"]),
        ]:
            with self.subTest(flags):
                resolver = self.report("replay", SMALL, "--resolver", *flags.split())["resolver"]
                self.assertEqual((resolver["checked"], resolver["unchecked"]),
                                 (not unchecked, unchecked))
        newest = self.report("replay", SMALL, "--resolver", "unbound")["resolver"]
        self.assertFalse(newest["checked"])
        text = self.output("replay", SMALL, "--resolver", "kresd@5.6", "--recursion", "off")
        self.assertIn("not checked against the real program in this set-up, which differs in: "
                      "forwarding.", " ".join(text.split()))


if __name__ == "__main__":
    unittest.main()
