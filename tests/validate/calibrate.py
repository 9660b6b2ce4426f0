"""Fits the size models of replay/resolver/ to real resolvers filled with the calibration mixes.

Build the target entry_shapes first. Prints bytes for each term, and the worst residual.
"""

import argparse
from pathlib import Path
from statistics import median

from .capture import PCAP_FILE
from .filling import Filling
from .mixes import CALIBRATION
from .sandbox import output
from .simulator import profile_name
from .store import Store

QUESTIONS = 20_000

# The terms of SizeModel that each resolver's data structures give a meaning to. Unbound's sizes
# are those of its source, and need no fit.
TERMS = {
    "bind": "fixed name_byte own.signature all.record all.data_byte negative",
    "pdns": "fixed name_byte asked wire_byte own.rrset all.record all.signature own.data_byte",
    "knot": "fixed name_byte all.record all.signature own.data_byte denial_byte negative",
    "dnsdist": "fixed name_byte wire_byte",
    "coredns": "fixed name_byte all.record all.data_byte",
}


def fit(rows: list[list[float]]) -> tuple[list[float], list[float]]:
    """Weights of 0 or more that bring each row's weighted sum nearest to 1, and the residuals.

    This is non-negative least squares, by coordinate descent.
    """
    columns = list(zip(*rows))
    weights, residuals = [0.0] * len(columns), [1.0] * len(rows)
    for _ in range(20_000):
        for index, column in enumerate(columns):
            best = sum(x * r for x, r in zip(column, residuals)) / sum(x * x for x in column)
            step = max(best, -weights[index])
            weights[index] += step
            residuals = [r - step * x for x, r in zip(column, residuals)]
    return weights, residuals


def calibrate(resolver: str, store: Store, entry_shapes: Path) -> None:
    fillings = [Filling(resolver, mix, QUESTIONS) for mix in CALIBRATION]
    store.run_missing(fillings)
    names, runs = TERMS[resolver].split(), []
    for filling in fillings:
        if not (measured := store.result(filling)):
            print(f"{resolver}: {filling.name} is not recorded")
            return
        lines = output(entry_shapes, profile_name(resolver, measured["version"]),
                       store.folder(filling) / PCAP_FILE, *names).splitlines()
        runs.append((measured, {term: int(total) for term, total in map(str.split, lines)}))
    print(f"{resolver} idle: {median(measured['idle'] for measured, _ in runs) / 2**20:.0f} MiB")
    for figure in "own", "resident":
        if runs[0][0][figure] is None:
            continue
        weights, residuals = fit([[totals[term] / measured[figure] for term in names]
                                  for measured, totals in runs])
        terms = ", ".join(f"{term} {weight:.2f}" for term, weight in zip(names, weights))
        worst = max(abs(residual) for residual in residuals)
        print(f"{resolver} {figure}: {terms} (worst residual {worst:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(prog="validate.calibrate", description=__doc__)
    parser.add_argument("--entry-shapes", type=Path, default=Path("build/tests/entry_shapes"))
    parser.add_argument("--recordings", type=Path, default=Path("build/recordings"))
    options = parser.parse_args()
    for resolver in TERMS:
        calibrate(resolver, Store(options.recordings, jobs=1), options.entry_shapes)


if __name__ == "__main__":
    main()
