"""Modelled memory against the growth of the real resolvers', in per cent."""

from .capture import PCAP_FILE
from .filling import Filling
from .mixes import HELD_OUT
from .resolvers import RESOLVERS
from .simulator import Simulator, profile_name
from .store import Store
from .table import ERROR_COLUMNS, Table

FILLINGS = [Filling(resolver, mix, 50_000) for mix in HELD_OUT for resolver in RESOLVERS]
FIGURES = {"resident": "modelled_cache_bytes", "own": "modelled_own_bytes"}


def limit_for(resolver: str) -> float:
    """In per cent. CoreDNS's figure swings by a tenth with when Go's collector last ran."""
    return 20 if resolver == "coredns" else 10


def compare(store: Store, simulator: Simulator) -> Table:
    store.run_missing(FILLINGS, jobs=1)
    table = Table("memory", ["Mix", "Resolver", "Bytes per question", "Measured", "Predicted",
                             *ERROR_COLUMNS])
    for filling in FILLINGS:
        measured = store.result(filling)
        if not measured:
            table.add_missing(filling.name, RESOLVERS[filling.resolver].installed())
            continue
        profile = profile_name(filling.resolver, measured["version"])
        memory = simulator.report("replay", store.folder(filling) / PCAP_FILE, profile)["memory"]
        for figure, key in FIGURES.items():
            if measured[figure] is not None:
                real, predicted = (total / filling.questions
                                   for total in (measured[figure], memory[key]))
                table.add([filling.mix.name, profile, figure, f"{real:.0f}", f"{predicted:.0f}"],
                          100 * (predicted / real - 1), limit_for(filling.resolver))
    return table
