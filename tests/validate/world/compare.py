"""What is foreseen from one capture, against what the real resolvers did."""

from typing import Any

from ..resolvers import RESOLVERS
from ..simulator import Simulator, profile_name
from ..store import Store
from ..table import Table
from .recording import CLIENTS_FILE
from .scenarios import Run

JOBS = 3  # more recordings at a time would delay each other
COLUMNS = ["Run", "Settings", "Hit %", "Upstream queries", "Mean ms", "p90 ms", "Failed %", "Also"]


def flags_for(run: Run, version: str, back_version: str, first_query: float) -> list[str]:
    recording = run.recording
    profile = profile_name(recording.resolver, version)
    flags = ([profile_name("unbound", back_version), "--front", profile] if recording.has_tiers
             else [profile])
    start, end = recording.outage
    if end:
        flags += ["--outage", f"{round(1000 * (start - first_query))}ms+{end - start}s"]
    return [*flags, *run.flags]


def cells(run: Run, real: dict[str, Any], report: Any, table: Table) -> list[str]:
    """Each is the measured figure, and the error of the predicted one."""
    cache, limits, lookups = report["cache"], run.limits, real["queries"]

    def points(count: int, predicted: int, limit: float | None) -> str:
        error = table.judge(100 * (predicted - count) / lookups, limit)
        return f"{100 * count / lookups:.2f} ({error})"

    def per_cent(figure: float, predicted: float, limit: float | None, form: str) -> str:
        return f"{figure:{form}} ({table.judge(100 * (predicted / figure - 1), limit, '%')})"

    also = ""
    if run.recording.has_tiers:
        also = "front hits " + points(real["front_hits"], report["tiers"][0]["hits"], 2)
    elif real["stale"]:
        also = "stale " + per_cent(real["stale"], cache["stale_hits"], 5, ",")
    return [points(real["hits"], cache["hits"], limits.hits),
            per_cent(real["upstream"], cache["upstream_queries"], limits.upstream, ","),
            *(per_cent(1000 * real[figure], 1000 * report["latency"][figure], limits.latency, ".1f")
              for figure in ("mean", "p90")),
            points(real["failed"], cache["failed"], limits.failed) if limits.failed else "", also]


def compare(title: str, runs: list[Run], store: Store, simulator: Simulator) -> Table:
    store.run_missing((run.recording for run in runs), JOBS)
    table, source = Table(title, COLUMNS), runs[0].recording
    for run in runs:
        real, seen = store.result(run.recording), store.result(source)
        if not real or not seen:
            table.add_missing(run.recording.name, RESOLVERS[run.recording.resolver].installed())
            continue
        flags = flags_for(run, real["version"], seen["version"], real["first_query"])
        report = simulator.report("replay", store.folder(source) / CLIENTS_FILE, *flags)
        settings = " ".join(flag for flag in run.flags if flag != "--set")
        table.rows.append([run.recording.label, settings and f"`{settings}`",
                           *cells(run, real, report, table)])
    return table
