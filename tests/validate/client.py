"""Sends a schedule of queries at its own pace, as stub resolvers would."""

import math
import socket
import struct
import time
from dataclasses import dataclass

from .sandbox import RESOLVER_V4, RESOLVER_V6

TYPES = {"A": 1, "MX": 15, "TXT": 16, "AAAA": 28, "SRV": 33, "HTTPS": 65}
TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Query:
    at: float  # seconds from the start
    client: str
    name: str
    qtype: str
    edns: bool = True
    dnssec_ok: bool = False
    checking_disabled: bool = False
    subnet: str | None = None  # an IPv4 /24

    def wire(self, message_id: int) -> bytes:
        flags = 0x0100 | self.checking_disabled << 4
        wire = struct.pack("!6H", message_id, flags, 1, 0, 0, self.edns)
        wire += b"".join(bytes([len(label)]) + label.encode() for label in self.name.split("."))
        wire += struct.pack("!BHH", 0, TYPES[self.qtype], 1)
        if not self.edns:
            return wire
        option = b""
        if self.subnet:
            option = struct.pack("!HHHBB", 8, 7, 1, 24, 0) + socket.inet_aton(self.subnet)[:3]
        return wire + struct.pack("!BHHIH", 0, 41, 1232, self.dnssec_ok << 15, len(option)) + option


@dataclass(frozen=True)
class Sent:
    queries: int  # over UDP, and again over TCP after a truncated answer
    max_lag: float  # seconds behind the schedule


def _ask(client: str, wire: bytes) -> int:
    """Returns the number of queries that it took to get a whole answer."""
    family, server = ((socket.AF_INET6, RESOLVER_V6) if ":" in client
                      else (socket.AF_INET, RESOLVER_V4))
    with socket.socket(family, socket.SOCK_DGRAM) as udp:
        udp.settimeout(TIMEOUT_SECONDS)
        udp.bind((client, 0))
        udp.sendto(wire, (server, 53))
        truncated = udp.recv(65535)[2] & 2
    if not truncated:
        return 1
    with socket.create_connection((server, 53), TIMEOUT_SECONDS, (client, 0)) as tcp:
        tcp.sendall(struct.pack("!H", len(wire)) + wire)
        with tcp.makefile("rb") as stream:
            stream.read(int.from_bytes(stream.read(2), "big"))
    return 2


def send(schedule: list[Query]) -> Sent:
    """One at a time. A query with no answer raises."""
    start = math.ceil(time.time())  # every recording has the same phase against the clock
    queries, max_lag = 0, 0.0
    for number, query in enumerate(schedule):
        time.sleep(max(0, start + query.at - time.time()))
        max_lag = max(max_lag, time.time() - start - query.at)
        queries += _ask(query.client, query.wire(number & 0xFFFF))
    return Sent(queries, max_lag)
