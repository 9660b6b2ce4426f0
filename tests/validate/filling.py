"""Fills a real resolver with a mix, and measures how its memory grows."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import capture
from .authority import Authority
from .mixes import Mix
from .resolvers import RESOLVERS
from .sandbox import CLIENTS_V4, RESOLVER_V4, Programs, output, resident_bytes
from .scenarios import ROOMY, dnsdist_cache

WARM_UP = 1000  # questions asked before measuring, so that buffers and code pages are in place
QUERIES_PER_SECOND = 2500
# At their default sizes these go on filling with names for 65,000 queries, as if they were cache.
SMALL_DNSDIST_BUFFERS = "setMaxUDPOutstanding(500)", "setRingBuffersSize(500)"


@dataclass(frozen=True)
class Filling:
    resolver: str
    mix: Mix
    questions: int

    @property
    def name(self) -> str:
        return f"memory-{self.mix.name}-{self.resolver}"

    def run(self, folder: Path) -> dict[str, Any]:
        zones, questions = self.mix.generate(WARM_UP + self.questions)
        with Programs(folder) as programs:
            Authority(programs, zones)
            resolver = RESOLVERS[self.resolver](programs, self._settings(), dnstap=False)
            resolver.counters()
            _ask(programs, questions[:WARM_UP])
            own_before, before = resolver.counters().own_bytes, resident_bytes(resolver.pid)
            with capture.tcpdump(folder, f"port 53 and host {CLIENTS_V4[0]}"):
                _ask(programs, questions[WARM_UP:])
            after, own_after = resident_bytes(resolver.pid), resolver.counters().own_bytes
        own = None if own_before is None or own_after is None else own_after - own_before
        return {"idle": before, "resident": after - before, "own": own}

    def _settings(self) -> tuple[str, ...]:
        """Room for everything, for longer than the run takes."""
        return {"pdns": ("packetcache-servfail-ttl=3600",),  # the limit for negative packets too
                "knot": ("cache.size = 400 * MB",),
                "dnsdist": (dnsdist_cache(2 * self.questions), *SMALL_DNSDIST_BUFFERS),
                }.get(self.resolver, ROOMY[self.resolver])


def _ask(programs: Programs, questions: list[str]) -> None:
    """Sets DO, so that the capture shows the signatures that the resolver stores."""
    path = programs.write("questions.txt", "\n".join(questions) + "\n")
    report = output("dnsperf", "-s", RESOLVER_V4, "-a", CLIENTS_V4[0], "-d", path, "-n", 1, "-D",
                    "-q", 10, "-Q", QUERIES_PER_SECOND)
    answered = sum(map(int, re.findall(r"(?:NOERROR|NXDOMAIN) (\d+)", report)))
    if answered < 0.999 * len(questions):
        raise RuntimeError(f"only {answered} of {len(questions)} questions were answered")
