"""Each resolver's rules as docs/resolvers.md states them. Times are in seconds."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rules:
    storage: str = "messages"  # or "shared", for messages over shared RRsets, or "rrsets"
    nxdomain_covers_types: bool = False
    messages_end_with_rrsets: bool = False
    negative_pool: bool = False
    negative_divisor: int = 1  # of the capacity, for that pool
    cd_splits: str = "all"  # or "aaaa", or "none"
    do_splits: bool = False
    packet_splits: bool = False  # RD, AD, EDNS and TCP
    ecs: str = "scope"  # or "source", or "off"
    last_second: str = "never"  # or "always", or "late", if stored late in a second
    min_ttl: int = 0
    max_ttl: int = 86400
    min_negative_ttl: int = 0
    max_negative_ttl: int = 3600
    servfail_ttl: int = 5
    min_ttl_rejects: bool = False
    prefetch_percent: int = 0
    prefetch_seconds: int = 0
    prefetch_least_ttl: int = 0
    prefetches_negative: bool = True
    stale_window: int = 0
    stale_ttl: int = 0
    touch_interval: int = 0
    sweep_interval: int = 0
    trims_at_sweeps: bool = False  # and not as entries come
    renews_when_full: bool = True
    joins_fetches: bool = True
    policy: str = "lru"
    packet_ttl: int = 0  # if it has a packet cache
    packet_negative_ttl: int = 3600
    packet_sweep_interval: int = 0

    def packet_cache(self) -> "Rules | None":
        return Rules(do_splits=True, packet_splits=True, ecs=self.ecs, max_ttl=self.packet_ttl,
                     max_negative_ttl=self.packet_negative_ttl, servfail_ttl=60,
                     prefetch_percent=self.prefetch_percent,
                     prefetches_negative=self.prefetches_negative,
                     sweep_interval=self.packet_sweep_interval,
                     joins_fetches=False) if self.packet_ttl else None


UNBOUND = Rules(storage="shared", cd_splits="aaaa", last_second="always", stale_ttl=30)
LATER_UNBOUND = replace(UNBOUND, messages_end_with_rrsets=True)
RECORDS = Rules(storage="rrsets", cd_splits="none", ecs="off")
PDNS = replace(RECORDS, nxdomain_covers_types=True, ecs="scope", min_ttl=1, servfail_ttl=60,
               prefetches_negative=False, negative_pool=True, negative_divisor=8, sweep_interval=5,
               trims_at_sweeps=True, packet_ttl=3600)
LATER_PDNS = replace(PDNS, packet_ttl=86400, packet_negative_ttl=60, packet_sweep_interval=5)
BIND = replace(RECORDS, nxdomain_covers_types=True, max_ttl=604800, max_negative_ttl=10800,
               servfail_ttl=1, prefetch_seconds=2, prefetch_least_ttl=9, prefetches_negative=False,
               stale_ttl=30, touch_interval=600, sweep_interval=300)
KNOT = replace(RECORDS, last_second="always", min_ttl=5, min_negative_ttl=5,
               max_negative_ttl=86400, servfail_ttl=0, stale_ttl=1, policy="expired-first")
COREDNS = Rules(negative_pool=True, cd_splits="none", ecs="off", last_second="late", min_ttl=5,
                max_ttl=3600, min_negative_ttl=5, max_negative_ttl=1800, joins_fetches=False,
                policy="random")

# By what --resolver takes. A bare name is the newest stable version.
PROFILES = {
    "": Rules(),
    "unbound@1.19": UNBOUND,
    "unbound@1.24": LATER_UNBOUND,
    "unbound": replace(LATER_UNBOUND, last_second="never"),
    "bind": BIND,
    "bind@9.21.21": replace(BIND, touch_interval=0, sweep_interval=0, policy="sieve"),
    "pdns@4.8": PDNS,
    "pdns": LATER_PDNS,
    "knot@6.0.16": KNOT,
    "knot": replace(KNOT, policy="uses-per-byte"),
    "dnsdist": Rules(do_splits=True, packet_splits=True, ecs="source", servfail_ttl=60,
                     min_ttl_rejects=True, sweep_interval=60, renews_when_full=False,
                     joins_fetches=False, policy="refuse"),
    "coredns@1.10.0": COREDNS,
    "coredns@1.11.2": replace(COREDNS, do_splits=True),
    "coredns": replace(COREDNS, do_splits=True, cd_splits="all"),
    "big-pineapple": Rules(policy="arc"),
}
