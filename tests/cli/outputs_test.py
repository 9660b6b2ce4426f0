"""What every command promises about its usage, outputs and terminals."""

import csv
import json
import os
import pty
import re
import signal
import subprocess
import threading
import time
import unittest

from support.program import CAPTURE, ProgramTest

COMMANDS = ["inspect", "replay", "size", "layouts", "compare", "fleet", "generate", "convert"]


class Usage(ProgramTest):
    def test_version(self):
        self.assertRegex(self.output("--version"), r"\Adnscachesim \d+\.\d+\.\d+\n\Z")

    def test_each_command_has_help_with_an_example(self):
        overview = self.output("--help")
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            text = self.output(command, "--no-such-option", "--help")
            self.assertRegex(text, f"Examples:\n  # .+\n  dnscachesim {command} ")
            self.assertEqual(text, self.output("help", command))

    def test_wrong_usage_exits_2(self):
        self.assertIn("Commands:", self.run_program(code=2).stderr)
        self.assertIn("did you mean replay?", self.failure("replya", code=2))
        self.assertIn("a command before --format", self.failure("--format", "json", code=2))
        self.assertIn("--verify: takes no value", self.failure("replay", "--verify=yes", code=2))
        self.assertIn("'lots'", self.failure("replay", CAPTURE, "--capacity", "lots", code=2))
        self.assertIn(".json", self.failure("replay", CAPTURE, "--export", "a.xlsx", code=2))

    def test_a_file_name_cannot_steer_the_terminal(self):
        self.assertIn(r"a\x1b[2J", self.failure("replay", "a\x1b[2J"))


class Files(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program("generate", "-o", "in.pcap", "--responses", 300, "--names", 50)
        self.input = self.folder / "in.pcap"

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_one_run_feeds_several_exports(self):
        exports = ["a.json", "a.CSV", "a.md", "a.html", "a.txt", "json:plain"]
        table = self.output("replay", "in.pcap", *(f"--export={name}" for name in exports))
        text = {path.name: path.read_text() for path in self.folder.glob("[ap]*")}
        result = json.loads(text["a.json"])
        self.assertEqual((result["schema"], result["command"], result["partial"]),
                         (1, "replay", False))
        rows = {row["metric"]: row["value"] for row in csv.DictReader(text["a.CSV"].splitlines())}
        self.assertEqual(float(rows["cache.hit_rate"]), result["cache"]["hit_rate"])
        for name in "a.md", "a.html", "a.txt":
            self.assertIn(f"{result['cache']['hit_rate']:.1%}", text[name])
        self.assertEqual((text["a.txt"], text["plain"]), (table, text["a.json"]))

    def test_outputs_are_checked_before_the_input_is_read(self):
        (self.folder / "folder.json").mkdir()
        for name, cause in ("no/a.json", "folder does not exist"), ("folder.json", "directory"):
            self.assertRegex(self.failure("replay", "absent.pcap", "--export", name),
                             f"{name}: cannot write: .*{cause}")
        self.assertIn("two outputs", self.failure("replay", "in.pcap", "--export", "a.json",
                                                  "--export", "csv:./a.json"))

    def test_an_input_is_never_overwritten(self):
        before = self.input.read_bytes()
        (self.folder / "soft.json").symlink_to("in.pcap")
        os.link(self.input, self.folder / "hard.json")
        for source, target in [("in.pcap", "json:in.pcap"), ("in.pcap", "soft.json"),
                               ("in.pcap", "hard.json"), ("in.*", "hard.json"), ("-", "soft.json")]:
            with self.input.open() as stdin:
                self.assertIn("will not overwrite the input",
                              self.failure("replay", source, "--export", target, stdin=stdin))
        with self.input.open("a") as appended:
            self.failure("replay", "in.pcap", stdout=appended)
        self.failure("convert", "in.pcap", "-o", "./in.pcap")
        self.assertEqual(self.input.read_bytes(), before)

    def test_a_failed_run_leaves_the_earlier_file_and_nothing_else(self):
        (self.folder / "a.json").write_text("earlier")
        self.failure("replay", "absent.pcap", "--export", "a.json", "--export", "b.csv")
        self.assertEqual(self.names(), ["a.json", "in.pcap"])
        self.assertEqual((self.folder / "a.json").read_text(), "earlier")

    def test_a_replaced_file_keeps_its_links_and_permissions(self):
        target = self.folder / "private.json"
        target.touch(0o600)
        (self.folder / "latest.json").symlink_to(target.name)
        self.run_program("replay", "in.pcap", "--export", "latest.json")
        self.assertEqual(json.loads(target.read_text())["cache"]["lookups"], 300)
        self.assertEqual(target.stat().st_mode & 0o777, 0o600)

    def test_pipes_and_devices_are_written_in_place(self):
        pipe, received = self.folder / "pipe.json", []
        os.mkfifo(pipe)
        reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
        reader.start()
        printed = self.output("replay", "in.pcap", "--export", pipe, "--export", "csv:/dev/null",
                              "--export", "json:/dev/stdout")
        reader.join(timeout=60)
        self.assertEqual(received, [printed])
        self.assertTrue(pipe.is_fifo())

    def test_a_closed_standard_output_does_not_send_the_report_into_a_file(self):
        self.run_program("replay", "in.pcap", "--export", "a.json", code=1,
                         preexec_fn=lambda: os.close(1))
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["command"], "replay")


class LongRuns(ProgramTest):
    def test_ctrl_c_prints_the_report_so_far(self):
        start = self.endless_traffic().read(4 << 20)
        for command in "replay", "size", "inspect":
            with self.subTest(command):
                run = self.start(command, "-", "--format", "json", stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                run.stdin.write(start)  # returns once nearly all is read; the pipe stays open
                run.stdin.flush()
                time.sleep(1)
                run.send_signal(signal.SIGINT)
                self.assertEqual(run.wait(120), 130)
                result = json.load(run.stdout)
                self.assertTrue(result["partial"])
                self.assertGreater(result["input"]["responses"], 0)

    def test_ctrl_c_stops_layouts_with_no_further_pass_over_the_answers(self):
        shown = self.on_terminal("layouts", "--layout", "packed", "--entries", 1000,
                                 "--repeats", 1000, "--export", "a.json", until=rb"inserts")
        self.assertIn("Partial result", shown)
        self.assertIsNone(json.loads((self.folder / "a.json").read_text())["input"]["digest"])

    def on_terminal(self, *arguments, until=None, **environment):
        """What the program shows on a terminal. It is interrupted once that matches `until`."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = self.start(*arguments, stdout=theirs, stderr=theirs,
                             env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
                if until and re.search(until, shown):
                    process.send_signal(signal.SIGINT)
                    until = None
        except OSError:  # the terminal has closed
            pass
        return shown.decode()

    def test_colour_appears_only_on_a_terminal_that_wants_it(self):
        self.assertIn("\x1b[1m", self.on_terminal("replay", CAPTURE))
        self.assertNotRegex(self.on_terminal("replay", CAPTURE, NO_COLOR="1"), "\x1b\\[\\d+m")
        self.assertNotIn("\x1b", self.on_terminal("replay", CAPTURE, TERM="dumb"))
        piped = self.run_program("replay", CAPTURE)
        self.assertNotRegex(piped.stdout + piped.stderr, "[\x1b\r]")

    def test_progress_shows_rate_and_time_left_and_ctrl_c_writes_no_file(self):
        shown = self.on_terminal("generate", "-o", "a.pcap.xz", "--responses", "100M",
                                 until=rb"responses")
        self.assertRegex(shown, r"[\d,]+ responses, [\d.]+[kM]?/s, \d+%, .+ left")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
