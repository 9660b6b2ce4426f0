"""Records real resolvers, replays the captures, and prints predicted against measured.

Recording needs root. Recordings are kept, so a later run only replays them.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from . import advice, hit_rates, memory
from .scenarios import GROUPS
from .simulator import Simulator
from .store import Store
from .table import Table
from .world.compare import compare as compare_world
from .world.scenarios import WORLDS


def tables(groups: list[str], store: Store, simulator: Simulator) -> Iterator[Table]:
    for title in WORLDS:
        if title in groups:
            yield compare_world(title, WORLDS[title], store, simulator)
    checks = {group: GROUPS[group] for group in groups if group in GROUPS}
    store.run_missing(recording for group in checks.values() for check in group
                      for recording in (check.source, check.target))
    for title, group in checks.items():
        yield hit_rates.compare(title, group, store, simulator)
    if "advice" in groups:
        yield from advice.compare(store, simulator)
    if "memory" in groups:
        yield memory.compare(store, simulator)


def main() -> int:
    known = [*WORLDS, *GROUPS, "advice", "memory"]
    parser = argparse.ArgumentParser(prog="validate", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help=f"any of: {', '.join(known)} (default: all)")
    parser.add_argument("--bin", type=Path, default=Path("build/dnscachesim"))
    parser.add_argument("--recordings", type=Path, default=Path("build/recordings"))
    parser.add_argument("--jobs", type=int, default=8, help="recordings at a time (default: 8)")
    parser.add_argument("--no-record", action="store_true", help="use only what is recorded")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(known):
        parser.error(f"unknown group: {', '.join(sorted(unknown))}")
    if not options.bin.is_file():
        parser.error(f"{options.bin} is not built")
    store = Store(options.recordings, options.jobs, record=not options.no_record)
    failures = 0
    for table in tables(options.groups or known, store, Simulator(options.bin)):
        print(table, flush=True)
        failures += table.failures
    print(f"{failures} rows failed", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
