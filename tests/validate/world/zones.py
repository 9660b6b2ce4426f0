"""A seeded world: a root, TLDs, hosting providers, CDNs and registered domains.

All labels below a suffix are invented.
"""

import math
import random
import socket
import struct
from dataclasses import dataclass, field
from typing import Any

from ..workload import SYLLABLES

A, NS, CNAME, SOA, MX, TXT, AAAA, DS, HTTPS = 1, 2, 5, 6, 15, 16, 28, 43, 65
SUFFIXES = {"com": 48, "net": 12, "org": 12, "de": 11, "io": 8, "co.uk": 9}
HOSTS = "www api cdn img static app login m shop mail assets push ads sync video".split()
MIDDLES = "eu us prod edge svc v2".split()
DELAY_MS = {"root": (12, 30), "tld": (10, 70), "provider": (7, 120), "own": (15, 150),
            "cdn": (7, 45)}
# Weights by TTL. They are short, so that entries expire within a run.
TTLS = {"ns": {3600: 15, 21600: 10, 86400: 35, 172800: 40},
        "address": {3: 3, 5: 8, 10: 16, 20: 18, 30: 16, 60: 15, 300: 14, 3600: 10},
        "edge": {3: 6, 5: 24, 10: 32, 20: 28, 30: 10},
        "alias": {15: 8, 30: 12, 60: 20, 300: 30, 3600: 30},
        "negative": {5: 10, 10: 20, 30: 28, 60: 20, 300: 12, 900: 10}}
PROVIDERS, CDNS, EDGES_PER_CDN = 36, 5, 80

RRset = tuple[int, list[Any]]  # TTL and data: names for NS and CNAME, and otherwise bytes


@dataclass(frozen=True)
class World:
    name: str
    seed: int
    seconds: int
    visits: int
    domains: int
    zipf: float = 0.95
    own_server_share: float = 0.12  # of domains; the others use a provider's name servers
    cdn_share: float = 0.45  # of hosts
    missing_share: float = 0.035  # of hosts, which do not exist in their domain

    def build(self) -> "Internet":
        builder = _Builder(self)
        for rank in range(self.domains):
            builder.add_site(rank)
        return builder.internet


@dataclass
class Operator:
    hosts: dict[str, str]  # the address of each name server
    is_minimal: bool  # it adds no NS records to its answers


@dataclass
class Zone:
    apex: str
    operator: Operator
    nodes: dict[str, dict[int, RRset]] = field(default_factory=dict)

    def add(self, name: str, rtype: int, ttl: int, data: list[Any]) -> None:
        above = ancestors(name)
        for node in above[:above.index(self.apex) + 1]:
            self.nodes.setdefault(node, {})
        self.nodes[name][rtype] = ttl, data


@dataclass
class Internet:
    zones: dict[str, Zone] = field(default_factory=dict)
    delays: dict[str, float] = field(default_factory=dict)  # seconds, by a server's address
    popularity: dict[str, float] = field(default_factory=dict)  # of the names that clients ask

    def root_hints(self) -> str:
        return "".join(f". 518400 NS {host}.\n{host}. 518400 A {address}\n"
                       for host, address in self.zones[""].operator.hosts.items())


def ancestors(name: str) -> list[str]:
    """The name, its parent and so on, up to the root, which is the empty string."""
    labels = name.split(".") if name else []
    return [".".join(labels[i:]) for i in range(len(labels) + 1)]


def wire_name(name: str) -> bytes:
    labels = name.split(".") if name else []
    return b"".join(bytes([len(label)]) + label.encode() for label in labels) + b"\0"


