"""Measure dnscachesim beside other programs. Use an idle machine with 15 GB of scratch space.

Ratios are medians of runs taken in turn, with their range. Exits with 1 if a target is missed.
"""

import argparse
import os
import platform
import sys
from pathlib import Path

from . import fleet, gate, horizon, layouts, logs, scale, speed
from .harness import Bench

USUAL = [speed.replay, speed.size, speed.policies, speed.compact, speed.resolvers, speed.anonymize,
         speed.zstd, logs.logs, fleet.fleet, speed.libcachesim, layouts.layouts, layouts.dense,
         layouts.churn]
LONG = [scale.tenfold, scale.growth, scale.flood, scale.collisions, scale.entries, scale.large_file,
        gate.gate, horizon.horizon]
PARTS = {part.__name__.replace("_", "-"): part for part in USUAL + LONG}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def parse_options() -> argparse.Namespace:
    listing = [f"  {name:<13}{part.__doc__}{' (only if named)' * (part in LONG)}"
               for name, part in PARTS.items()]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__,
                                     epilog="\n".join(["parts:", *listing]),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="parts to run, or all")
    parser.add_argument("--bin", type=Path, default=Path("build/dnscachesim"))
    parser.add_argument("--scratch", type=Path, default=Path("build/bench"),
                        help="where inputs are kept between runs (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="timed runs (default: %(default)s)")
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies every count; the targets are meant for 1")
    parser.add_argument("--libcachesim", type=Path, help="libCacheSim's cachesim program")
    parser.add_argument("--traffic", type=Path, action="append", default=[], metavar="FILE",
                        help="for horizon: a long capture, in place of generated traffic")
    options = parser.parse_args()
    if unknown := set(options.parts) - {"all", *PARTS}:
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    return options


def main() -> int:
    options = parse_options()
    bench = Bench(options.bin.resolve(), options.scratch, options.runs, options.scale,
                  options.libcachesim, options.traffic)
    print(f"{processor()}, {os.cpu_count()} cores")
    for name, part in PARTS.items():
        if {name, "all"} & set(options.parts) or (not options.parts and part in USUAL):
            print(f"{name}: {part.__doc__}", flush=True)
            try:
                part(bench)
            except RuntimeError as error:
                print(f"  FAILED: {error}")
                bench.missed += 1
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
