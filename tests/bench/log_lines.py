"""One lookup as each program would log it."""

import base64
import ipaddress
import json
import struct
from collections.abc import Callable
from dataclasses import dataclass

SERVER = "192.0.2.53"
CODES = {"A": 1, "CNAME": 5, "AAAA": 28, "NOERROR": 0, "NXDOMAIN": 3}
ZEEK_FIELDS = ("ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto trans_id rtt query qclass "
               "qclass_name qtype qtype_name rcode rcode_name AA TC RD RA Z answers TTLs "
               "rejected").split()
HEADERS = {"Zeek": "#separator \\x09\n#path\tdns\n" + "\t".join(["#fields", *ZEEK_FIELDS]) + "\n",
           "CSV": "time,client,name,type,rcode,ttl\n",
           "Pi-hole-export": "id,timestamp,type,status,domain,client,forward\n"}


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


def wire_name(name: str) -> bytes:
    return b"".join(bytes([len(label)]) + label.encode() for label in [*name.split("."), ""])


def adguard(q: Lookup) -> str:
    message = (struct.pack(">6H", q.port, 0x8180 | CODES[q.rcode], 1, len(q.answers), 0, 0) +
               wire_name(q.name) + struct.pack(">2H", CODES[q.type], 1))
    for r in q.answers:
        data = wire_name(r.data) if r.type == "CNAME" else ipaddress.ip_address(r.data).packed
        owner = b"\xc0\x0c" if r.owner == q.name else wire_name(r.owner)
        message += owner + struct.pack(">2HIH", CODES[r.type], 1, r.ttl, len(data)) + data
    return json_line({
        "T": f"2026-03-14T{q.clock}.{q.micros:06}Z", "QH": q.name, "QT": q.type, "QC": "IN",
        "CP": "", "Upstream": f"{SERVER}:53", "Answer": base64.b64encode(message).decode(),
        "IP": q.client, "Result": {}, "Elapsed": 21000000})


def suricata(q: Lookup) -> str:
    question = {"id": q.port, "rrname": q.name, "rrtype": q.type}
    answers = [{"rrname": r.owner, "rrtype": r.type, "ttl": r.ttl, "rdata": r.data}
               for r in q.answers]
    response = {"version": 2, "type": "answer", "flags": f"{0x8180 | CODES[q.rcode]:x}",
                **question, "rcode": q.rcode, "answers": answers}
    return "".join(json_line({
        "timestamp": f"2026-03-14T{q.clock}.{q.micros:06}+0000", "flow_id": q.port,
        "in_iface": "eth0", "event_type": "dns", "src_ip": q.client, "src_port": q.port,
        "dest_ip": SERVER, "dest_port": 53, "proto": "UDP", "dns": dns})
        for dns in ({"type": "query", **question, "tx_id": 0}, response))


def infoblox(q: Lookup) -> str:
    records = "".join(f" {r.owner}. {r.ttl} IN {r.type} {r.data};" for r in q.answers)
    return (f"14-Mar-2026 {q.clock}.{q.micros // 1000:03} client {q.client}#{q.port} UDP: query: "
            f"{q.name} IN {q.type} response: {q.rcode} +E{records}\n")


def powerdns(q: Lookup) -> str:
    start = (f'subsystem="syncres" level="0" prio="Info" tid="1" ts="{q.epoch}.'
             f'{q.micros // 1000:03}" ecs="" mtid="{q.port}" proto="udp" qname="{q.name}" '
             f'qtype="{q.type}" remote="{q.client}:{q.port}"')
    return (f'Mar 14 {q.clock} msg="Question" {start}\nMar 14 {q.clock} msg="Answer" {start} '
            f'additional="0" answers="{len(q.answers)}" dotout="0" netms="0.193000" outqueries="1" '
            f'rcode="{CODES[q.rcode]}" rd="1" tcpout="0" throttled="0" timeouts="0" '
            'totms="0.474000" validationState="Insecure"\n')


def windows(q: Lookup) -> str:
    name = "".join(f"({len(label)}){label}" for label in [*q.name.split("."), ""])
    return "".join(
        f"3/14/2026 {q.clock} AM 0A1C PACKET  000000001D0A0000 UDP {direction} {q.client:15} "
        f"{q.port:04x} {header}] {q.type:6} {name}\n" for direction, header in [
            ("Rcv", "  Q [0001   D   NOERROR"),
            ("Snd", f"R Q [8{CODES[q.rcode]}81   DR {q.rcode:>8}")])


def pihole_export(q: Lookup) -> str:
    return f"{q.port},{q.epoch},{1 if q.type == 'A' else 2},2,{q.name},{q.client},{SERVER}\n"


FORMATS: dict[str, Callable[[Lookup], str]] = {
    "BIND": bind, "Unbound": unbound, "dnsmasq": dnsmasq, "CoreDNS": coredns, "CSV": table,
    "Zeek": zeek, "Infoblox": infoblox, "PowerDNS": powerdns, "Windows": windows,
    "Pi-hole-export": pihole_export, "Zeek-JSON": zeek_json, "Route-53": route53,
    "DNS-collector": dns_collector, "AdGuard": adguard, "Suricata": suricata}
