"""Time on 5M responses, as a multiple of what another program needs for the same file."""

import re
import statistics
from pathlib import Path

from .harness import MIB, STREAMS, Bench, Command, measure

PROFILES = "unbound", "bind", "pdns", "knot", "dnsdist", "coredns"


def dnsjit(bench: Bench, kind: str = "simple") -> Command:
    command = ["dnsjit", Path(__file__).with_name("parse.lua"), bench.stream(kind),
               "tcp" if kind == "mixed" else "udp"]
    parsed = int(measure(command).output)
    if parsed < 0.99 * bench.scaled(5e6):  # it does not join the segments of a long TCP response
        raise RuntimeError(f"dnsjit parsed only {parsed} responses")
    return command


def replay_of(bench: Bench, source: object, *flags: object) -> Command:
    return bench.command("replay", source, "--capacity", bench.scaled(500e3), *flags)


def sixteen_capacities(bench: Bench) -> str:
    return ",".join(str(bench.scaled(62_500 * n)) for n in range(1, 17))


def replay(bench: Bench) -> None:
    """replay with LRU and 500k entries, against dnsjit's parse"""
    for kind in STREAMS:
        yardstick = dnsjit(bench, kind)
        bench.ratio(f"{kind}: cat / dnsjit", ["cat", bench.stream(kind)], yardstick)
        for extension in "pcap", "dnstap":
            bench.ratio(f"{kind}: replay of {extension} / dnsjit",
                        replay_of(bench, bench.stream(kind, extension)), yardstick, at_most=1.1)
        piped = measure(replay_of(bench, "-"), piped_from=["cat", bench.stream(kind)])
        bench.figure(f"{kind}: peak memory, input piped", piped.peak_bytes / MIB, "MiB")


def size(bench: Bench) -> None:
    """size with 16 capacities, exact and sampled, against dnsjit's parse"""
    capacities = ["--capacity", sixteen_capacities(bench)]
    for kind in STREAMS:
        yardstick = dnsjit(bench, kind)
        sweep = bench.command("size", bench.stream(kind), *capacities)
        sampling = [*sweep, "--sample", "1%"]
        bench.ratio(f"{kind}: 16 exact capacities / dnsjit", sweep, yardstick, at_most=4.0)
        bench.ratio(f"{kind}: 16 capacities, 1% sample / dnsjit", sampling, yardstick, at_most=0.6)
        exact = measure(bench.command("size", "-", *capacities), ["cat", bench.stream(kind)])
        curves = (run.result()["curves"][0]["points"] for run in (exact, measure(sampling)))
        error = statistics.mean(abs(a["hit_rate"] - b["hit_rate"])
                                for a, b in zip(*curves, strict=True))
        bench.figure(f"{kind}: mean error of the sample", 100 * error, "pt", at_most=0.5)
        bench.figure(f"{kind}: peak memory, exact, input piped", exact.peak_bytes / MIB, "MiB",
                     at_most=1024)


def policies(bench: Bench) -> None:
    """replay with every other policy, against LRU"""
    usage = measure([bench.program, "replay", "--help"]).output
    names = re.findall(r"[\w-]+", re.findall(r"--policy .*?Choices:(.*?)\n  --", usage, re.S)[0])
    for policy in names:
        if policy != "lru":
            bench.ratio(f"{policy} / lru", replay_of(bench, bench.stream(), "--policy", policy),
                        replay_of(bench, bench.stream()), at_most=1.5)


def compact(bench: Bench) -> None:
    """replay with dense and ttl-aware, against the defaults"""
    for kind in STREAMS:
        plain = replay_of(bench, bench.stream(kind))
        bench.ratio(f"{kind}: dense and ttl-aware / packed and lru",
                    [*plain, "--layout", "dense", "--policy", "ttl-aware"], plain, at_most=2)


def resolvers(bench: Bench) -> None:
    """replay and size with fetch times and each profile, against a plain replay"""
    for kind in STREAMS:
        source = bench.stream(kind)
        work = {"replay --fetch-time auto": replay_of(bench, source, "--fetch-time", "auto"),
                **{f"replay --resolver {name}": replay_of(bench, source, "--resolver", name)
                   for name in PROFILES}}
        sizing = {f"size --resolver {name}": bench.command("size", source, "--resolver", name)
                  for name in ("unbound", "bind")}
        for commands, target in (work, 2), (sizing, 8):
            bench.ratios({f"{kind}: {what} / replay": each for what, each in commands.items()},
                         replay_of(bench, source), at_most=target)


def anonymize(bench: Bench) -> None:
    """convert to dnstap with and without --anonymize, against a plain replay"""
    key = bench.cached("secret.key", lambda path: path.write_bytes(bytes(range(32))))
    output = bench.scratch / "converted.dnstap"
    for kind in STREAMS:
        convert = bench.command("convert", bench.stream(kind), "-o", output)
        plain = replay_of(bench, bench.stream(kind))
        bench.ratio(f"{kind}: convert / replay", convert, plain)
        bench.ratio(f"{kind}: convert --anonymize / replay", [*convert, "--anonymize", key], plain,
                    at_most=3)
    output.unlink()


def zstd(bench: Bench) -> None:
    """replay of a zstd capture, against decompression alone"""
    for kind in STREAMS:
        plain = bench.stream(kind)
        packed = bench.cached(f"{plain.name}.zst",
                              lambda path: measure(["zstd", "-qf", "-T0", plain, "-o", path]))
        bench.ratio(f"{kind}: replay / zstd -dc", replay_of(bench, packed), ["zstd", "-dc", packed],
                    at_most=1.25)


def libcachesim(bench: Bench) -> None:
    """libCacheSim's LRU on ready-made keys, against dnsjit's parse"""
    if not bench.libcachesim:
        print("  skipped: give --libcachesim the path of its cachesim program")
        return
    trace = bench.cached(f"{bench.stream().stem}.oracleGeneral", lambda path: measure(
        bench.command("convert", bench.stream(), "-o", path)))
    yardstick = dnsjit(bench)
    for what, capacities in ("500k entries", bench.scaled(500e3)), ("16 capacities",
                                                                    sixteen_capacities(bench)):
        # It writes its results under its working directory.
        command = ["env", "--chdir", bench.scratch, bench.libcachesim.resolve(), trace.name,
                   "oracleGeneral", "lru", capacities, "--ignore-obj-size", 1]
        bench.ratio(f"{what} / dnsjit", command, yardstick)
        bench.figure(f"{what}: peak memory", measure(command).peak_bytes / MIB, "MiB")
