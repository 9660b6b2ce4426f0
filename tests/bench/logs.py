"""The rate at which text logs are replayed."""

import json
import random
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .harness import Bench, measure
from .speed import replay_of

LOOKUPS_PER_SECOND = 20_000
SERVER = "192.0.2.53"
CODES = {"A": 1, "AAAA": 28, "NOERROR": 0, "NXDOMAIN": 3}
ZEEK_FIELDS = ("ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto trans_id rtt query qclass "
               "qclass_name qtype qtype_name rcode rcode_name AA TC RD RA Z answers TTLs "
               "rejected").split()
HEADERS = {"Zeek": "#separator \\x09\n#path\tdns\n" + "\t".join(["#fields", *ZEEK_FIELDS]) + "\n",
           "CSV": "time,client,name,type,rcode,ttl\n"}


@dataclass
class Record:
    owner: str
    type: str
    data: str
    ttl: int = 600


@dataclass
class Lookup:
    epoch: int
    clock: str
    micros: int
    client: str
    port: int
    name: str
    type: str
    rcode: str
    answers: list[Record]


def answers_to(name: str, qtype: str, rank: int) -> list[Record]:
    """A tenth of the names do not exist, a fifth are aliases, and a third have two addresses."""
    if rank % 10 == 9:
        return []
    aliases = [Record(name, "CNAME", f"edge{rank}.cdn.example")] if rank % 5 == 2 else []
    owner = aliases[0].data if aliases else name
    prefix = f"2001:db8:{rank % 65536:x}::" if qtype == "AAAA" else f"198.19.{rank % 256}."
    hosts = [rank % 199 + 1, 200] if rank % 3 == 0 else [rank % 199 + 1]
    return aliases + [Record(owner, qtype, f"{prefix}{host}") for host in hosts]


