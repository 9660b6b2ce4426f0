"""Inputs as operators have them, and the limits on them, through `inspect`."""

import itertools
import json
import os
import resource
import signal
import struct
import subprocess
import unittest

from support.program import CAPTURE, SANITIZED, TESTDATA, ProgramTest, codes, command_line

START = 1_700_000_000
PCAP_HEADER = struct.pack("<IHHQII", 0xA1B2C3D4, 2, 4, 0, 262144, 101)
COMPRESSORS = ["zstd", "gzip", "xz", "lz4", "bzip2"]


def response(number):
    return (struct.pack("!6H", number & 0xFFFF, 0x8180, 1, 1, 0, 0) + b"\3www\7example\0\0\1\0\1"
            + struct.pack("!HHHIHI", 0xC00C, 1, 1, 300, 4, number))


def record(number, protocol, payload, fragment=0):
    """An IPv4 packet from 192.0.2.53 to a client of its own, a hundredth of a second on."""
    packet = struct.pack("!HHHHBBHII", 0x4500, 20 + len(payload), 1, fragment, 64, protocol, 0,
                         0xC0000235, 0x0A000000 + number) + payload
    stamp = (START + number // 100, number % 100 * 10_000)
    return struct.pack("<4I", *stamp, len(packet), len(packet)) + packet


def lookup(number):
    message = response(number)
    return record(number, 17, struct.pack("!4H", 53, 40000, 8 + len(message), 0) + message)


def syn(number, payload=b""):
    return record(number, 6, struct.pack("!HHIIBBHI", 53, 40000, 0, 0, 0x50, 2, 0, 0) + payload)


def capture(numbers):
    return PCAP_HEADER + b"".join(map(lookup, numbers))


def compressed(data, *command):
    return subprocess.run([*command, "-c"], input=data, capture_output=True, check=True).stdout


class InputTest(ProgramTest):
    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return path


class Inspect(InputTest):
    def test_figures_of_a_real_capture(self):
        report = self.report("inspect", TESTDATA / "unbound-mixed.pcap.zst")
        self.assertEqual(report["input"]["sides"], {"client": 8219, "upstream": 7005})
        self.assertEqual(report["input"]["distinct_questions"], 5903)
        self.assertEqual(report["input"]["servers"][0],
                         {"address": "127.0.0.10", "side": "client", "responses": 7521})
        demand = report["demand"]
        self.assertEqual(demand["rcodes"], {"NOERROR": 6963, "NXDOMAIN": 1256})
        self.assertEqual(sum(b["lookups"] for b in demand["response_size"]["buckets"]), 8219)

    def test_the_report_agrees_with_the_dump(self):
        flags = ["inspect", CAPTURE, "--limit", 2000]
        lines = [line.split("\t") for line in self.output(*flags, "--dump").splitlines()]
        demand = self.report(*flags)["demand"]
        questions = [(line[4].lower(), line[6]) for line in lines]
        counts = sorted(map(questions.count, set(questions)), reverse=True)
        ttls = sorted(int(line[10]) for line in lines if line[10] != "-")
        self.assertEqual(len(lines), 2000)
        self.assertEqual(demand["distinct_questions"], len(counts))
        self.assertEqual(demand["questions_seen_once"], counts.count(1))
        self.assertEqual([top["lookups"] for top in demand["top_questions"]], counts[:10])
        self.assertEqual(demand["ttl"]["median"], ttls[(len(ttls) - 1) // 2])
        self.assertEqual(demand["stream_share"], sum(line[3] == "tcp" for line in lines) / 2000)

    def test_a_dumped_line(self):
        self.assertEqual(self.output("inspect", self.write("one", capture([7])), "--dump"),
                         "1700000000.070000\t10.0.0.7\t192.0.2.53\tudp\twww.example.\tIN\tA\t"
                         "NOERROR\trd,ra\t1\t300\t45\n")

    def test_a_capture_with_no_dns_succeeds(self):
        self.write("none", PCAP_HEADER)
        self.assertIn("no DNS messages", self.output("inspect", "none"))

    def test_spellings_of_a_time(self):
        path = self.write("capture", capture(range(1000)))
        for since in ("4s", "+4", "1700000004", "1700000003.995", "2023-11-14 22:13:24",
                      "2023-11-14T22:13:24Z", "2023-11-15T00:13:23.995+02:00"):
            self.assertEqual(self.report("inspect", path, "--since", since)["input"]["lookups"],
                             600, since)

    def test_wrong_flags(self):
        for flags in (["--since", "2023-02-30"], ["--since", "5m", "--until", "1m"], ["--port", 0],
                      ["--server", "ns1"], ["--filter", "port and"], ["--duration", "1s"]):
            self.assertIn(flags[0], self.failure("inspect", CAPTURE, *flags, code=2))
        self.assertIn("INPUT", self.failure("inspect", code=2))


class Compression(InputTest):
    def test_whole_joined_and_cut(self):
        data = capture(range(15_000))
        plain = self.report("inspect", self.write("plain", data))["input"]
        for tool in COMPRESSORS:
            with self.subTest(tool):
                parts = compressed(data[:1001], tool, "-1") + compressed(data[1001:], tool, "-1")
                with self.write("parts", parts).open("rb") as file:
                    report = self.report("inspect", "-", stdin=file)
                self.assertEqual((report["input"], report["warnings"]), (plain, []))

                cut = self.write("cut", parts[:-20])
                report = self.report("inspect", cut)
                self.assertEqual(codes(report), ["damaged_input"])
                self.assertGreaterEqual(report["input"]["lookups"], 10)
                self.assertIn(f"cut: its {tool} stream is cut short",
                              self.failure("inspect", cut, "--strict"))

    def outcome(self, data):
        report = self.report("inspect", self.write("input", data))
        return report["input"]["lookups"], codes(report)

    def test_all_that_precedes_a_cut_is_read(self):
        for tool in COMPRESSORS:
            self.assertEqual(self.outcome(compressed(capture(range(500)), tool)[:-4]),
                             (500, ["damaged_input"]), tool)

    def test_what_may_stand_between_parts(self):
        for tool in COMPRESSORS:
            first, empty, last = (compressed(data, tool)
                                  for data in (capture(range(5)), b"", lookup(5)))
            with self.subTest(tool):
                self.assertEqual(self.outcome(first + bytes(7) + last + bytes(9)), (6, []))
                self.assertEqual(self.outcome(first + empty + last), (6, []))
                self.assertEqual(self.outcome(first + b"?" + last[1:]), (5, ["damaged_input"]))

    def test_a_wrong_gzip_checksum_is_damage(self):
        data = bytearray(compressed(capture(range(5)), "gzip"))
        data[-8] ^= 1
        self.assertEqual(self.outcome(data), (5, ["damaged_input"]))

    def test_a_stretch_of_a_compressed_capture(self):
        self.write("whole", compressed(capture(range(5000)), "zstd"))
        self.write("part", capture(range(700, 5000)))
        self.assertEqual(self.output("inspect", "whole", "--since", "7s", "--dump"),
                         self.output("inspect", "part", "--dump"))

    def test_twice_compressed(self):
        data = compressed(compressed(capture(range(5)), "zstd"), "gzip")
        self.assertEqual(self.report("inspect", self.write("twice", data))["input"]["lookups"], 5)

    def test_a_window_over_the_limit_is_refused(self):
        for command in ("zstd", "--long=28"), ("xz", "--lzma2=dict=192MiB,mf=hc3"):
            data = compressed(capture(range(5)), *command)
            self.assertIn("128 MiB", self.failure("inspect", self.write("long", data)))


class Pipes(InputTest):
    def test_ctrl_c_ends_a_blocked_read_with_the_report_so_far(self):
        with subprocess.Popen(command_line("inspect", "-", "--format", "json"),
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdin.write(capture(range(30_000))[:-9])  # more than a pipe holds
            process.stdin.flush()
            process.send_signal(signal.SIGINT)
            report = json.loads(process.stdout.read())
        self.assertEqual((process.returncode, report["partial"]), (130, True))
        self.assertGreater(report["input"]["lookups"], 0)
        self.assertNotIn("damaged_input", codes(report))

    def test_a_limit_ends_the_run_while_the_pipe_stays_open(self):
        with subprocess.Popen(command_line("inspect", "-", "--dump", "--limit", 3), bufsize=0,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                process.stdin.write(capture(range(45_000)))
            except BrokenPipeError:
                pass
            self.assertEqual(process.stdout.read().count(b"\n"), 3)
        self.assertEqual(process.returncode, 0)

    def test_a_named_pipe_is_merged_with_files(self):
        self.write("odd", capture(range(1, 100, 2)))
        self.write("even", capture(range(0, 100, 2)))
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen("exec cat odd > pipe", shell=True, cwd=self.folder) as writer:
            try:
                merged = self.output("inspect", "pipe", "even", "--dump")
            finally:
                writer.kill()  # It waits for ever if the pipe was never opened.
        self.write("whole", capture(range(100)))
        self.assertEqual(merged, self.output("inspect", "whole", "--dump"))


@unittest.skipIf(SANITIZED, "sanitizers reserve more address space than the cap")
class Limits(InputTest):
    def capped_report(self, path):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
            resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
            resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
        return self.report("inspect", path, preexec_fn=cap)["input"]

    def skips_before_a_lookup(self, records):
        with subprocess.Popen(["zstd", "-q", "-1", "-o", self.folder / "big"],
                              stdin=subprocess.PIPE) as zstd:
            zstd.stdin.writelines(itertools.chain([PCAP_HEADER], records, [lookup(1)]))
        report = self.capped_report("big")
        self.assertEqual(report["lookups"], 1)
        return report["skipped"]

    def test_thousands_of_rotated_files(self):
        for i in range(2000):
            self.write(f"rotated/{i * 7 % 2000}", capture(range(3 * i, 3 * i + 3)))
        whole = self.report("inspect", self.write("whole", capture(range(6000))))["input"]
        self.assertEqual(self.capped_report("rotated")["digest"], whole["digest"])

    def test_files_that_overlap_take_under_two_mebibytes_each(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
            resource.setrlimit(resource.RLIMIT_NOFILE, (64, 512))
        self.run_program("generate", "-o", "a.pcap", "--responses", 6000)
        pcap = (self.folder / "a.pcap").read_bytes()
        self.assertGreater(len(pcap), 1 << 20)  # smaller files are never mapped
        log = self.output("inspect", "a.pcap", "--dump").encode()
        for name, data in ("pcap", pcap), ("gzip", compressed(pcap, "gzip", "-1")), ("log", log):
            with self.subTest(name):
                for i in range(250):
                    self.write(f"nodes/{i}", data)
                report = self.report("inspect", "nodes", "--until", "3s", preexec_fn=cap)
                self.assertEqual(report["input"]["files"], 250)

    def test_fragments_that_never_complete(self):
        far_fragments = (record(n, 17, bytes(8), 0x3F00) for n in range(20_000))
        self.assertEqual(self.skips_before_a_lookup(far_fragments),
                         {"incomplete_fragments": 20_000})

    def test_tcp_messages_that_never_end(self):
        beginnings = (syn(n, b"\xff" * 60_000) for n in range(8000))
        self.assertEqual(self.skips_before_a_lookup(beginnings), {"tcp_incomplete": 8000})

    def test_responses_that_are_lost_to_the_limit_on_streams_draw_a_warning(self):
        def halves(streams):
            for part, flags, sequence in (slice(0, 9), 2, 0), (slice(9, None), 16, 10):
                for n in range(streams):
                    framed = struct.pack("!H", len(response(n))) + response(n)
                    packet = record(n, 6, struct.pack("!HHIIBBHI", 53, 40000, sequence, 0, 0x50,
                                                      flags, 0, 0) + framed[part])
                    yield struct.pack("<2I", START, 0) + packet[8:]
        for streams, warnings in (60_000, []), (66_000, ["too_many_tcp_streams"]):
            report = self.report("inspect", self.write("tcp", PCAP_HEADER + b"".join(
                [*halves(streams), lookup(0)])))
            self.assertEqual(codes(report), warnings)
            self.assertEqual(report["input"]["lookups"] > streams, not warnings)

    def test_a_flood_of_connections(self):
        self.assertEqual(self.skips_before_a_lookup(map(syn, range(200_000))),
                         {"tcp_control": 200_000})

    def test_a_file_over_4_gib_with_sparse_dns(self):
        def block(kind, body):
            size = struct.pack("<I", 12 + len(body))
            return struct.pack("<I", kind) + size + body + size
        packet = lookup(1)[16:] + bytes(3)
        with (self.folder / "sparse").open("wb") as file:
            file.write(block(0x0A0D0D0A, struct.pack("<IIq", 0x1A2B3C4D, 1, -1))
                       + block(1, struct.pack("<II", 101, 0)))
            for second in range(70):
                file.write(struct.pack("<II", 0xBAD, 64 << 20))
                file.seek((64 << 20) - 8, os.SEEK_CUR)
                file.write(block(6, struct.pack("<5I", 0, 0, second * 10**6, 73, 73) + packet))
        self.assertEqual(self.capped_report("sparse")["lookups"], 70)


if __name__ == "__main__":
    unittest.main()
