"""When memory, disk, a pipe or an input gives out: one clear line, and no half-written file."""

import os
import resource
import shutil
import subprocess
import unittest

from support.program import (CAPTURE, ROOT, SANITIZED, TESTDATA, TIMEOUT_SECONDS, ProgramTest,
                             command_line, limited)

MIB = 1 << 20
SITES = TESTDATA / "fleet/sites.csv"
RESULT = ROOT / "tests/cli/schema-1/replay.json"
ONE_LAYOUT = ["layouts", "--layout", "packed", "--repeats", 1, "--lookups", 100]
FEW = [CAPTURE, "--limit", 500]
REPORTS = [["inspect", *FEW], ["replay", *FEW], ["size", *FEW], [*ONE_LAYOUT, *FEW],
           ["compare", RESULT, RESULT], ["fleet", SITES, "--limit", 500]]
CAPTURES = [["generate", "--responses", 500], ["convert", *FEW]]


class FailureTest(ProgramTest):
    """Every output goes to the folder `out`."""

    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.out.mkdir()

    def written(self):
        return sorted(path.name for path in self.out.iterdir())


@unittest.skipIf(SANITIZED, "sanitizers need all of the address space")
class Memory(FailureTest):
    def run_within(self, mebibytes, *arguments):
        # jemalloc 5.3 itself crashes if it has no room for a new thread's cache.
        return subprocess.run(command_line(*arguments), cwd=self.folder, capture_output=True,
                              text=True, timeout=TIMEOUT_SECONDS,
                              env={**os.environ, "MALLOC_CONF": "tcache:false"},
                              preexec_fn=limited(resource.RLIMIT_AS, mebibytes * MIB))

    def check_every_limit(self, *arguments):
        """From the least in which the libraries load, up to the first that is enough."""
        least = next(size for size in range(1, 1000)
                     if self.run_within(size, "--version").returncode == 0)
        for size in range(least + 1, 2000):
            done = self.run_within(size, *arguments)
            if done.returncode == 0:
                self.assertGreater(size, least + 1, "it never ran out")
                return
            self.assertEqual(done.returncode, 1, f"{size} MiB: {done.stderr}")
            self.assertIn("out of memory", done.stderr, f"{size} MiB")
            self.assertEqual(self.written(), [])
        self.fail("no limit is enough")

    def test_commands_that_read_traffic(self):
        for arguments in (["inspect"], ["replay"], ONE_LAYOUT,
                          ["size", "--capacity", "10,20,30,40", "--jobs", 4],
                          ["convert", "-o", "out/a.oracleGeneral.zst"]):
            with self.subTest(arguments[0]):
                self.check_every_limit(*arguments, *FEW, "--export", "out/a.json")
            for name in self.written():
                (self.out / name).unlink()

    def test_a_fleet(self):
        self.check_every_limit("fleet", SITES, "--from", 900, "--limit", 500, "--jobs", 2)

    def test_compressors(self):
        for name in "a.pcap.xz", "a.pcap.bz2":
            with self.subTest(name):
                self.check_every_limit("generate", "-o", f"out/{name}", "--responses", 10)
                (self.out / name).unlink()

    def test_a_cache_that_outgrows_memory(self):
        cap = limited(resource.RLIMIT_AS, 400 * MIB)
        traffic = self.endless_traffic("--names", "1G", "--zipf", 0)
        for arguments, cause in ((["replay", "-"], "out of memory"),
                                 (["layouts", "--entries", "1M"], "baseline: out of memory")):
            self.assertIn(cause, self.failure(*arguments, "--layout", "baseline", "--export",
                                              "out/a.json", stdin=traffic, preexec_fn=cap))
        self.assertEqual(self.written(), [])


class Refusals(FailureTest):
    def test_what_could_never_fit_is_refused_before_any_work(self):
        for arguments, cause in [
                (["layouts", "--entries", "250G"], "--fleet-entries"),
                (["layouts", "--entries", "200M", "--layout", "packed"], "packed has room for"),
                (["replay", "-", "--nodes", 4096, "--layout", "baseline"], "fewer nodes"),
                (["replay", "-", "--nodes", 2000, "--against", "baseline", "--resolver", "pdns"],
                 "6000 caches in baseline"),
                (["fleet", SITES, "--nodes", 4096], "fewer nodes")]:
            self.assertIn(cause, self.failure(*arguments, code=2))

    @unittest.skipIf(SANITIZED, "too long without optimization")
    def test_a_sweep_keeps_no_records_and_so_has_no_such_limit(self):
        self.run_program("size", *FEW, "--nodes", 4096, "--layout", "baseline", "--capacity", 10,
                         "--resolver", "bind")


