"""Keeping sites' results: resuming, failures, and rows that name a saved result."""

import json
import os
import signal
import subprocess
import time
import unittest

from support.fleet import FleetTest
from support.program import CAPTURE, SANITIZED, TESTDATA, TIMEOUT_SECONDS, codes, command_line

BOTH = ["replayed", "replayed"]


class ResumingTest(FleetTest):
    def test_a_rerun_reuses_and_gives_the_same_figures(self):
        first, second = (self.fleet("--results", "deep/results") for _ in range(2))
        self.assertEqual([site["status"] for site in second["sites"]], ["reused", "reused"])
        for key in "fleet", "resident_per_instance", "reinvestment", "warnings":
            self.assertEqual(first[key], second[key])

    def test_terms_of_the_projection_need_no_replay(self):
        self.statuses()
        self.write_sites("ams,20,100,./a.log\nfra,3,50,b.log\n")
        self.assertEqual(self.statuses("--overhead", "1GB", "--jobs", 1), ["reused", "reused"])
        self.assertEqual(self.fleet("--results", "results", "--merge")["fleet"]["entries"], 2150)

    def test_what_1_0_kept_under_a_profile_is_merged_as_it_is_or_replayed_again(self):
        self.write_sites("ams,10,100,a.log\n")
        os.utime(self.folder / "a.log", (1_700_000_000,) * 2)
        self.write("results/ams.json", (TESTDATA / "fleet/knot-instant.json").read_bytes())
        merged = self.fleet("--results", "results", "--merge", "--resolver", "knot")
        self.assertEqual(merged["fleet"]["entries"], 1000)
        self.assertIn("other_settings", codes(merged))
        self.assertEqual(self.statuses("--merge", "--resolver", "bind", code=1), ["pending"])
        self.assertEqual(self.statuses("--resolver", "knot"), ["replayed"])

    def test_a_changed_setting_is_redone(self):
        self.statuses()
        for flags in (["--to", "wire-records"], ["--from", 900], ["--policy", "fifo"],
                      ["--min-ttl", 60], ["--resolver", "knot"], ["--limit", 500], ["--nodes", 2],
                      ["--assume-ttl", 9], ["--answers-from", CAPTURE], ["--since", "10s"]):
            self.assertEqual(self.statuses("--check", *flags), ["pending", "pending"], flags)
        self.write_sites("ams,10,101,a.log\nfra,3,50,b.log\n")
        self.assertEqual(self.statuses(), ["replayed", "reused"])

    def test_a_changed_input_is_redone(self):
        self.write_log("fra/0.log", self.B[:1000])
        self.write_sites("ams,10,100,a.log\nfra,3,50,fra\n")
        self.statuses()
        self.write_log("fra/1.log", self.B[1000:])
        self.assertEqual(self.statuses(), ["reused", "replayed"])

        path = self.folder / "a.log"
        before = path.stat()
        path.write_text(path.read_text().replace("n1.", "m1."))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.statuses(), ["replayed", "reused"])

    def test_a_damaged_result_is_redone(self):
        self.statuses()
        whole = (self.folder / "results/fra.json").read_text()
        self.write("results/ams.json", "{")
        self.write("results/fra.json", whole.replace('"hits"', '"hats"'))
        self.assertEqual(self.statuses(), BOTH)

    def test_a_failed_site_loses_no_other(self):
        self.write("broken.pcap", bytes(range(256)))
        self.write_sites("ams,10,100,a.log\nbad,1,10,broken.pcap\ngone,1,10,absent.pcap\n")
        arguments = ["fleet", "sites.csv", "--results", "results"]
        done = self.run_program(*arguments, "--export", "out.json", "--export", "out.csv", code=1)
        self.assertIn("Incomplete, for 1 of 3 sites", done.stdout)
        self.assertRegex(done.stderr, "line 3: site bad failed: broken.pcap")
        self.assertRegex(done.stderr, "line 4: site gone failed: absent.pcap")
        self.assertIn("incomplete total", (self.folder / "out.csv").read_text())
        fleet = json.loads((self.folder / "out.json").read_text())["fleet"]
        self.assertEqual((fleet["complete"], fleet["entries"]), (False, 1000))

        self.write_log("broken.pcap", self.B)
        self.write_log("absent.pcap", self.B)
        self.assertEqual(self.statuses(), ["reused", *BOTH])

    def test_sites_are_run_apart_and_merged(self):
        self.assertEqual(self.statuses("--check"), ["pending", "pending"])
        self.assertEqual(self.statuses("--merge", code=1), ["pending", "pending"])
        self.assertFalse((self.folder / "results").exists())
        self.assertEqual(self.statuses("--site", "fra"), ["replayed"])
        self.assertEqual(self.statuses("--merge", code=1), ["pending", "reused"])
        self.statuses("--site", "AMS")
        self.assertEqual(self.statuses("--merge"), ["reused", "reused"])
        self.assertIn("no site 'lhr'", self.failure("fleet", "sites.csv", "--site", "lhr", code=2))

    @unittest.skipIf(SANITIZED, "replays a large capture")
    def test_ctrl_c_keeps_whole_sites_only(self):
        self.write_sites("".join(f"s{number},1,500,{CAPTURE}\n" for number in range(300)))
        with subprocess.Popen(
                command_line("fleet", "sites.csv", "--results", "results", "--format", "json"),
                cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None and not (self.folder / "results/s1.json").exists():
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            report = json.loads(run.communicate(timeout=TIMEOUT_SECONDS)[0])
        self.assertEqual((run.returncode, report["fleet"]["complete"]), (130, False))
        kept = [json.loads(path.read_text()) for path in (self.folder / "results").iterdir()]
        self.assertEqual(len(kept), report["fleet"]["sites_counted"])
        self.assertEqual({site["cache"]["lookups"] for site in kept},
                         {self.report("replay", CAPTURE)["cache"]["lookups"]})

    def test_any_name_stays_inside_the_folder(self):
        names = ["../up", "a/b", "a%2Fb", "..", "-x", "é" * 200, "é" * 201]
        self.write_sites("".join(f"{name},1,50,b.log\n" for name in names))
        self.statuses()
        kept = [json.loads(path.read_text()) for path in (self.folder / "results").iterdir()]
        self.assertCountEqual([site["site"]["name"] for site in kept], names)
        self.assertTrue((self.folder / "results/%2E.%2Fup.json").exists())

    def test_nothing_else_is_overwritten(self):
        self.output("replay", "a.log", "--export", "ams.json")
        report = self.fleet("--results", ".", code=1)
        self.assertIn("will not overwrite", report["sites"][0]["error"])
        self.write_log("ams.json", self.A)
        self.write_sites("ams,1,50,ams.json\n")
        self.assertIn("will not overwrite", self.failure("fleet", "sites.csv", "--results", "."))
        self.assertIn("will not overwrite",
                      self.failure("fleet", "sites.csv", "--export", "ams.json"))
        self.assertIn("a.log", self.failure("fleet", "sites.csv", "--results", "a.log"))

    def test_nor_is_the_input_of_a_site_that_was_not_chosen(self):
        self.write_log("nodes/a.log", self.A)
        self.write_log("fra.json", self.A)
        self.write_sites("ams,1,50,nodes/*.log\nfra,1,50,b.log\nlon,1,50,fra.json\n")
        for flags in ["--export", "csv:nodes/a.log"], ["--results", "."]:
            self.assertIn("will not overwrite",
                          self.failure("fleet", "sites.csv", "--site", "fra", *flags))


class SavedRowTest(FleetTest):
    def test_a_kept_result_stands_for_its_capture(self):
        first = self.fleet("--results", "results")
        (self.folder / "a.log").unlink()
        self.write_sites("ams,10,,results/ams.json\nfra,3,50,results/fra.json\n")
        again = self.fleet()
        for key in "fleet", "resident_per_instance", "reinvestment", "warnings":
            self.assertEqual(first[key], again[key])
        self.assertIn("min_ttl", json.dumps(self.fleet("--min-ttl", 60)["warnings"]))
        self.assertNotIn("reinvestment", self.fleet("--from", 900))

    def test_the_first_schema_is_read_for_ever(self):
        self.write_sites(f"ams,2,,{TESTDATA}/fleet/amsterdam.json\n")
        report = self.fleet()
        self.assertEqual(report["fleet"]["entries"], 3000)
        self.assertEqual(report["fleet"]["saved_bytes"], 2 * (1887776 - 164792))
        self.assertEqual(report["resident_per_instance"]["p99"]["before_bytes"], 2125824)
        self.assertAlmostEqual(report["reinvestment"]["hit_rate_gained"], (9669 - 9123) / 16393)

    def test_the_first_saved_peaks_are_read_for_ever(self):
        self.write_sites(f"ams,2,,{TESTDATA}/fleet/peaks.json\n")
        report = self.fleet()
        self.assertEqual(report["fleet"]["saved_bytes"], 2 * (383728 - 35340))
        self.assertEqual(report["at_peak"]["fleet"]["saved_bytes"], 2 * (413680 - 52852))

    def test_a_result_of_replay(self):
        whole = self.fleet()["fleet"]
        self.output("replay", "a.log", "--capacity", 100, "--against", "baseline",
                    "--export", "a.json")
        self.write_sites("ams,10,100,a.json\nfra,3,50,b.log\n")
        report = self.fleet()
        self.assertEqual(report["fleet"]["saved_bytes"], whole["saved_bytes"])
        self.assertEqual(report["reinvestment"]["sites_counted"], 1)

    @unittest.skipIf(SANITIZED, "fills large caches")
    def test_a_layout_that_the_result_lacks_is_estimated_and_says_so(self):
        self.output("replay", "a.log", "--capacity", 100, "--export", "a.json")
        self.write_sites("ams,10,100,a.json\n")
        report = self.fleet()
        mix = self.report("fleet", "--entries", "1G")["fleet"]
        self.assertAlmostEqual(report["fleet"]["saved_share"], mix["saved_share"], places=4)
        self.assertEqual(report["sites"][0]["measured"]["from"]["basis"], "estimated")
        self.assertIn("layout_estimated", [warning["code"] for warning in report["warnings"]])

    def test_a_result_that_does_not_fit_is_a_bad_row(self):
        saved = self.report("replay", "a.log", "--capacity", 99)
        self.write_sites("ams,10,100,a.json\n")
        for change, cause in [({}, "capacity 99"), ({"command": "size"}, "not a result of replay"),
                              ({"partial": True}, "interrupted"), ({"schema": 2}, "schema 2"),
                              ({"memory": {}}, "memory.entries is missing"),
                              ({"settings": "x"}, "settings.nodes is missing or wrong"),
                              ({"waits": "x"}, "a band of waits is wrong")]:
            self.write("a.json", json.dumps({**saved, **change}))
            self.assertRegex(self.failure("fleet", "sites.csv"), f"line 2: a.json.*{cause}")


if __name__ == "__main__":
    unittest.main()
