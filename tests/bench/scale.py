"""Runs far larger than the 5M-response stream. Each takes minutes."""

import os
import statistics
from pathlib import Path

from support.collisions import CANCELLING, HARMLESS, write_capture

from .harness import MIB, SIMPLE, Bench, Command, measure
from .speed import replay_of

GIB = 1 << 30


def tenfold(bench: Bench) -> None:
    """time and memory at ten times the responses, names, span or nodes"""
    base = {"responses": bench.scaled(500e3), "names": bench.scaled(200e3), "rate": 2000}

    def capture(**changes: int) -> Path:
        shape = base | changes
        flags = [f"--{flag}={value}" for flag, value in shape.items()]
        return bench.cached(f"tenfold-{'-'.join(map(str, shape.values()))}.pcap", lambda path:
                            measure(bench.command("generate", "-o", path, *flags)))

    def cost(command: Command) -> tuple[float, int]:
        runs = [measure(command) for _ in range(bench.runs)]
        return statistics.median(run.seconds for run in runs), max(run.peak_bytes for run in runs)

    larger = {"responses": (capture(responses=10 * base["responses"], rate=20_000), 2),
              "names": (capture(names=10 * base["names"]), 2),
              "span": (capture(rate=200), 2),
              "nodes": (capture(), 20)}
    for work in ("replay", "replay --resolver unbound", "replay --resolver pdns",
                 "size --resolver bind"):
        seconds, peak = cost(bench.command(*work.split(), capture(), "--nodes", 2))
        for what, (source, nodes) in larger.items():
            more_seconds, higher = cost(bench.command(*work.split(), source, "--nodes", nodes))
            bench.figure(f"{work}, {what}: time", more_seconds / seconds, "×", at_most=12,
                         note=f"{more_seconds:.2f} s / {seconds:.2f} s")
            bench.figure(f"{work}, {what}: memory", higher / peak, "×", at_most=12,
                         note=f"{higher / MIB:.0f} MiB / {peak / MIB:.0f} MiB")


def growth(bench: Bench) -> None:
    """time and memory from 5M to 50M piped responses, at a fixed capacity"""
    small, large = (measure(replay_of(bench, "-"),
                            bench.generator(bench.scaled(count), "--names", "20M", "--rate", "20k"))
                    for count in (5e6, 50e6))
    bench.figure("wall time, 50M / 5M", large.seconds / small.seconds, "×", at_most=12,
                 note=f"{large.seconds:.1f} s / {small.seconds:.1f} s, with the generator")
    bench.figure("replay's CPU time, 50M / 5M", large.cpu_seconds / small.cpu_seconds, "×",
                 at_most=12, note=f"{large.cpu_seconds:.1f} s / {small.cpu_seconds:.1f} s")
    few, many = (run.result()["cache"]["miss_causes"]["first_seen"] for run in (small, large))
    per_key = (large.peak_bytes - small.peak_bytes) / (many - few)
    bench.figure("growth of peak memory per key", per_key, "B", at_most=24,
                 note=f"{few:,} to {many:,} keys")


def flood(bench: Bench) -> None:
    """a flood of 100M distinct names, in 2 GiB of address space"""
    run = measure(["prlimit", f"--as={2 * GIB}", *replay_of(bench, "-")],
                  bench.generator(bench.scaled(100e6), *SIMPLE, "--flood", "100%"))
    codes = ", ".join(warning["code"] for warning in run.result()["warnings"])
    bench.figure("peak memory", run.peak_bytes / GIB, "GiB", at_most=2,
                 note=f"{run.seconds:.0f} s; warnings: {codes or 'none'}")


def collisions(bench: Bench) -> None:
    """500k names chosen to collide in the hash, against as many that are not"""
    count = bench.scaled(500e3)
    colliding, harmless = (
        bench.cached(f"{kind}-{count}.pcap", lambda path: write_capture(path, count, middle))
        for kind, middle in (("colliding", CANCELLING), ("harmless", HARMLESS)))
    for command, *flags in (["inspect"], ["replay"], ["size", "--policy", "lru,arc,tinylfu"]):
        bench.ratio(f"{command}: colliding / harmless", bench.command(command, colliding, *flags),
                    bench.command(command, harmless, *flags), at_most=2)


def entries(bench: Bench) -> None:
    """100M entries of the standard mix in packed; needs 16 GiB"""
    count = bench.scaled(100e6)
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 160 * count:
        print("  skipped: this machine has too little memory")
        return
    run = measure(bench.command("layouts", "--layout", "packed", "--entries", count,
                                "--repeats", 1))
    [packed] = run.result()["layouts"]
    bench.figure("entries held", packed["entries"] / 1e6, "M", at_least=count / 1e6,
                 note=f"{run.seconds:.0f} s, {run.peak_bytes / MIB:,.0f} MiB at the peak")
    bench.figure("resident per entry", packed["resident_bytes_per_entry"], "B", at_most=145)


def large_file(bench: Bench) -> None:
    """a capture of over 4 GiB"""
    count = bench.scaled(20e6)
    bench.scratch.mkdir(parents=True, exist_ok=True)
    path = bench.scratch / "large.pcap"
    try:
        measure(bench.command("generate", "-o", path, "--responses", count, *SIMPLE))
        bench.figure("file size", path.stat().st_size / GIB, "GiB", at_least=4 * bench.scale)
        run = measure(replay_of(bench, path, "--strict"))
        bench.figure("lookups replayed", run.result()["cache"]["lookups"] / 1e6, "M",
                     at_least=count / 1e6, note=f"{run.seconds:.1f} s")
    finally:
        path.unlink(missing_ok=True)
