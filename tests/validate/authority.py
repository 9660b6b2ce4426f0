"""The servers that the resolvers ask: NSD, and a small scripted one."""

import re
import signal
import socket
import struct
import subprocess
import threading
from collections.abc import Callable

from .sandbox import ROOT_SERVER, SUBNET_SERVER, ZONE_SERVER, Programs, wait_until
from .zones import FAILING_ZONE, Zone, write_zones


class Authority:
    """Serves a root and its zones."""

    def __init__(self, programs: Programs, zones: list[Zone]) -> None:
        self._programs, self._zones = programs, zones
        write_zones(programs.folder, zones)
        self._start_nsd("root", ROOT_SERVER, {".": "root"})
        files = {name: name for name in [FAILING_ZONE, *(zone.name for zone in zones)]}
        self._nsd = self._start_nsd("zones", ZONE_SERVER, files)
        _serve(SUBNET_SERVER, _answer_by_subnet)

    def lower_ttls(self, max_ttl: int) -> None:
        for zone in self._zones:
            if not zone.signed:
                zone.write(self._programs.folder, max_ttl)
        self._nsd.send_signal(signal.SIGHUP)

    def _start_nsd(self, label: str, address: str,
                   files: dict[str, str]) -> subprocess.Popen[bytes]:
        folder = self._programs.folder
        config = f"""\
server:
  ip-address: {address}
  username: ""
  database: ""
  pidfile: ""
  zonesdir: "{folder}"
  zonelistfile: "{label}.list"
  xfrdfile: ""
  xfrdir: "{folder}"
  rrl-ratelimit: 0
  rrl-whitelist-ratelimit: 0
remote-control:
  control-enable: no
"""
        for zone, file in files.items():
            config += f'zone:\n  name: "{zone}"\n  zonefile: "{file}.zone"\n'
        path = self._programs.write(f"{label}.conf", config)
        process = self._programs.start(label, "nsd", "-d", "-c", path)
        wait_until(lambda: "nsd started" in self._programs.log(label), f"NSD on {address}")
        return process


def _serve(address: str, answer: Callable[[bytes], bytes]) -> None:
    """Answers UDP queries until this process ends."""
    server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    server.bind((address, 53))

    def loop() -> None:
        while True:
            query, peer = server.recvfrom(4096)
            server.sendto(answer(query), peer)

    threading.Thread(target=loop, daemon=True).start()


def _answer_by_subnet(query: bytes) -> bytes:
    """Gives s<scope>-t<ttl>-<n> an address, with that ECS scope (RFC 7871) and TTL."""
    question_end = query.index(0, 12) + 5
    question, options = query[12:question_end], query[question_end + 11:]
    label = re.match(rb".s(\d+)-t(\d+)-", question.lower(), re.DOTALL)
    if not label or question[-4:-2] != b"\0\1":
        return query[:2] + struct.pack("!5H", 0x8400, 1, 0, 0, 0) + question
    scope, ttl = int(label[1]), int(label[2])
    subnet = options[8:] if options.startswith(b"\0\x08") else b""
    echo = options[:7] + bytes([scope]) + subnet if subnet else b""
    address = bytes([192, 0, 2, 1 + sum(subnet[:scope // 8]) % 250])
    return (query[:2] + struct.pack("!5H", 0x8400, 1, 1, 0, 1) + question
            + struct.pack("!HHHIH", 0xC00C, 1, 1, ttl, 4) + address
            + struct.pack("!BHHIH", 0, 41, 1232, 0, len(echo)) + echo)
