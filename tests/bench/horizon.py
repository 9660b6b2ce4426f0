"""How far the size that `size` projects from the start of some traffic is from the whole's."""

import statistics
from pathlib import Path
from typing import Any

from .harness import Bench, measure

STARTS = [300, 1200, 3600, 6000, 14400, 28800]  # seconds

# What `generate` is given, beside a day's worth of responses at the rate.
SHAPES: dict[str, tuple[Any, ...]] = {
    "aliases": (30, "--names", "300k", "--cname", "20%", "--negative", "10%"),
    "steep": (20, "--names", "2M", "--zipf", 1.1),
    "flat": (20, "--names", "50k", "--zipf", 0.6),
    "hours": (40, "--names", "5M", "--zipf", 1, "--ttl", "30s,5m,2h,6h"),
    "flood": (25, "--names", "500k", "--zipf", 0.8, "--flood", "20%", "--ttl", "1m,30m,12h"),
    "minutes": (50, "--names", "1M", "--ttl", "20s,1m,5m,15m"),
}


def size_of(bench: Bench, path: Path, *flags: object) -> Any:
    return measure(bench.command("size", path, "--policy", "lru", *flags)).result()


def check(bench: Bench, name: str, path: Path) -> None:
    whole = size_of(bench, path)
    span, truth = round(whole["input"]["span_seconds"]), whole["recommendation"]["capacity"]
    settled, ranges = [], []
    for start in (start for start in STARTS if 1.5 * start <= span):
        report = size_of(bench, path, "--until", f"{start}s", "--horizon", span)
        growth, need = report["growth"], report["recommendation"]["capacity"] / truth
        if growth["settled"]:
            settled.append(need)
            print(f"  {name}, {start} s: settled at {need:.2f}")
        else:
            low, high = (growth[end]["capacity"] / truth for end in ("low", "high"))
            ranges.append((low, high))
            print(f"  {name}, {start} s: {need:.2f}, projected {low:.2f} to {high:.2f}")
    if ranges:
        bench.figure(f"{name}: the truth's distance from its range",
                     max(max(1, low, 1 / high) for low, high in ranges), "×", at_most=1.25,
                     note=f"median width {statistics.median(b / a for a, b in ranges):.1f}×")
    if settled:
        bench.figure(f"{name}: the truth over what had settled", 1 / min(settled), "×",
                     at_most=1.25)


def horizon(bench: Bench) -> None:
    """projected sizes, as shares of what the whole traffic needs"""
    for path in bench.traffic:
        check(bench, path.name, path)
    for name, (rate, *flags) in ({} if bench.traffic else SHAPES).items():
        responses = bench.scaled(86400 * rate)
        check(bench, name, bench.cached(f"day-{name}-{responses}.dnstap", lambda path: measure(
            bench.command("generate", "-o", path, "--no-queries", "--responses", responses,
                          "--rate", rate, *flags))))