class _Builder:
    def __init__(self, world: World) -> None:
        self.world, self.random, self.internet = world, random.Random(world.seed), Internet()
        self.labels = 0
        root = self._operator("root.nic.net", 4, "root")
        self._add_zone("", root, 86400)
        for suffix in SUFFIXES:
            tld = suffix.split(".")[-1]
            self._add_zone(tld, self._operator(f"nic.{tld}", 4, "tld"), 900)
        self._publish(root)
        self.providers: list[Operator] = []
        for rank in range(PROVIDERS):
            self._add_provider(rank)
        self.cdns = [self._add_cdn(rank) for rank in range(CDNS)]

    def add_site(self, rank: int) -> None:
        apex, chance = self._domain(), self.random.random
        operator = (self._operator(apex, 2, "own") if chance() < self.world.own_server_share
                    else self._by_rank(self.providers))
        zone = self._add_zone(apex, operator, self._ttl("negative"))
        self._add_host(apex, self._ttl("address"))
        zone.add(apex, MX, self._ttl("address"), [b"\0\12" + wire_name(apex)])
        zone.add(apex, TXT, self._ttl("address"), [b"\x1cv=spf1 ip4:192.0.2.0/24 ~all"])
        middle = f"{self.random.choice(MIDDLES)}.{apex}"
        if chance() < 0.06:
            others = [other for other in self.providers if other is not operator]
            self._add_zone(middle, self.random.choice(others), self._ttl("negative"))
        parents = {apex: 66, middle: 24, f"r{self.random.randrange(9)}.{middle}": 10}
        count = min(len(HOSTS), 1 + int(self.random.expovariate(1 / (.3 + 45 / (rank + 3) ** .6))))
        names = dict.fromkeys(apex if chance() < 0.14 else f"{host}.{self._pick(parents)}"
                              for host in self.random.sample(HOSTS, count))
        shares = [1 / place for place in range(1, len(names) + 1)]
        for name, share in zip(names, shares):
            asked = name if name == apex else self._add_name(name, apex)
            self.internet.popularity[asked] = (rank + 3) ** -self.world.zipf * share / sum(shares)

    def _add_name(self, name: str, apex: str) -> str:
        """Returns what clients ask for, which need not exist."""
        kinds = {"cdn": self.world.cdn_share, "no host": self.world.missing_share,
                 "to apex": 0.07, "no domain": 0.015, "no tld": 0.01}
        kind = self._pick({**kinds, "host": max(0, 1 - sum(kinds.values()))})
        if kind == "no domain":
            return f"www.{self._domain()}"
        if kind == "no tld":
            return f"{self._label()}.{self.random.choice(['lan', 'corp', 'home'])}"
        if kind == "host":
            self._add_host(name, self._ttl("address"))
        elif kind != "no host":
            self._add_alias(name, apex if kind == "to apex" else self._way_into_cdn())
        return name

    def _way_into_cdn(self) -> str:
        aliases, edges = self._by_rank(self.cdns)
        target: str = self._by_rank(edges)
        if self.random.random() < 0.3:  # an edge name of the customer's own
            target = self._add_host(f"{self._label()}.{target.split('.', 1)[1]}", self._ttl("edge"))
        for hop in range(self._pick({0: 50, 1: 36, 2: 14})):
            domain = self._by_rank(self.cdns)[0] if hop else aliases
            target = self._add_alias(f"{self._label()}.{domain}", target)
        return target

    def _add_provider(self, rank: int) -> None:
        apex = self._domain()
        operator = self._operator(apex, self.random.choice([2, 2, 3, 4]), "provider")
        self._add_zone(apex, self._by_rank(self.providers) if rank % 5 == 4 else operator, 3600)
        self._publish(operator)
        self.providers.append(operator)

    def _add_cdn(self, rank: int) -> tuple[str, list[str]]:
        """Returns the domain of its aliases, and its edge names."""
        aliases, edges = f"{self._label()}.net", f"{self._label()}.net"
        operator = self._operator(edges, 4, "cdn")
        for apex in edges, aliases:
            self._add_zone(apex, operator, self._ttl("negative"))
        regions = [f"{letter}.{edges}" for letter in "abg"] if rank % 2 == 0 else [edges]
        for region in regions if rank % 4 == 0 else []:  # zone cuts that no suffix list knows
            self._add_zone(region, self._operator(region, 2, "cdn"), self._ttl("negative"))
        return aliases, [self._add_host(f"e{i}.{self.random.choice(regions)}", self._ttl("edge"))
                         for i in range(EDGES_PER_CDN)]

    def _operator(self, under: str, servers: int, kind: str) -> Operator:
        centre = math.exp(self.random.uniform(*map(math.log, DELAY_MS[kind])))
        hosts, delays = {}, self.internet.delays
        for number in range(1, servers + 1):
            address = f"127.{10 + len(delays) // 250}.0.{1 + len(delays) % 250}"
            hosts[f"ns{number}.{under}"] = address
            delays[address] = min(150, max(5, centre * self.random.uniform(0.65, 1.5))) / 1000
        return Operator(hosts, kind in ("root", "tld") or self.random.random() < 0.6)

    def _add_zone(self, apex: str, operator: Operator, negative_ttl: int) -> Zone:
        """The parent delegates it, with glue for each server under the parent's own apex."""
        zone, hosts = Zone(apex, operator), list(operator.hosts)
        names = wire_name(hosts[0]) + wire_name(f"admin.{apex or 'net'}")
        zone.add(apex, SOA, negative_ttl,
                 [names + struct.pack("!5I", 1, 7200, 900, 604800, negative_ttl)])
        for holder in [zone, self._zone_of(apex)] if apex else [zone]:
            holder.add(apex, NS, self._ttl("ns") if "." in apex else 172800, hosts)
            for host, address in operator.hosts.items():
                if holder.apex in ancestors(host):
                    holder.add(host, A, 86400, [socket.inet_aton(address)])
        self.internet.zones[apex] = zone
        return zone

    def _publish(self, operator: Operator) -> None:
        for host, address in operator.hosts.items():
            self._zone_of(host).add(host, A, 86400, [socket.inet_aton(address)])

    def _add_host(self, name: str, ttl: int) -> str:
        zone, first = self._zone_of(name), self.random.randrange(1, 250)
        numbers = range(first, first + self.random.choice([1, 1, 1, 2, 2, 4]))
        zone.add(name, A, ttl, [bytes([192, 0, 2, number]) for number in numbers])
        if self.random.random() < 0.66:
            zone.add(name, AAAA, ttl, [socket.inet_pton(socket.AF_INET6, f"2001:db8::{number:x}")
                                       for number in numbers])
        if self.random.random() < 0.36:
            zone.add(name, HTTPS, ttl, [b"\0\1\0\0\1\0\6\2h2\2h3"])
        return name

    def _add_alias(self, name: str, target: str) -> str:
        self._zone_of(name).add(name, CNAME, self._ttl("alias"), [target])
        return name

    def _zone_of(self, name: str) -> Zone:
        zones = self.internet.zones
        return next(zones[above] for above in ancestors(name) if above in zones)

    def _label(self) -> str:
        self.labels += 1
        syllables = self.random.choices(SYLLABLES, k=self.random.randint(2, 5))
        return "".join(syllables) + str(self.labels)

    def _domain(self) -> str:
        return f"{self._label()}.{self._pick(SUFFIXES)}"

    def _ttl(self, kind: str) -> int:
        return int(self._pick(TTLS[kind]))

    def _pick(self, weights: dict[Any, Any]) -> Any:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _by_rank(self, items: list[Any]) -> Any:
        return self.random.choices(items, [1 / rank for rank in range(1, len(items) + 1)])[0]