class Disk(FailureTest):
    def run_without_room(self, *arguments, **options):
        return self.run_program(*arguments, code=1, preexec_fn=limited(resource.RLIMIT_FSIZE, 1000),
                                **options)

    def test_an_export_that_fails_leaves_the_earlier_file_and_the_table(self):
        (self.out / "a.html").write_text("earlier")
        for arguments in REPORTS:
            with self.subTest(arguments[0]):
                done = self.run_without_room(*arguments, "--export", "out/a.html")
                self.assertIn("out/a.html: cannot write", done.stderr)
                self.assertTrue(done.stdout)
                self.assertEqual(self.written(), ["a.html"])
                self.assertEqual((self.out / "a.html").read_text(), "earlier")

    def test_a_capture(self):
        for arguments in CAPTURES:
            for name in "out/a.pcap", "out/a.dnstap.zst":
                done = self.run_without_room(*arguments, "-o", name)
                self.assertRegex(done.stderr, rf"\Adnscachesim: {name}: cannot write: .+\n\Z")
                self.assertEqual(self.written(), [])

    def test_the_results_of_sites(self):
        done = self.run_without_room("fleet", SITES, "--limit", 500, "--results", "out")
        self.assertIn("out/amsterdam.json: cannot write", done.stderr)
        self.assertEqual(self.written(), [])

    @unittest.skipIf(SANITIZED, "too long without optimization")
    def test_the_lookups_that_size_keeps(self):
        done = self.run_without_room("size", "-", "--limit", "40M", "--capacity", 10,
                                     stdin=self.endless_traffic("--names", 1, "--no-queries"),
                                     env={**os.environ, "TMPDIR": "out"})
        self.assertRegex(done.stderr, r"\Adnscachesim: .* in out .*TMPDIR.*\n\Z")
        self.assertEqual(self.written(), [])


class StandardOutput(FailureTest):
    def check_all(self, stdout, cause):
        captures = [[*arguments, "-o", "-"] for arguments in CAPTURES]
        for arguments in *REPORTS, *captures, ["inspect", "--dump", CAPTURE], ["--help"]:
            with self.subTest(arguments[:2]):
                self.assertIn(f"dnscachesim: standard output: cannot write: {cause}",
                              self.run_program(*arguments, code=1, stdout=stdout).stderr)

    def test_a_full_device(self):
        with open("/dev/full", "w") as full:
            self.check_all(full, "No space left")

    def test_a_closed_pipe(self):
        read_end, write_end = os.pipe()
        os.close(read_end)
        with open(write_end, "w") as closed:
            self.check_all(closed, "its reader closed the pipe")


@unittest.skipIf(SANITIZED, "too long without optimization")
class ShrinkingInput(FailureTest):
    def test_every_command_names_the_file(self):
        """The file is merged with a shorter stream on a pipe, which holds the run halfway."""
        self.run_program("generate", "-o", "whole.pcap", "--responses", "120k", "--names", 100)
        self.run_program("generate", "-o", "pace.pcap", "--responses", "50k", "--names", 100,
                         "--seed", 2)
        pace = (self.folder / "pace.pcap").read_bytes()
        for arguments in (["inspect"], ["replay"], ["size"], ONE_LAYOUT,
                          ["convert", "-o", "out/a.pcap"]):
            with self.subTest(arguments[0]):
                path = shutil.copy(self.folder / "whole.pcap", self.folder / "in.pcap")
                run = self.start(*arguments, "in.pcap", "-", "--export", "out/a.json",
                                 stdin=subprocess.PIPE, stderr=subprocess.PIPE)
                run.stdin.write(pace)  # returns once nearly all is read
                os.truncate(path, path.stat().st_size * 3 // 4)
                self.assertEqual(run.communicate(timeout=TIMEOUT_SECONDS)[1].decode(),
                                 "dnscachesim: in.pcap: the file shrank while it was being read\n")
                self.assertEqual((run.returncode, self.written()), (1, []))


if __name__ == "__main__":
    unittest.main()
