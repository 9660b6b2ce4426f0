"""`--listen` and `--report-every`, with recorded dnstap sent over the socket."""

import grp
import os
import re
import resource
import shlex
import shutil
import socket
import stat
import struct
import subprocess
import unittest

from reference.traffic import MICROS, A, Link, Lookup
from reference.traffic import frame as timed_frame
from support.program import CAPTURE, ROOT, SANITIZED, TESTDATA, codes, limited
from support.tools import need
from support.watching import (FINISH, READY, SOCKET, START, STOP, WatchTest, control, framed,
                              samples)
from validate.sandbox import resident_bytes

UNIT = ROOT / "examples/dnscachesim-watch.service"


class Traffic(WatchTest):
    def generate(self, responses, *flags):
        self.run_program("generate", "-o", "t.dnstap", "--responses", responses, "--names", 5000,
                         "--rate", 100, *flags)
        return (self.folder / "t.dnstap").read_bytes()

    def frames(self, responses):
        """Each a response, after its length."""
        stream, frames = self.generate(responses, "--no-queries"), []
        at = len(control(START))
        while size := struct.unpack_from("!I", stream, at)[0]:
            frames.append(stream[at:at + 4 + size])
            at += 4 + size
        return frames


class Results(Traffic):
    def test_a_watched_replay_equals_that_of_a_file_however_often_it_reports(self):
        stream = self.generate(6000, "--cname", "30%", "--negative", "10%")
        for flags in (["--capacity", 500, "--prefetch", "10%"],
                      ["--resolver", "pdns", "--capacity", 500, "--fetch-time", "30ms"],
                      ["--resolver", "unbound", "--memory", "100k"]):
            with self.subTest(flags):
                self.watch("replay", *flags)
                sender = self.connect()
                for at in range(0, len(stream), 400_001):
                    before = self.latest()["input"]["lookups"]
                    sender.sendall(stream[at:at + 400_001])
                    if len(stream) - at > 400_001:
                        self.wait_until(lambda: self.latest()["input"]["lookups"] > before)
                self.assertEqual(sender.recv(100), control(FINISH))
                watched, filed = self.stop(), self.report("replay", "t.dnstap", *flags)
                for key in "cache", "latency", "timeline":
                    self.assertEqual(watched[key], filed[key])
                self.assertEqual(watched["input"]["digest"], filed["input"]["digest"])
                self.assertEqual(self.latest(), watched)

    def test_watched_sizes_equal_those_of_a_file(self):
        self.run_program("convert", TESTDATA / "unbound-mixed.dnstap.zst", "-o", "t.dnstap")
        for flags in (["--capacity", "800,200", "--policy", "lru,sieve", "--vary", "min-ttl=0,1m"],
                      ["--resolver", "bind", "--memory", "2m,3m"],
                      ["--capacity", 900, "--front", "dnsdist", "--front-capacity", "50,100"]):
            with self.subTest(flags):
                self.watch("size", *flags)
                self.connect().sendall((self.folder / "t.dnstap").read_bytes())
                watched, filed = self.stop(), self.report("size", "t.dnstap", *flags)
                self.assertEqual([curve["points"] for curve in watched["curves"]],
                                 [curve["points"] for curve in filed["curves"]])
                self.assertNotIn("ceiling", watched)

    def test_reports_come_before_any_traffic_and_state_no_rate(self):
        for command in "replay", "size":
            self.watch(command, "--capacity", 100)
            (self.folder / "now.json").unlink()
            self.wait_until((self.folder / "now.json").exists)
            metrics = (self.folder / "now.prom").read_text()
            self.assertEqual(list(samples(metrics, "lookups_total").values()), [0])
            self.assertEqual(samples(metrics, "hit_ratio"), {})
            self.assertEqual(codes(self.stop()), ["no_lookups"])
            self.assertIn("no sender has connected", self.errors)

    def test_the_last_lookups_count_when_traffic_stops(self):
        self.watch("replay", "--capacity", 100, "--fetch-time", "20ms")
        self.connect().sendall(b"".join(self.frames(3)))
        self.wait_until(lambda: self.latest()["cache"]["lookups"] == 3)

    def test_a_limit_ends_it_though_no_more_traffic_comes(self):
        self.watch("replay", "--capacity", 100, "--limit", 3, "--fetch-time", "20ms")
        self.connect().sendall(b"".join(self.frames(3)))
        self.assertEqual(self.last_report()["cache"]["lookups"], 3)

    def test_a_duration_ends_it(self):
        report = self.report("replay", "--listen", SOCKET, "--duration", "1s", "--capacity", 1)
        self.assertEqual(codes(report), ["no_lookups"])

    def test_a_signal_cuts_short_only_a_watch_that_has_another_end(self):
        self.watch("replay")
        self.assertFalse(self.stop()["partial"])
        self.watch("replay", "--duration", "1d")
        self.assertTrue(self.stop(code=130)["partial"])

    def test_what_a_watch_cannot_do_is_refused(self):
        listen = "--listen", SOCKET
        for cause, *flags in (
                ("--capacity", "size", *listen),
                ("belady", "size", *listen, "--capacity", 9, "--policy", "belady"),
                ("--sample", "size", *listen, "--capacity", 9, "--sample", "10%"),
                ("--outage", "replay", *listen, "--outage", "1m+1m"),
                ("--export", "replay", *listen, "--report-every", "1m"),
                ("100ms", "replay", *listen, "--report-every", "0"),
                ("no group", "replay", *listen, "--listen-group", "no-such-group"),
                ("--listen", "replay", CAPTURE, *listen),
                ("--listen", "replay", CAPTURE, "--report-every", "1m", "--export", "a.json")):
            self.assertIn(cause, self.failure(*flags, code=2))
        self.assertEqual(list(self.folder.iterdir()), [])


