"""Pastes what `size` advises into the real resolver, and checks what that promised."""

from .capture import PCAP_FILE
from .memory import limit_for
from .recording import Recording
from .resolvers import RESOLVERS
from .scenarios import WIDE, roomy
from .simulator import Simulator, profile_name
from .store import Store
from .table import ERROR_COLUMNS, Table

SOURCE = roomy("wide", "unbound", WIDE)
SHARE_OF_CEILING = 0.9  # the goal, as a share of the hit rate with unlimited room


def compare(store: Store, simulator: Simulator) -> list[Table]:
    rates = Table("advice", ["Resolver", "Lines", "Measured %", "Predicted %", *ERROR_COLUMNS])
    memory = Table("advice: the whole process",
                   ["Resolver", "Measured MiB", "Predicted MiB", *ERROR_COLUMNS])
    store.run_missing([SOURCE])
    if not store.result(SOURCE):
        rates.add_missing(SOURCE.name, RESOLVERS[SOURCE.resolver].installed())
        return [rates]
    capture, trials = store.folder(SOURCE) / PCAP_FILE, {}
    for name, resolver in RESOLVERS.items():
        if resolver.installed():
            profile = profile_name(name, resolver.version())
            ceiling = simulator.report("replay", capture, profile)["cache"]["hit_rate"]
            advice = simulator.report("size", capture, profile, "--target-hit-rate",
                                      f"{SHARE_OF_CEILING * ceiling:.0%}")["recommendation"]
            settings = tuple(advice["configuration"])
            trials[Recording(f"advised-{name}", name, WIDE, settings)] = profile, advice
    store.run_missing(trials)
    for recording, (profile, advice) in trials.items():
        if not (measured := store.result(recording)):
            rates.add_missing(recording.name, installed=True)
            continue
        promised = advice["configured"]
        lines = " ".join(line.strip() for line in advice["configuration"])
        real, predicted = 100 * measured["hits"] / measured["queries"], 100 * promised["hit_rate"]
        rates.add([profile, f"`{lines}`", f"{real:.2f}", f"{predicted:.2f}"], predicted - real,
                  None)
        real, predicted = measured["resident"] / 2**20, promised["peak_process_bytes"] / 2**20
        memory.add([profile, f"{real:.1f}", f"{predicted:.1f}"], 100 * (predicted / real - 1),
                   None if recording.resolver == "knot" else limit_for(recording.resolver))
    return [rates, memory]
