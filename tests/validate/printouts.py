"""A few seconds of a real resolver: its configuration, its traffic and its counters."""

from pathlib import Path

from . import capture, client
from .authority import Authority
from .resolvers import RESOLVERS
from .sandbox import Programs, isolate
from .scenarios import ROOMY
from .workload import Workload

WORKLOAD = Workload(seed=3, queries=600, seconds=2, names=300, zipf=0.9,
                    ttl_weights=(0, 0, 0, 0, 0, 1, 1, 1))


def record(name: str, folder: Path) -> list[str]:
    """Leaves the calling process in a network namespace of its own."""
    isolate()
    zones, schedule = WORKLOAD.generate()
    with Programs(folder) as programs:
        Authority(programs, zones)
        kind = RESOLVERS[name]
        resolver = kind(programs, ROOMY[name] + kind.for_printouts, dnstap=False)
        resolver.printouts()  # BIND adds to its file, which then has two dumps
        with capture.tcpdump(folder):
            client.send(schedule)
        printed = resolver.printouts()
    return printed
