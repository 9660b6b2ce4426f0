"""Seeded traffic in which every rule matters, as plain values and as dnstap."""

import random
import struct
from dataclasses import dataclass
from pathlib import Path

A, CNAME, SOA, AAAA = 1, 5, 6, 28
START = 1_700_000_000
MICROS = 1_000_000
TTLS = (0, 2, 4, 8, 9, 12, 20, 45, 100, 900, 2500, 7000, 40_000, 200_000, 900_000)
MEAN_GAPS = (0.03, 0.1, 0.5, 3, 30, 300, 3000)  # seconds between lookups, phase by phase
PROTOCOLS = {"udp": 1, "tcp": 2, "doh": 4}


@dataclass(frozen=True)
class Link:
    """One RRset of an answer, or the denial or failure that ends it."""

    name: str
    kind: str  # alias, data, nodata, nxdomain or servfail
    ttl: int = 0
    target: str = ""


@dataclass(frozen=True)
class Lookup:
    micros: int
    name: str
    qtype: int
    answer: tuple[Link, ...]
    flags: frozenset[str] = frozenset()  # of cd, do, ad, no-rd and no-edns
    transport: str = "udp"
    subnet: int | None = None  # the client is in 10.0.N.0/24, and the answer's scope is 16 bits
    wait_micros: int = 0  # from the query, at `micros`, to the response


def random_lookups(seed: int, per_phase: int = 500) -> list[Lookup]:
    """Aliases move and servers fail now and then."""
    rng = random.Random(seed)
    names = [f"n{number}.test" for number in range(45)]
    ttls = {name: TTLS[number // 3] for number, name in enumerate(rng.sample(names, len(names)))}
    kinds = {name: ("alias", "data", "nodata", "alias", "nxdomain", "data", "data")[number % 7]
             for number, name in enumerate(sorted(names, key=ttls.__getitem__))}
    kinds[names[-1]] = "data"

    def later_name(name: str) -> str:
        return rng.choice(names[names.index(name) + 1:])

    targets = {name: later_name(name) for name in names if kinds[name] == "alias"}
    lookups, now = [], 0.0
    for gap in (gap for gap in MEAN_GAPS for _ in range(per_phase)):
        now += rng.expovariate(1 / gap)
        if rng.random() < 0.03:
            moved = rng.choice(list(targets))
            targets[moved] = later_name(moved)
        name = rng.choice(names)
        answer = [Link(name, kinds[name], ttls[name], targets.get(name, ""))]
        while target := answer[-1].target:
            answer.append(Link(target, kinds[target], ttls[target], targets.get(target, "")))
        if rng.random() < 0.06:
            answer = [Link(name, "servfail")]
        flags = frozenset(flag for flag in ("cd", "do", "ad", "no-rd", "no-edns")
                          if rng.random() < 0.06)
        has_subnet = "no-edns" not in flags and rng.random() < 0.1
        lookups.append(Lookup(round(now * MICROS), name, rng.choice((A, A, A, AAAA)), tuple(answer),
                              flags - {"do"} if "no-edns" in flags else flags,
                              rng.choices(list(PROTOCOLS), (12, 1, 1))[0],
                              rng.randrange(2) if has_subnet else None))
    return lookups


def wire_name(name: str) -> bytes:
    return b"".join(bytes([len(label)]) + label.encode() for label in name.split(".")) + b"\0"


def record(link: Link, qtype: int) -> bytes:
    if link.kind == "alias":
        rtype, data = CNAME, wire_name(link.target)
    elif link.kind == "data":
        rtype, data = qtype, bytes(4 if qtype == A else 16)
    else:
        rtype, data = SOA, bytes(18) + struct.pack("!I", link.ttl)
    return wire_name(link.name) + struct.pack("!HHIH", rtype, 1, link.ttl, len(data)) + data


def message(lookup: Lookup, number: int, is_response: bool) -> bytes:
    flags = 0x100 * ("no-rd" not in lookup.flags) | 0x10 * ("cd" in lookup.flags)
    links = [link for link in lookup.answer if is_response and link.kind != "servfail"]
    if is_response:
        flags |= 0x8080 | {"servfail": 2, "nxdomain": 3}.get(lookup.answer[-1].kind, 0)
    elif "ad" in lookup.flags:
        flags |= 0x20
    denials = sum(link.kind in ("nodata", "nxdomain") for link in links)
    has_edns = "no-edns" not in lookup.flags
    out = struct.pack("!6H", number & 0xFFFF, flags, 1, len(links) - denials, denials, has_edns)
    out += wire_name(lookup.name) + struct.pack("!HH", lookup.qtype, 1)
    out += b"".join(record(link, lookup.qtype) for link in links)
    if not has_edns:
        return out
    options = b"" if lookup.subnet is None else struct.pack(
        "!HHH5B", 8, 7, 1, 24, 16 * is_response, 10, 0, lookup.subnet)
    return out + struct.pack("!BHHIH", 0, 41, 1232, 0x8000 * ("do" in lookup.flags),
                             len(options)) + options


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def field(tag: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(tag << 3) + varint(value)
    return varint(tag << 3 | 2) + varint(len(value)) + value


def framed(body: bytes) -> bytes:
    return struct.pack("!I", len(body)) + body


def frame(lookup: Lookup, number: int, is_response: bool) -> tuple[int, bytes]:
    micros = lookup.micros + lookup.wait_micros * is_response
    seconds, nanos, text = (12, 13, 14) if is_response else (8, 9, 10)
    fields = (field(1, 5 + is_response) + field(3, PROTOCOLS[lookup.transport])
              + field(4, bytes([192, 0, 2, 1])) + field(6, 1024 + number % 60_000)
              + field(seconds, START + micros // MICROS)
              + varint(nanos << 3 | 5) + struct.pack("<I", micros % MICROS * 1000)
              + field(text, message(lookup, number, is_response)))
    return micros, framed(field(14, fields) + field(15, 1))


def write_dnstap(path: Path, lookups: list[Lookup]) -> Path:
    """A query and a response for each lookup, in the order of their times."""
    frames = [frame(lookup, number, is_response) for number, lookup in enumerate(lookups)
              for is_response in (False, True)]
    start = bytes(4) + framed(struct.pack("!II", 2, 1) + framed(b"protobuf:dnstap.Dnstap"))
    path.write_bytes(start + b"".join(body for _, body in sorted(frames, key=lambda f: f[0])))
    return path
