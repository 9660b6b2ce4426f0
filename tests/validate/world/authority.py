"""Every authoritative server of a world, each with its own delay, over UDP.

It runs as a process of its own, so that it and the clients do not delay each other.
"""

import gc
import heapq
import pickle
import random
import resource
import selectors
import socket
import struct
import sys
import time
from pathlib import Path
from typing import Any

from .zones import A, CNAME, DS, NS, SOA, Internet, Zone, ancestors, wire_name

AUTHORITATIVE, NXDOMAIN, REFUSED = 0x400, 3, 5
EARLY_SECONDS = 0.0005  # the selector rounds its waits up to a millisecond

Sections = tuple[list[bytes], list[bytes], list[bytes]]


def _records(zone: Zone, name: str, rtype: int) -> list[bytes]:
    ttl, data = zone.nodes.get(name, {}).get(rtype, (0, []))
    data = [wire_name(each) if isinstance(each, str) else each for each in data]
    return [wire_name(name) + struct.pack("!HHIH", rtype, 1, ttl, len(each)) + each
            for each in data]


def _name_servers(zone: Zone, name: str) -> tuple[list[bytes], list[bytes]]:
    glue = [record for host in zone.nodes[name][NS][1] for record in _records(zone, host, A)]
    return _records(zone, name, NS), glue


def _look_up(zone: Zone, name: str, qtype: int) -> tuple[int, Sections]:
    """The AA bit with the rcode, and the records. Aliases are followed inside the zone."""
    answer: list[bytes] = []
    while zone.apex in (path := ancestors(name)):
        for cut in reversed(path[qtype == DS:path.index(zone.apex)]):
            if NS in zone.nodes.get(cut, {}):
                return AUTHORITATIVE * bool(answer), (answer, *_name_servers(zone, cut))
        node = zone.nodes.get(name)
        if node is None or (qtype not in node and CNAME not in node):
            denial = _records(zone, zone.apex, SOA)
            return AUTHORITATIVE | NXDOMAIN * (node is None), (answer, denial, [])
        answer += _records(zone, name, qtype if qtype in node else CNAME)
        if qtype in node:
            break
        name = node[CNAME][1][0]
    servers, glue = _name_servers(zone, zone.apex)
    if qtype == NS and name == zone.apex:
        return AUTHORITATIVE, (answer, [], glue)
    if zone.operator.is_minimal:
        return AUTHORITATIVE, (answer, [], [])
    return AUTHORITATIVE, (answer, servers, [record for record in glue if record not in answer])


def _respond(served: dict[str, Zone], query: bytes) -> bytes:
    labels, at = [], 12
    while size := query[at]:
        labels.append(query[at + 1:at + 1 + size].decode().lower())
        at += 1 + size
    name, qtype, end = ".".join(labels), int.from_bytes(query[at + 1:at + 3], "big"), at + 5
    zone = next((served[above] for above in ancestors(name) if above in served), None)
    flags, (answer, authority, extra) = (_look_up(zone, name, qtype) if zone
                                         else (REFUSED, ([], [], [])))
    if query[11]:  # Knot Resolver 5.6 keeps denials for only 5 s unless DO is echoed
        extra = [*extra, struct.pack("!BHHIH", 0, 41, 1232, (query[end + 7] & 0x80) << 8, 0)]
    header = query[:2] + struct.pack("!5H", 0x8000 | (query[2] & 1) << 8 | flags, 1, len(answer),
                                     len(authority), len(extra))
    return b"".join([header, query[12:end], *answer, *authority, *extra])


def _listen(internet: Internet) -> selectors.BaseSelector:
    """Each socket's data are the zones that it serves, and its delay."""
    served: dict[str, dict[str, Zone]] = {address: {} for address in internet.delays}
    for zone in internet.zones.values():
        for address in zone.operator.hosts.values():
            served[address][zone.apex] = zone
    selector = selectors.DefaultSelector()
    for address, delay in internet.delays.items():
        server = socket.socket(type=socket.SOCK_DGRAM)
        server.bind((address, 53))
        selector.register(server, selectors.EVENT_READ, (server, served[address], delay))
    return selector


def serve(internet: Internet, silent_from: float, silent_until: float) -> None:
    selector, jitter = _listen(internet), random.Random(1)
    pending: list[tuple[float, bytes, Any, socket.socket]] = []
    print("listening", flush=True)
    while True:
        wait = pending[0][0] - time.time() - EARLY_SECONDS if pending else None
        for key, _ in selector.select(wait):
            server, served, delay = key.data
            query, peer = server.recvfrom(4096)
            if not silent_from <= (now := time.time()) < silent_until:
                heapq.heappush(pending, (now + delay * jitter.uniform(1, 1.1),
                                         _respond(served, query), peer, server))
        while pending and pending[0][0] <= time.time() + EARLY_SECONDS:
            _, response, peer, server = heapq.heappop(pending)
            server.sendto(response, peer)


if __name__ == "__main__":
    gc.disable()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    serve(*pickle.loads(Path(sys.argv[1]).read_bytes()))
