"""Runs far larger than the 5M-response stream. Each takes minutes."""

import os

from support.collisions import CANCELLING, HARMLESS, write_capture

from .harness import MIB, SIMPLE, Bench, measure
from .speed import replay_of

GIB = 1 << 30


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
