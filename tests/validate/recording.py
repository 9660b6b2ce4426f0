"""One real resolver under one workload: its capture, and how many hits it counted."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import capture, client
from .authority import Authority
from .resolvers import RESOLVERS
from .sandbox import Programs, resident_bytes
from .workload import Workload

MAX_LAG_SECONDS = 2  # later than this, the resolver did not see the workload that others saw


@dataclass(frozen=True)
class Recording:
    name: str
    resolver: str
    workload: Workload
    settings: tuple[str, ...] = ()

    def run(self, folder: Path) -> dict[str, Any]:
        workload = self.workload
        zones, schedule = workload.generate()
        with Programs(folder) as programs:
            authority = Authority(programs, zones)
            resolver = RESOLVERS[self.resolver](programs, self.settings, dnstap=True)
            with capture.tcpdump(folder):
                if workload.lowered_ttl:
                    threading.Timer(workload.seconds / 3, authority.lower_ttls,
                                    [workload.lowered_ttl]).start()
                sent = client.send(schedule)
                resident, hits = resident_bytes(resolver.pid), resolver.counters().hits
        if sent.max_lag > MAX_LAG_SECONDS:
            raise RuntimeError(f"the clients fell {sent.max_lag:.1f} s behind; use fewer --jobs")
        if hits is None:
            hits = capture.answered_without_upstream(folder / capture.PCAP_FILE)
        return {"queries": sent.queries, "hits": hits, "resident": resident,
                "max_lag": round(sent.max_lag, 3)}
