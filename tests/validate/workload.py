"""Seeded zones, and a seeded schedule of queries for them with Zipf popularity."""

import itertools
import random
from dataclasses import dataclass

from .client import Query
from .sandbox import CLIENT_V6, CLIENTS_V4
from .zones import FAILING_ZONE, SUBNET_ZONE, Zone

TTLS = (2, 5, 10, 20, 30, 60, 300, 3600)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
HOST_TYPES = {"A": 58, "AAAA": 30, "HTTPS": 12}

Site = tuple[str, dict[str, int]]  # a name, and how often each type is asked for


@dataclass(frozen=True)
class Workload:
    seed: int
    queries: int
    seconds: int
    names: int
    zipf: float
    ttl_weights: tuple[int, ...]  # one for each of TTLS
    cdn_targets: int = 40
    dnssec_ok_share: float = 0.1
    failing_share: float = 0  # of names, whose server says SERVFAIL
    subnets: int = 0  # if any, every query carries one and goes to the zone that tells them apart
    lowered_ttl: int | None = None  # the zones' largest TTL after a third of the run

    def generate(self) -> tuple[list[Zone], list[Query]]:
        generator = _Generator(self)
        sites = [generator.site(number) for number in range(self.names)]
        return generator.zones, generator.schedule(sites)


class _Generator:
    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.random = random.Random(workload.seed)
        self.customers = [Zone("shop.example", 3600, 10), Zone("news.test", 20, 900),
                          Zone("corp.example", 3600, 900),
                          Zone("signed.example", 3600, 30, signed=True)]
        self.cdn = Zone("cdn.test", 3600, 15)
        self.zones = [*self.customers, self.cdn]
        self.targets = {f"e{n}.pop.cdn.test": 1 / (n + 1) for n in range(workload.cdn_targets)}
        for target in self.targets:
            self._add_host(self.cdn, target, self.random.choice([5, 10, 20, 20, 30, 60]))
        for zone in self.customers:
            zone.add(f"mx.{zone.name}", 3600, "A", "198.51.100.1")

    def site(self, number: int) -> Site:
        """Makes a name of a random kind, and adds its records to the zones."""
        label = "".join(self.random.choices(SYLLABLES, k=self.random.randint(1, 3))) + str(number)
        if self.workload.subnets:
            scope = self.random.choice([0, 16, 24, 24])
            return f"s{scope}-t{self._ttl()}-{number}.{SUBNET_ZONE}", {"A": 1}
        if self.random.random() < self.workload.failing_share:
            return f"{label}.{FAILING_ZONE}", HOST_TYPES
        zone = self.random.choices(self.customers, [35, 30, 25, 10])[0]
        name = f"{self.random.choice(['www.', 'api.', 'img.', ''])}{label}.{zone.name}"
        match self._pick({"host": 48, "alias": 24, "absent": 10, "mail": 11, "service": 5,
                          "large": 2}):
            case "host":
                self._add_host(zone, name, self._ttl())
            case "alias":
                self._add_alias(zone, name, f"{label}.edge.cdn.test")
            case "mail":
                zone.add(name, self._ttl(), "MX", f"10 mx.{zone.name}.")
                zone.add(name, self._ttl(), "TXT", f'"v=spf1 include:_spf.{zone.name} ~all"')
                return name, {"MX": 45, "TXT": 45, "A": 10}
            case "service":
                zone.add(f"_sip._tcp.{name}", self._ttl(), "SRV", f"10 5 5060 mx.{zone.name}.")
                return f"_sip._tcp.{name}", {"SRV": 1}
            case "large":
                texts = [f'"{n}={(label * 70)[:200]}"' for n in range(self.random.choice([4, 8]))]
                zone.add(name, self._ttl(), "TXT", *texts)
                return name, {"TXT": 1}
        return name, HOST_TYPES

    def schedule(self, sites: list[Site]) -> list[Query]:
        """Poisson arrivals. `sites` is in order of popularity."""
        workload = self.workload
        weights = itertools.accumulate((rank + 1) ** -workload.zipf for rank in range(len(sites)))
        now, queries = 0.0, []
        for site in self.random.choices(sites, cum_weights=list(weights), k=workload.queries):
            now += self.random.expovariate(workload.queries / workload.seconds)
            queries.append(self._query(now, site))
        return queries

    def _query(self, at: float, site: Site) -> Query:
        name, types = site
        chance, subnets = self.random.random, self.workload.subnets
        if chance() < 0.05:
            name = "".join(self.random.choice([letter, letter.upper()]) for letter in name)
        subnet = self.random.randrange(subnets) if subnets else None
        return Query(at, CLIENT_V6 if chance() < 0.08 else self.random.choice(CLIENTS_V4),
                     name, self._pick(types), edns=subnet is not None or chance() < 0.88,
                     dnssec_ok=chance() < self.workload.dnssec_ok_share,
                     checking_disabled=chance() < 0.01,
                     subnet=None if subnet is None else f"198.{18 + subnet % 2}.{subnet // 2}.0")

    def _pick(self, weights: dict[str, int] | dict[str, float]) -> str:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _ttl(self) -> int:
        return self.random.choices(TTLS, self.workload.ttl_weights)[0]

    def _add_host(self, zone: Zone, name: str, ttl: int) -> None:
        first = self.random.randrange(1, 250)
        count = self.random.choice([1, 1, 1, 2, 4])
        zone.add(name, ttl, "A", *(f"192.0.2.{first + n}" for n in range(count)))
        if self.random.random() < 0.55:
            zone.add(name, ttl, "AAAA", f"2001:db8::{first:x}")
        if self.random.random() < 0.25:
            zone.add(name, ttl, "HTTPS", '1 . alpn="h2,h3"')

    def _add_alias(self, zone: Zone, name: str, edge: str) -> None:
        target = self._pick(self.targets)
        if self.random.random() < 0.4:
            self.cdn.add(edge, self.random.choice([30, 300, 3600]), "CNAME", f"{target}.")
            target = edge
        zone.add(name, self.random.choice([10, 60, 300, 3600]), "CNAME", f"{target}.")
