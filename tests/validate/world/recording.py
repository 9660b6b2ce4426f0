"""One real resolver in a world: a capture of both its sides, and what that shows."""

import gc
import math
import os
import pickle
import socket
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import capture
from ..resolvers import RESOLVERS
from ..resolvers.unbound import UnboundBehind
from ..sandbox import RESOLVER_V6, Programs, output, wait_until
from . import clients
from .zones import Internet, World

CLIENTS_FILE = "clients.pcap"
SET_UP_SECONDS = 12
MOST_LAG_SECONDS = 0.001  # on average; a busier machine stretches the latencies
INSTANT_SECONDS = 0.002  # no server answers in under 5 ms
SERVFAIL = 2
# With no IPv6 source, Unbound would not ask for its servers' AAAA records as it does by default.
DEFAULTS = {"unbound": (f"outgoing-interface: {RESOLVER_V6}",)}


@dataclass(frozen=True)
class WorldRecording:
    """dnsdist and CoreDNS have an Unbound behind them."""

    world: World
    label: str
    resolver: str
    settings: tuple[str, ...] = ()
    outage: tuple[int, int] = (0, 0)  # from and until, in seconds

    @property
    def name(self) -> str:
        return f"world-{self.world.name}-{self.label}"

    @property
    def has_tiers(self) -> bool:
        return self.resolver in ("dnsdist", "coredns")

    def run(self, folder: Path) -> dict[str, Any]:
        internet = self.world.build()
        queries = clients.schedule(self.world, internet)
        gc.disable()
        os.setpriority(os.PRIO_PROCESS, 0, -10)
        start = math.ceil(time.time()) + SET_UP_SECONDS  # the same phase against every clock
        with Programs(folder) as programs:
            self._start_authority(programs, internet, start)
            back = UnboundBehind(programs, DEFAULTS["unbound"], False) if self.has_tiers else None
            front = RESOLVERS[self.resolver](
                programs, DEFAULTS.get(self.resolver, ()) + self.settings, dnstap=False)
            with capture.tcpdump(folder, "udp port 53"):
                lag = clients.send(queries, start)
                counters = front.counters()
                back_hits = back.counters().hits if back else 0
        if lag > MOST_LAG_SECONDS:
            raise RuntimeError(f"the clients ran {1000 * lag:.1f} ms late; the machine is too busy")
        output("tcpdump", "-n", "-Z", "root", "-r", capture.PCAP_FILE, "-w", CLIENTS_FILE,
               f"net {clients.CLIENT_NETWORK}0/24", cwd=folder)
        waits, upstream = _read_capture(folder / capture.PCAP_FILE, start)
        hits = counters.hits or sum(wait < INSTANT_SECONDS for wait in waits)
        return {"queries": len(queries), "first_query": queries[0].at, "front_hits": hits,
                "hits": hits + (back_hits or 0), "stale": counters.stale,
                "failed": len(queries) - len(waits), "upstream": upstream,
                "mean": statistics.fmean(waits), "p90": statistics.quantiles(waits, n=10)[-1],
                "own_bytes": counters.own_bytes}

    def _start_authority(self, programs: Programs, internet: Internet, start: float) -> None:
        programs.write("root.hints", internet.root_hints())
        arguments = programs.folder / "world.pickle"
        arguments.write_bytes(pickle.dumps((internet, *(start + end for end in self.outage))))
        programs.start("authority", "env", f"PYTHONPATH={Path(__file__).resolve().parents[2]}",
                       sys.executable, "-m", "validate.world.authority", arguments)
        wait_until(lambda: "listening" in programs.log("authority"), "the authoritative servers")


def _read_capture(path: Path, start: float) -> tuple[list[float], int]:
    """The waits of the lookups that did not fail, and the queries to authoritative servers."""
    asked, waits, upstream = {}, [], 0
    for seconds, ip in capture.packets(path):
        if ip[0] >> 4 != 4 or seconds < start:
            continue
        source, target, message = socket.inet_ntoa(ip[12:16]), socket.inet_ntoa(ip[16:20]), ip[28:]
        if source.startswith(clients.CLIENT_NETWORK):
            asked[source, message[:2]] = seconds
        elif (target, message[:2]) in asked:
            wait = seconds - asked.pop((target, message[:2]))
            if wait <= clients.PATIENCE_SECONDS and message[3] & 15 != SERVFAIL:
                waits.append(wait)
        else:
            upstream += not target.startswith("127.0.")
    return waits, upstream
