"""Captures a run with tcpdump, and reads from the capture which queries went upstream."""

import contextlib
import socket
import struct
import time
from collections.abc import Iterator
from pathlib import Path

from .sandbox import CLIENTS_V4, Programs, wait_until

PCAP_FILE = "capture.pcap"
ETHERNET_HEADER, TCP, UDP = 14, 6, 17


@contextlib.contextmanager
def tcpdump(folder: Path, packet_filter: str = "port 53") -> Iterator[None]:
    with Programs(folder) as programs:
        programs.start("tcpdump", "tcpdump", "-n", "-Z", "root", "-B", 32768, "-i", "lo",
                       "-w", PCAP_FILE, packet_filter)
        wait_until(lambda: "listening" in programs.log("tcpdump"), "tcpdump")
        yield
        time.sleep(3)  # for tcpdump and the dnstap writers to flush
    if "\n0 packets dropped by kernel" not in programs.log("tcpdump"):
        raise RuntimeError("tcpdump dropped packets")


def packets(path: Path) -> Iterator[tuple[float, bytes]]:
    """The time of each packet, and its bytes from the IP header on."""
    data, at = path.read_bytes(), 24
    while at < len(data):
        seconds, micros, size = struct.unpack_from("=3I", data, at)
        yield seconds + micros / 1e6, data[at + 16 + ETHERNET_HEADER:at + 16 + size]
        at += 16 + size


def _queries(path: Path) -> Iterator[bool]:
    """For each packet that carries data to port 53, whether a client sent it."""
    clients = {socket.inet_aton(address) for address in CLIENTS_V4}
    for _, ip in packets(path):
        v6 = ip[0] >> 4 == 6  # only clients use it
        protocol, segment = (ip[6], ip[40:]) if v6 else (ip[9], ip[20:])
        has_data = protocol == UDP or (protocol == TCP and len(segment) > 4 * (segment[12] >> 4))
        if has_data and segment[2:4] == b"\0\x35":
            yield v6 or ip[12:16] in clients


def answered_without_upstream(path: Path) -> int:
    """Client queries with no upstream query before the next. They must not have overlapped."""
    from_client = [*_queries(path), True]
    return sum(this and following for this, following in zip(from_client, from_client[1:]))
