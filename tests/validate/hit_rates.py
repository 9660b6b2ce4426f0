"""Predicted hit rates against the resolvers' counters, in percentage points."""

from .resolvers import RESOLVERS
from .scenarios import Check
from .simulator import Simulator, profile_name
from .store import Store
from .table import ERROR_COLUMNS, Table


def compare(title: str, checks: list[Check], store: Store, simulator: Simulator) -> Table:
    table = Table(title, ["Workload", "Resolver", "Flags", "Measured %", "Predicted %",
                          *ERROR_COLUMNS])
    for check in checks:
        measured = store.result(check.target)
        if not measured or not store.result(check.source):
            table.add_missing(check.target.name, all(RESOLVERS[recording.resolver].installed()
                                                     for recording in (check.source, check.target)))
            continue
        profile = profile_name(check.target.resolver, measured["version"])
        report = simulator.report("replay", store.folder(check.source) / check.file, profile,
                                  *check.flags.split())
        real = 100 * measured["hits"] / measured["queries"]
        predicted = 100 * report["cache"][check.count] / report["cache"]["lookups"]
        table.add([check.label, profile, check.flags and f"`{check.flags}`", f"{real:.2f}",
                   f"{predicted:.2f}"], predicted - real, check.limit)
    return table