class Memory(Traffic):
    @unittest.skipIf(SANITIZED, "a sanitizer keeps freed memory")
    def test_it_stays_level_over_days_of_new_names(self):
        self.run_program("generate", "-o", "t.dnstap", "--responses", "400k", "--rate", 1,
                         "--names", "1G", "--zipf", 0, "--cname", "30%", "--cname-targets", "10M")
        stream = (self.folder / "t.dnstap").read_bytes()
        for flags in (["replay", "--capacity", 1000],
                      ["size", "--resolver", "unbound", "--memory", "1m"]):
            self.watch(*flags, "--history-memory", "1m")
            sender, resident = self.connect(), []
            for part in range(32):
                sender.sendall(stream[part * len(stream) // 32:(part + 1) * len(stream) // 32])
                self.wait_until(lambda: self.latest()["input"]["lookups"] > (part + 0.5) * 12_500)
                resident.append(resident_bytes(self.program.pid))
            self.assertLess(min(resident[-8:]) - max(resident[8:16]), 2 << 20, flags)
            self.assertNotIn("unbounded_memory", codes(self.stop()))

    def test_an_unlimited_cache_is_warned_of_at_once(self):
        self.watch("replay")
        self.assertIn("has no limit", self.program.stderr.readline())
        self.assertIn("unbounded_memory", codes(self.latest()))

    def test_rrsets_that_pile_up_behind_few_messages_are_warned_of(self):
        def lookup(number):
            names = ["moving.test", *(f"{link}.{number}.test" for link in range(8)), "end.test"]
            aliases = [Link(name, "alias", 1, target) for name, target in zip(names, names[1:])]
            return Lookup(5 * MICROS * number, names[0], A, (*aliases, Link(names[-1], "data", 1)))

        self.watch("replay", "--resolver", "unbound", "--memory", "1m", "--recursion", "off")
        self.connect().sendall(b"".join(timed_frame(lookup(n), n, True)[1] for n in range(13_000)))
        self.assertIn("unbounded_memory", codes(self.stop()))
        self.assertIn("'rrsets'", self.errors)


class Senders(Traffic):
    def test_many_at_once_with_either_handshake(self):
        frames = self.frames(400)
        self.watch("replay", "--capacity", 100)
        senders = [self.connect(handshake=number % 2 == 0) for number in range(40)]
        for sender in senders:
            sender.sendall(control(START))
        self.wait_for_input("senders", 40)
        for number, frame in enumerate(frames):
            senders[number % 40].sendall(frame[:7])
            senders[number % 40].sendall(frame[7:])
        for sender in senders:
            sender.close()
        self.wait_for_input("senders", 0)
        report = self.stop()
        self.assertEqual((report["cache"]["lookups"], report["input"]["connections"]), (400, 40))
        self.assertEqual(report["input"]["skipped"], {})

    def test_a_faulty_one_hurts_no_other(self):
        frames = self.frames(100)
        self.watch("replay", "--capacity", 100)
        self.connect().sendall(frames[0][:20])  # and stalls
        with self.connect() as leaving:
            leaving.sendall(frames[0][:20])
        for rubbish in b"GET / HTTP/1.1\r\n", bytes(8), control(READY, b"text/plain"):
            refused = self.connect(handshake=False)
            refused.sendall(rubbish)
            self.assertEqual(refused.recv(100), b"")
        self.connect().sendall(framed(b"\xff" * 30) + b"".join(frames))
        self.wait_for_input("lookups", 100)
        self.wait_for_input("senders", 2)
        self.assertEqual(self.stop()["input"]["skipped"], {"malformed_frame": 5})
        for fault in "middle of a frame", "than Frame Streams", "than dnstap", "malformed frame":
            self.assertIn(fault, self.errors)

    @unittest.skipIf(SANITIZED, "a sanitizer needs descriptors of its own")
    def test_those_beyond_the_limit_on_open_files_wait_their_turn(self):
        frames = self.frames(40)
        self.watch("replay", "--capacity", 100, preexec_fn=limited(resource.RLIMIT_NOFILE, 16))
        senders = [self.connect(handshake=False) for _ in frames]
        for sender, frame in zip(senders, frames):
            sender.sendall(frame)
        for sender in senders:
            sender.close()
        self.wait_for_input("lookups", 40)

    def test_a_reader_that_is_stuck_blocks_none_and_counts_what_it_drops(self):
        stream = self.generate(60_000, "--no-queries")
        self.program = self.start("inspect", "--listen", SOCKET, "--listen-buffer", "2m", "--dump",
                                  "--export", "now.json", stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL)
        self.wait_until((self.folder / SOCKET).exists)
        sender = self.connect()
        sender.sendall(stream)  # while nobody reads the dump
        self.assertEqual(sender.recv(100), control(FINISH))
        self.program.terminate()
        self.program.communicate()
        report = self.latest()
        self.assertEqual(report["input"]["responses"] + report["input"]["dropped_frames"], 60_000)
        self.assertIn("dropped_frames", codes(report))

    def test_convert_keeps_what_came_until_the_signal(self):
        frames = self.frames(50)
        self.program = self.start("convert", "--listen", SOCKET, "-o", "kept.pcap", "--format",
                                  "json", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.wait_until((self.folder / SOCKET).exists)
        self.connect().sendall(b"".join(frames) + control(STOP))
        self.stop(code=130)
        self.assertEqual(self.report("inspect", "kept.pcap")["input"]["lookups"], 50)


class Files(Traffic):
    def test_a_crashed_watchs_socket_is_replaced_and_none_is_left(self):
        self.watch("replay").kill()
        self.program.wait()
        self.assertTrue((self.folder / SOCKET).is_socket())
        self.watch("replay")
        self.connect()
        self.stop()
        self.assertFalse((self.folder / SOCKET).exists())

    def test_another_programs_socket_is_left_alone(self):
        for kind in socket.SOCK_STREAM, socket.SOCK_DGRAM:
            with socket.socket(socket.AF_UNIX, kind | socket.SOCK_NONBLOCK) as other:
                other.bind(str(self.folder / SOCKET))
                if kind == socket.SOCK_STREAM:
                    other.listen()
                self.assertIn("another program", self.failure("replay", "--listen", SOCKET))
                with self.assertRaises(BlockingIOError):
                    other.accept() if kind == socket.SOCK_STREAM else other.recv(1)
                (self.folder / SOCKET).unlink()

    def test_any_other_file_is_left_alone_at_the_start_and_at_the_end(self):
        self.watch("replay")
        (self.folder / SOCKET).unlink()
        (self.folder / SOCKET).write_text("kept")
        self.stop()
        self.assertIn("is no socket", self.failure("replay", "--listen", SOCKET))
        self.assertEqual((self.folder / SOCKET).read_text(), "kept")

    def test_a_path_that_cannot_be_a_socket_is_named(self):
        self.assertIn("folder does not exist", self.failure("replay", "--listen", "absent/s"))
        self.assertIn("at most 107 bytes", self.failure("replay", "--listen", "s" * 108))

    def test_the_named_group_may_send_whatever_the_umask(self):
        group = grp.getgrgid(os.getegid() or 1)
        self.watch("replay", "--listen-group", group.gr_name, umask=0o077)
        status = (self.folder / SOCKET).stat()
        self.assertEqual((stat.S_IMODE(status.st_mode), status.st_gid), (0o660, group.gr_gid))

    def test_an_export_that_cannot_be_written_stays_whole_and_recovers(self):
        frames = self.frames(10)
        self.watch("replay", "--capacity", 100)
        usual = resource.prlimit(self.program.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.program.pid, resource.RLIMIT_FSIZE, (200, usual[1]))
        for _ in "prom", "json":
            self.assertIn("cannot write", self.program.stderr.readline())
        self.connect().sendall(b"".join(frames))
        self.assertEqual(self.latest()["input"]["lookups"], 0)
        resource.prlimit(self.program.pid, resource.RLIMIT_FSIZE, usual)
        self.wait_for_input("lookups", 10)
        self.stop()
        self.assertEqual(sorted(os.listdir(self.folder)), ["now.json", "now.prom", "t.dnstap"])


class Prometheus(Traffic):
    def check(self, text):
        series = [line.rpartition(" ")[0] for line in text.splitlines() if line[0] != "#"]
        self.assertEqual(len(series), len(set(series)))
        need("promtool")
        done = subprocess.run(["promtool", "check", "metrics"], input=text, text=True,
                              capture_output=True)
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))

    def test_each_size_has_its_hit_rate(self):
        report = self.report("size", CAPTURE, "--capacity", "100,1000", "--policy", "lru,fifo",
                             "--vary", "min-ttl=0,1m", "--export", "a.prom")
        text = (self.folder / "a.prom").read_text()
        for name, key in ("hit_ratio", "hit_rate"), ("hits_total", "hits"):
            self.assertEqual(samples(text, name), {
                f'policy="{curve["policy"]}",variant="{curve["variant"]}",'
                f'capacity="{point["capacity"]}"': point[key]
                for curve in report["curves"] for point in curve["points"]})
        self.check(text)

    def test_a_replay_is_labelled_with_the_size_that_a_setting_gave(self):
        report = self.report("replay", CAPTURE, "--resolver", "unbound", "--front", "dnsdist",
                             "--set", "msg-cache-size=1m", "--export", "a.prom")
        text = (self.folder / "a.prom").read_text()
        self.assertEqual(samples(text, "hit_ratio"),
                         {'policy="lru",memory_limit="1048576"': report["cache"]["hit_rate"]})
        self.check(text)

    def test_a_watch_keeps_its_series_from_first_to_last(self):
        stream = self.generate(2000)
        self.watch("size", "--memory", "20k,40k")
        first = (self.folder / "now.prom").read_text()
        self.connect().sendall(stream)
        self.stop()
        last = (self.folder / "now.prom").read_text()
        self.assertEqual(samples(last, "lookups_total"),
                         dict.fromkeys(samples(first, "lookups_total"), 2000))
        self.assertEqual(samples(last, "dropped_frames_total"), {f'socket="{SOCKET}"': 0})
        self.check(first)
        self.check(last)

    def test_a_label_may_hold_anything(self):
        text = self.output("replay", "--listen", 'a"b\\c\n}', "--duration", "1s", "--format",
                           "prometheus")
        self.assertIn(r'{socket="a\"b\\c\\x0a}"}', text)
        self.check(text)


class Unit(Traffic):
    def test_its_command_watches_until_it_is_stopped(self):
        line = re.search(r"^ExecStart=((?:.*\\\n)*.*)", UNIT.read_text(), re.M)[1]
        words = shlex.split(re.sub(r"/\S+/", "", line.replace("\\\n", " ")))
        words[words.index("--listen-group") + 1] = grp.getgrgid(os.getegid()).gr_name
        self.program = self.start(*words[1:], "--format", "json", stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE)
        self.wait_until((self.folder / "dnscachesim.prom").exists)
        self.assertEqual(codes(self.stop()), ["no_lookups"])

    def test_systemd_accepts_it(self):
        need("systemd-analyze")
        unit = self.folder / UNIT.name
        unit.write_text(UNIT.read_text().replace("/usr/bin/dnscachesim", shutil.which("true")))
        self.assertNotIn(UNIT.name, self.tool("systemd-analyze", "verify", "--man=no", unit).stderr)


if __name__ == "__main__":
    unittest.main()
