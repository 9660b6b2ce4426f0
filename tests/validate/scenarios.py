"""The recordings, and which prediction is checked against which."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from .capture import PCAP_FILE
from .recording import Recording
from .resolvers import RESOLVERS
from .resolvers.base import DNSTAP_FILE
from .sandbox import SUBNET_SERVER
from .workload import Workload

OFFICE = Workload(seed=7, queries=15000, seconds=120, names=3500, zipf=0.85,
                  ttl_weights=(4, 8, 12, 14, 16, 18, 16, 12), dnssec_ok_share=0.2)
LONG = Workload(seed=23, queries=38000, seconds=960, names=12000, zipf=1.05,
                ttl_weights=(1, 3, 5, 8, 12, 26, 30, 15), cdn_targets=120, dnssec_ok_share=0.05)
WIDE = Workload(seed=41, queries=30000, seconds=250, names=30000, zipf=0.8,
                ttl_weights=(0, 1, 2, 3, 4, 15, 40, 35), cdn_targets=200)
SHORT = Workload(seed=59, queries=9000, seconds=90, names=2500, zipf=1.0,
                 ttl_weights=(2, 6, 10, 12, 14, 20, 20, 16), cdn_targets=25)

OWN_CAPTURE_POINTS, FORESEEN_POINTS, FULL_POINTS = 0.5, 1.0, 2.0


def dnsdist_cache(entries: int) -> str:
    return f'getPool(""):setCache(newPacketCache({entries}))'


def coredns_cache(*lines: str) -> tuple[str, ...]:
    return "cache {", *lines, "}"


# Settings under which no workload here fills the cache.
ROOMY = {"unbound": ("msg-cache-size: 256m", "rrset-cache-size: 512m"), "bind": (),
         "pdns": (), "knot": (), "dnsdist": (dnsdist_cache(400_000),),
         "coredns": coredns_cache("success 400000", "denial 400000")}


@dataclass(frozen=True)
class Check:
    """Replays `source`'s capture with `flags`, and compares with `target`'s counter."""

    label: str
    source: Recording
    target: Recording
    flags: str = ""
    limit: float | None = None  # points; None for behaviour that the model leaves out
    file: str = PCAP_FILE
    count: str = "hits"  # the figure of ours that the counter corresponds to


def roomy(name: str, resolver: str, workload: Workload) -> Recording:
    return Recording(f"{name}-{resolver}", resolver, workload, ROOMY[resolver])


def own_capture(name: str, workload: Workload,
                limit: float | None = OWN_CAPTURE_POINTS) -> Iterator[Check]:
    for resolver in RESOLVERS:
        recording = roomy(name, resolver, workload)
        yield Check(name, recording, recording, limit=limit)


def dnstap() -> Iterator[Check]:
    for check in own_capture("office", OFFICE):
        if check.target.resolver != "pdns":
            yield replace(check, label="office, dnstap", file=DNSTAP_FILE)


def other_resolvers(name: str, workload: Workload) -> Iterator[Check]:
    for resolver in RESOLVERS:
        if resolver != "unbound":
            yield Check(name, roomy(name, "unbound", workload), roomy(name, resolver, workload),
                        limit=FORESEEN_POINTS)


def what_if(name: str, workload: Workload, resolver: str, flags: str, *settings: str,
            limit: float | None = FORESEEN_POINTS) -> Check:
    suffix = "-".join(word.strip("-%") for word in flags.split())
    return Check(name, roomy(name, "unbound", workload),
                 Recording(f"{name}-{resolver}-{suffix}", resolver, workload, settings),
                 flags, limit)


def other_settings() -> Iterator[Check]:
    def office(resolver: str, flags: str, *settings: str) -> Check:
        return what_if("office", OFFICE, resolver, flags, *settings)

    yield office("unbound", "--prefetch 10%", "prefetch: yes")
    yield office("unbound", "--min-ttl 30", "cache-min-ttl: 30")
    yield office("unbound", "--max-ttl 20", "cache-max-ttl: 20")
    yield office("bind", "--prefetch 0%", "prefetch 0;")
    yield office("bind", "--max-ttl 20", "max-cache-ttl 20;", "max-ncache-ttl 20;")
    yield office("pdns", "--prefetch 10%", "refresh-on-ttl-perc=10")
    yield office("knot", "--min-ttl 30", "cache.size = 100 * MB", "cache.min_ttl(30)")
    yield what_if("long", LONG, "unbound", "--prefetch 10%", "prefetch: yes")


def other_sizes() -> Iterator[Check]:
    full = partial(what_if, limit=FULL_POINTS)
    for name, workload, size in [("office", OFFICE, "128k"), ("office", OFFICE, "512k"),
                                 ("wide", WIDE, "2m"), ("long", LONG, "400k")]:
        yield full(name, workload, "unbound", f"--memory {size}", f"msg-cache-size: {size}",
                   "rrset-cache-size: 512m")
    yield full("wide", WIDE, "unbound", "--set rrset-cache-size=1m", "msg-cache-size: 256m",
               "rrset-cache-size: 1m")
    for size in "2m", "4m":
        yield full("wide", WIDE, "bind", f"--memory {size}", f"max-cache-size {size};")
    yield full("wide", WIDE, "pdns", "--capacity 8000", "max-cache-entries=8000",
               "max-packetcache-entries=8000")
    # The profile only approximates its collector, and lacks the proofs that no client asked for.
    yield what_if("wide", WIDE, "knot", "--memory 2m", "cache.size = 2 * MB", limit=None)
    for name, workload, entries in [("office", OFFICE, 1200), ("wide", WIDE, 6000),
                                    ("long", LONG, 2000)]:
        yield full(name, workload, "dnsdist", f"--capacity {entries}", dnsdist_cache(entries))
    yield full("wide", WIDE, "coredns", "--capacity 2048",
               *coredns_cache("success 2048", "denial 2048"))
    yield full("wide", WIDE, "coredns", "--set success=4096 --set denial=1024",
               *coredns_cache("success 4096", "denial 1024"))


def serve_stale() -> Iterator[Check]:
    for resolver, settings in {
        "unbound": ("serve-expired: yes", "serve-expired-ttl: 30"),
        "bind": ("stale-cache-enable yes;", "stale-answer-enable yes;", "max-stale-ttl 30;",
                 "stale-answer-client-timeout 0;"),
        "coredns": coredns_cache("serve_stale 30s"),
    }.items():
        check = what_if("office", OFFICE, resolver, "--serve-stale 30", *settings)
        if resolver == "bind":  # its counter books a stale answer's refresh as recursion
            check = replace(check, label="office, fresh hits", count="fresh_hits")
        yield check
        yield replace(check, label=f"{check.label}, own capture", source=check.target,
                      limit=None)


def special_cases() -> Iterator[Check]:
    subnets = Recording("subnets-unbound", "unbound", replace(SHORT, names=600, subnets=20),
                        ('module-config: "subnetcache iterator"',
                         f"send-client-subnet: {SUBNET_SERVER}"))
    yield Check("client subnets", subnets, subnets, limit=OWN_CAPTURE_POINTS)
    validating = Recording("validating-unbound", "unbound", OFFICE,
                           ('module-config: "validator iterator"',
                            'trust-anchor-file: "trust-anchor.key"'))
    yield Check("DNSSEC validation", validating, validating)


GROUPS: dict[str, list[Check]] = {
    "own-capture": [*own_capture("long", LONG), *own_capture("office", OFFICE), *dnstap()],
    "other-resolver": [*other_resolvers("long", LONG), *other_resolvers("office", OFFICE)],
    "other-setting": [*other_settings()],
    "other-size": [*other_sizes()],
    "serve-stale": [*serve_stale()],
    "servfail": [*own_capture("failing", replace(SHORT, failing_share=0.1))],
    "lowered-ttl": [*own_capture("lowered", replace(SHORT, lowered_ttl=8), None)],
    "special": [*special_cases()],
}
