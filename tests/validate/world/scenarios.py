"""The worlds, and the runs that are foreseen from the clients' side of Unbound's capture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..scenarios import coredns_cache, dnsdist_cache
from .recording import WorldRecording
from .zones import World

WEB = World("web", seed=4177, seconds=100, visits=12000, domains=5000, zipf=1.0,
            own_server_share=0.2, cdn_share=0.35)
DENIALS = World("denials", seed=613, seconds=100, visits=9000, domains=1200, zipf=0.3, cdn_share=0,
                missing_share=10)
# Its Unbound capture, and the figures of its runs, are in testdata/.
SMALL = World("small", seed=88, seconds=45, visits=4000, domains=1500)


@dataclass(frozen=True)
class Limits:
    """Hit rate and failures in points of all lookups, and the rest in per cent."""

    hits: float | None = 0.75
    upstream: float | None = 10
    latency: float | None = 25
    failed: float | None = None


SAME_RESOLVER = Limits(latency=10)
FULL = Limits(hits=2, upstream=15)
OUTAGE = Limits(hits=1, upstream=15, latency=None, failed=4)
ROUGH_OUTAGE = Limits(hits=None, upstream=None, latency=None, failed=4)


@dataclass(frozen=True)
class Run:
    recording: WorldRecording
    flags: tuple[str, ...]  # but for --resolver, --front and --outage
    limits: Limits


def run(world: World, label: str, limits: Limits, *settings: str) -> Run:
    """The label starts with the resolver's name, and settings are as --set takes them."""
    resolver = label.split("-")[0]
    form = {"unbound": "{}: {}", "bind": "{} {};", "pdns": "{}={}", "knot": "{} = {} * MB"}
    pairs = [setting.removesuffix("MB").split("=") for setting in settings]
    lines = tuple(form[resolver].format(*pair) for pair in pairs)
    flags = tuple(word for setting in settings for word in ("--set", setting))
    return Run(WorldRecording(world, label, resolver, lines), flags, limits)


def in_outage(calm: Run) -> Run:
    """From half way, for three tenths of the run."""
    seconds = calm.recording.world.seconds
    return replace(calm, recording=replace(calm.recording, outage=(seconds // 2, seconds * 4 // 5)))


def in_front(world: World, resolver: str, entries: int, *lines: str) -> Run:
    return Run(WorldRecording(world, f"{resolver}-unbound", resolver, lines),
               ("--front-capacity", str(entries)), SAME_RESOLVER)


def common_runs(world: World, scale: int) -> Iterator[Run]:
    """The first is the one that all are foreseen from."""
    yield run(world, "unbound", SAME_RESOLVER)
    for resolver in "bind", "pdns", "knot":
        yield run(world, resolver, Limits())
    yield run(world, "unbound-prefetch", SAME_RESOLVER, "prefetch=yes")
    yield run(world, "unbound-whole-names", SAME_RESOLVER, "qname-minimisation=no")
    yield run(world, "unbound-small-rrset", FULL, f"rrset-cache-size={192 * scale}k")
    yield run(world, "unbound-small-both", replace(FULL, hits=3.5),
              f"msg-cache-size={128 * scale}k", f"rrset-cache-size={256 * scale}k")
    yield run(world, "pdns-small", FULL, f"max-cache-entries={1024 * scale}")
    yield in_front(world, "dnsdist", 800 * scale, dnsdist_cache(800 * scale))
    yield in_outage(run(world, "unbound-outage", OUTAGE))
    yield in_outage(run(world, "unbound-outage-stale", OUTAGE, "serve-expired=yes"))


def web_runs() -> Iterator[Run]:
    yield from common_runs(WEB, scale=3)
    yield run(WEB, "bind-small", FULL, "max-cache-size=2m")
    yield run(WEB, "knot-small", FULL, "cache.size=2MB")
    yield in_front(WEB, "coredns", 2048, *coredns_cache("success 2048", "denial 2048"))
    for resolver in "bind", "pdns", "knot":
        yield in_outage(run(WEB, f"{resolver}-outage", ROUGH_OUTAGE))


def denial_runs() -> Iterator[Run]:
    yield run(DENIALS, "unbound", SAME_RESOLVER)
    # The small pool overflows between two prunings, whose real spacing is 5 s or more.
    for entries, hits in (4096, None), (32768, 0.75):
        yield run(DENIALS, f"pdns-{entries}", Limits(hits, latency=None),
                  f"max-cache-entries={entries}", "max-packetcache-entries=256")


WORLDS = {"world": [*web_runs()], "world-denials": [*denial_runs()],
          "world-small": [*common_runs(SMALL, scale=1)]}
