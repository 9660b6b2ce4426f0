"""Live capture and the tcpdump recipe, in a network namespace that has only its own loopback."""

import itertools
import json
import os
import pwd
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import time
import unittest

from support.program import ROOT, TIMEOUT_SECONDS, ProgramTest, codes, command_line

ISOLATED = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


def response(label, number, size=4):
    return (struct.pack("!6HB", number & 0xFFFF, 0x8180, 1, 1, 0, 0, len(label)) + label.encode()
            + b"\0\0\x0a\0\1" + struct.pack("!HHHIH", 0xC00C, 10, 1, 300, size) + bytes(size))


def send(address, port, payload):
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as server:
        server.bind((address, port))
        server.sendto(payload, (address, 40000))


def udp_in_ipv4(source_port, destination_port, payload):
    return struct.pack("!HHIBBHII4H", 0x4500, 28 + len(payload), 0, 64, 17, 0, 0x7F000035,
                       0x7F000001, source_port, destination_port, 8 + len(payload), 0) + payload


def send_tagged(vlans, packet):
    tags = b"".join(struct.pack("!HH", 0x8100, vlan) for vlan in vlans)
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW) as link:
        link.sendto(bytes(12) + tags + b"\x08\0" + packet, ("lo", 0))


def send_until_killed():
    """Each response's name says how it travels."""
    for number in itertools.count():
        send("127.0.0.53", 53, response("plain", number))
        send("127.0.0.53", 53, response("fragments4", number, 3000))
        send("::1", 53, response("fragments6", number, 3000))
        send("127.0.0.53", 5300, response("port5300", number))
        send("127.0.0.53", 443, b"no DNS" * 10)
        send_tagged([7], udp_in_ipv4(53, 40000, response("vlan", number)))
        send_tagged([8, 9], udp_in_ipv4(53, 40000, response("qinq", number)))
        inner = bytes(12) + b"\x08\0" + udp_in_ipv4(53, 40000, response("vxlan", number))
        send_tagged([], udp_in_ipv4(50000, 4789, b"\x08" + bytes(7) + inner))
        time.sleep(0.01)


def names(report):
    return {question["name"].rstrip(".") for question in report["demand"]["top_questions"]}


class NamespaceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("ip") or subprocess.run([*ISOLATED, "true"]).returncode:
            self.skipTest("needs a network namespace")
        sender = subprocess.Popen(
            [*ISOLATED, "sh", "-c", 'ip link set lo up mtu 1500 && echo && exec "$@"', "sh",
             sys.executable, __file__, "--send"], stdout=subprocess.PIPE)
        self.addCleanup(sender.communicate)
        self.addCleanup(sender.kill)
        self.assertEqual(sender.stdout.readline(), b"\n")
        self.enter = ["nsenter", f"--target={sender.pid}", "--net",
                      *(["--user", "--preserve-credentials"] if os.geteuid() else [])]


class Live(NamespaceTest):
    def capture(self, *flags, interface="lo"):
        command = command_line("inspect", "--interface", interface, "--duration", "1s", *flags,
                               "--format", "json")
        return json.loads(subprocess.check_output([*self.enter, *command], timeout=TIMEOUT_SECONDS))

    def test_dns_is_read_however_it_travels(self):
        report = self.capture()
        self.assertEqual(names(report),
                         {"plain", "fragments4", "fragments6", "vlan", "qinq", "vxlan"})
        self.assertIn("dns_on_other_port", codes(report))
        self.assertNotIn("duplicate", report["input"]["skipped"])

    def test_every_interface_at_once(self):
        self.assertLessEqual({"plain", "fragments4", "fragments6", "vlan", "vxlan"},
                             names(self.capture(interface="any")))

    def test_other_ports_stay_in_the_kernel(self):
        report = self.capture("--port", "53,5300")
        self.assertIn("port5300", names(report))
        self.assertNotIn("other_port", report["input"]["skipped"])

    def test_a_filter_narrows_it_in_the_kernel(self):
        for expression, name in ("ip6", "fragments6"), ("vlan 7 and port 53", "vlan"):
            report = self.capture("--filter", expression)
            self.assertEqual(names(report), {name})
            self.assertNotIn("filtered", report["input"]["skipped"])

    def test_an_unknown_interface_is_named(self):
        done = subprocess.run([*self.enter, *command_line("inspect", "--interface", "absent0")],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("interface absent0", done.stderr)


@unittest.skipIf(os.geteuid() or "tcpdump" not in (user.pw_name for user in pwd.getpwall()),
                 "needs root and Debian's tcpdump")
class Tcpdump(NamespaceTest):
    def test_the_sizing_recipe_rotates_and_compresses(self):
        self.folder.chmod(0o755)
        captures = self.folder / "dns"
        recipe = re.search(r"\n(install .*?)\ndnscachesim", (ROOT / "docs/sizing.md").read_text(),
                           re.S)[1]
        for written, tried in (("/var/tmp/dns", str(captures)), ("eth0", "lo"), ("-G 600", "-G 1"),
                               ("\ntcpdump", "\nexec tcpdump")):
            self.assertIn(written, recipe)
            recipe = recipe.replace(written, tried)
        with subprocess.Popen([*self.enter, "sh", "-ec", recipe]) as tcpdump:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while (len(list(captures.glob("*.gz"))) < 3 and tcpdump.poll() is None
                   and time.monotonic() < deadline):
                time.sleep(0.1)
            tcpdump.send_signal(signal.SIGINT)
        self.assertEqual(tcpdump.returncode, 0)
        finished = sorted(captures.glob("*.gz"))[:2]
        self.assertLessEqual({"plain", "fragments4", "fragments6"},
                             names(self.report("inspect", *finished, "--strict")))


if __name__ == "__main__":
    if sys.argv[1:] == ["--send"]:
        send_until_killed()
    else:
        unittest.main()