def lookups(count: int) -> Iterator[Lookup]:
    """Names are drawn from two million, by a continuous Zipf law of skew 0.9."""
    chance = random.Random(1)
    for index in range(count):
        rank = int((1 + chance.random() * (2e6 ** 0.1 - 1)) ** 10)
        second, micros = divmod(index * 1_000_000 // LOOKUPS_PER_SECOND, 1_000_000)
        name = f"host{rank}.zone{rank % 997}.example"
        qtype = "AAAA" if rank % 4 == 0 else "A"
        answers = answers_to(name, qtype, rank)
        host = chance.getrandbits(16)
        yield Lookup(1773482400 + second, f"10:{second // 60:02}:{second % 60:02}", micros,
                     f"198.18.{host >> 8}.{host & 255}", 1024 + chance.getrandbits(15), name, qtype,
                     "NOERROR" if answers else "NXDOMAIN", answers)


def json_line(value: object) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def bind(q: Lookup) -> str:
    return (f"14-Mar-2026 {q.clock}.{q.micros // 1000:03} queries: info: client @0x7f52fc8c2098 "
            f"{q.client}#{q.port} ({q.name}): query: {q.name} IN {q.type} +E(0)K ({SERVER})\n")


def unbound(q: Lookup) -> str:
    return (f"[{q.epoch}] unbound[9621:{q.port % 4}] info: {q.client} {q.name}. {q.type} IN "
            f"{q.rcode} 0.000643 0 61\n")


def dnsmasq(q: Lookup) -> str:
    answers = [f"{r.owner} is {'<CNAME>' if r.type == 'CNAME' else r.data}" for r in q.answers]
    messages = [f"query[{q.type}] {q.name} from {q.client}",
                *(f"cached {answer}" for answer in answers or [f"{q.name} is NXDOMAIN"])]
    return "".join(f"Mar 14 {q.clock} dnsmasq[9539]: {message}\n" for message in messages)


def coredns(q: Lookup) -> str:
    return (f"2026-03-14T{q.clock}.{q.micros:06}Z [INFO] {q.client}:{q.port} - {q.port} "
            f'"{q.type} IN {q.name}. udp 29 false 512" {q.rcode} qr,rd,ra 83 0.00063536s\n')


def table(q: Lookup) -> str:
    return f"2026-03-14 {q.clock}.{q.micros:06},{q.client},{q.name},{q.type},{q.rcode},600\n"


def zeek(q: Lookup) -> str:
    answers = ",".join(r.data for r in q.answers) or "-"
    ttls = ",".join(f"{r.ttl:f}" for r in q.answers) or "-"
    return (f"{q.epoch}.{q.micros:06}\tCHhAvVGS1DHFjwG00\t{q.client}\t{q.port}\t{SERVER}\t53\tudp\t"
            f"{q.port}\t0.000392\t{q.name}\t1\tC_INTERNET\t{CODES[q.type]}\t{q.type}\t"
            f"{CODES[q.rcode]}\t{q.rcode}\tF\tF\tT\tT\t0\t{answers}\t{ttls}\tF\n")


def zeek_json(q: Lookup) -> str:
    values = [q.epoch + q.micros / 1e6, "CHhAvVGS1DHFjwG00", q.client, q.port, SERVER, 53, "udp",
              q.port, 0.000392, q.name, 1, "C_INTERNET", CODES[q.type], q.type, CODES[q.rcode],
              q.rcode, False, False, True, True, 0, [r.data for r in q.answers],
              [float(r.ttl) for r in q.answers], False]
    return json_line({key: value for key, value in zip(ZEEK_FIELDS, values) if value != []})


def route53(q: Lookup) -> str:
    return json_line({
        "version": "1.100000", "account_id": "111122223333", "region": "eu-west-1",
        "vpc_id": "vpc-0123456789abcdef0", "query_timestamp": f"2026-03-14T{q.clock}Z",
        "query_name": f"{q.name}.", "query_type": q.type, "query_class": "IN", "rcode": q.rcode,
        "answers": [{"Rdata": r.data, "Type": r.type, "Class": "IN"} for r in q.answers],
        "srcaddr": q.client, "srcport": str(q.port), "transport": "UDP",
        "srcids": {"instance": "i-0123456789abcdef0"}})


def dns_collector(q: Lookup) -> str:
    answers = [{"name": r.owner, "rdatatype": r.type, "class": "IN", "ttl": r.ttl, "rdata": r.data}
               for r in q.answers]
    return json_line({
        "network": {"family": "IPv4", "protocol": "UDP", "query-ip": q.client,
                    "query-port": str(q.port), "response-ip": SERVER, "response-port": "53"},
        "dns": {"id": q.port, "opcode": 0, "rcode": q.rcode, "qname": q.name, "qclass": "IN",
                "qtype": q.type, "ancount": len(answers),
                "flags": {"qr": True, "tc": False, "aa": False, "ra": True, "ad": False,
                          "rd": True, "cd": False},
                "resource-records": {"an": answers, "ns": [], "ar": []}, "malformed-packet": False},
        "edns": {"udp-size": 1232, "rcode": 0, "version": 0, "dnssec-ok": 0, "options": []},
        "dnstap": {"operation": "CLIENT_RESPONSE", "identity": "resolver1",
                   "timestamp-rfc3339ns": f"2026-03-14T{q.clock}.{q.micros:06}Z", "latency": 0}})


FORMATS: dict[str, Callable[[Lookup], str]] = {
    "BIND": bind, "Unbound": unbound, "dnsmasq": dnsmasq, "CoreDNS": coredns, "CSV": table,
    "Zeek": zeek, "Zeek-JSON": zeek_json, "Route-53": route53, "DNS-collector": dns_collector}


def write_log(path: Path, name: str, count: int) -> None:
    with path.open("w") as log:
        log.write(HEADERS.get(name, ""))
        log.writelines(map(FORMATS[name], lookups(count)))


def logs(bench: Bench) -> None:
    """replay of text logs of 2M lookups"""
    count = bench.scaled(2e6)
    for name in FORMATS:
        log = bench.cached(f"{name}-{count}.log", lambda path: write_log(path, name, count))
        replayed = measure(replay_of(bench, log)).result()["cache"]["lookups"]
        if replayed != count:
            raise RuntimeError(f"only {replayed} lookups were found in {log}")
        with log.open("rb") as text:
            lines = sum(1 for _ in text)
        [times] = bench.in_turn(replay_of(bench, log))
        bench.figure(f"{name}: lines", lines / statistics.median(times) / 1e6, "M/s", at_least=2,
                     note=f"{log.stat().st_size / lines:.0f} bytes a line")
