"""Watching real resolvers and a real interface, in a network namespace with only its loopback."""

import socket
import struct
import subprocess
import threading
import unittest

from support.program import TIMEOUT_SECONDS
from support.tools import need
from support.watching import SOCKET, WatchTest, samples
from validate import sandbox
from validate.client import Query
from validate.resolvers.bind import Bind
from validate.resolvers.unbound import Unbound

NAMES = [f"host{number}.test" for number in range(20)]
ROOT_HINTS = f". 3600 NS a.test.\na.test. 3600 A {sandbox.ZONE_SERVER}\n"


def answer_every_query(server):
    while True:
        query, peer = server.recvfrom(4096)
        question = query[12:query.index(0, 12) + 5]
        has_address = question[-4:-2] == b"\0\1"
        record = struct.pack("!HHHIH4B", 0xC00C, 1, 1, 3600, 4, 192, 0, 2, 1) * has_address
        server.sendto(query[:2] + struct.pack("!5H", 0x8180, 1, has_address, 0, 0) + question
                      + record, peer)


def setUpModule():
    try:
        sandbox.isolate()
    except OSError as error:
        raise unittest.SkipTest(f"needs a network namespace: {error}")
    server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    server.bind((sandbox.ZONE_SERVER, 53))
    threading.Thread(target=answer_every_query, args=[server], daemon=True).start()


def ask(server, names):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as client:
        client.settimeout(TIMEOUT_SECONDS)
        client.bind((sandbox.CLIENTS_V4[0], 0))
        for number, name in enumerate(names):
            client.sendto(Query(0, sandbox.CLIENTS_V4[0], name, "A").wire(number), (server, 53))
            client.recv(4096)


class Resolvers(WatchTest):
    def serve(self, kind, settings, lookups_by_then):
        """One life of a resolver, which is asked each name three times. Gives its own hit count."""
        with sandbox.Programs(self.folder) as programs:
            programs.write("root.hints", ROOT_HINTS)
            resolver = kind(programs, settings, dnstap=False)
            self.wait_for_input("senders", 1)
            ask(sandbox.RESOLVER_V4, NAMES * 3)
            hits = resolver.counters().hits
            self.wait_for_input("lookups", lookups_by_then)
        self.wait_for_input("senders", 0)
        return hits

    def watch_across_a_restart(self, kind, *settings):
        self.watch("size", "--capacity", "10,100", "--listen-group", "daemon")
        own_hits = self.serve(kind, settings, 60)
        small, large = self.latest()["curves"][0]["points"]
        self.assertEqual((small["hits"], large["hits"]), (0, own_hits))
        self.serve(kind, settings, 120)
        report = self.stop()
        self.assertEqual((report["input"]["connections"], report["input"]["skipped"]), (2, {}))
        ratios = samples((self.folder / "now.prom").read_text(), "hit_ratio")
        self.assertEqual(list(ratios.values()), [0, 100 / 120])

    def test_unbound_as_another_user(self):
        need("unbound")
        self.folder.chmod(0o755)
        self.watch_across_a_restart(
            Unbound, 'username: "daemon"',
            f'forward-zone: name: "." forward-addr: {sandbox.ZONE_SERVER}',
            f'dnstap: dnstap-enable: yes dnstap-socket-path: "{self.folder / SOCKET}"',
            "dnstap-log-client-query-messages: yes", "dnstap-log-client-response-messages: yes")

    def test_bind(self):
        need("named")
        self.watch_across_a_restart(
            Bind, f"forwarders {{ {sandbox.ZONE_SERVER}; }};", "forward only;",
            "dnstap { client; };", f'dnstap-output unix "{self.folder / SOCKET}";')


class Interface(WatchTest):
    def test_reports_come_and_a_limit_ends_it_though_traffic_has_stopped(self):
        self.program = self.start(
            "replay", "--interface", "lo", "--capacity", 100, "--limit", 40, "--report-every",
            "100ms", "--export", "now.json", "--format", "json", stdout=subprocess.PIPE,
            stderr=subprocess.PIPE)
        self.wait_until((self.folder / "now.json").exists)
        ask(sandbox.ZONE_SERVER, NAMES)
        self.wait_for_input("lookups", 20)
        ask(sandbox.ZONE_SERVER, NAMES)
        report = self.last_report()
        self.assertEqual((report["cache"]["hits"], report["input"]["dropped_packets"]), (20, 0))


if __name__ == "__main__":
    unittest.main()
