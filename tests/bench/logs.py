"""The rate at which text logs are replayed."""

import random
import statistics
from collections.abc import Iterator
from pathlib import Path

from .harness import Bench, measure
from .log_lines import FORMATS, HEADERS, Lookup, Record
from .speed import replay_of

LOOKUPS_PER_SECOND = 20_000


def answers_to(name: str, qtype: str, rank: int) -> list[Record]:
    """A tenth of the names do not exist, a fifth are aliases, and a third have two addresses."""
    if rank % 10 == 9:
        return []
    aliases = [Record(name, "CNAME", f"edge{rank}.cdn.example")] if rank % 5 == 2 else []
    owner = aliases[0].data if aliases else name
    prefix = f"2001:db8:{rank % 65536:x}::" if qtype == "AAAA" else f"198.19.{rank % 256}."
    hosts = [rank % 199 + 1, 200] if rank % 3 == 0 else [rank % 199 + 1]
    return aliases + [Record(owner, qtype, f"{prefix}{host}") for host in hosts]


def lookups(count: int) -> Iterator[Lookup]:
    """Names are drawn from two million, by a continuous Zipf law of skew 0.9."""
    chance = random.Random(1)
    for index in range(count):
        rank = int((1 + chance.random() * (2e6 ** 0.1 - 1)) ** 10)
        second, micros = divmod(index * 1_000_000 // LOOKUPS_PER_SECOND, 1_000_000)
        name = f"host{rank}.zone{rank % 997}.example"
        qtype = "AAAA" if rank % 4 == 0 else "A"
        answers = answers_to(name, qtype, rank)
        host = chance.getrandbits(16)
        yield Lookup(1773482400 + second, f"10:{second // 60:02}:{second % 60:02}", micros,
                     f"198.18.{host >> 8}.{host & 255}", 1024 + chance.getrandbits(15), name, qtype,
                     "NOERROR" if answers else "NXDOMAIN", answers)


def write_log(path: Path, name: str, count: int) -> None:
    with path.open("w") as log:
        log.write(HEADERS.get(name, ""))
        log.writelines(map(FORMATS[name], lookups(count)))


def logs(bench: Bench) -> None:
    """replay of text logs of 2M lookups"""
    count = bench.scaled(2e6)
    for name in FORMATS:
        log = bench.cached(f"{name}-{count}.log", lambda path: write_log(path, name, count))
        replayed = measure(replay_of(bench, log)).result()["cache"]["lookups"]
        if replayed != count:
            raise RuntimeError(f"only {replayed} lookups were found in {log}")
        with log.open("rb") as text:
            lines = sum(1 for _ in text)
            text.seek(0)
            target = 0.6 if text.read(1) == b"{" else 1.5
        [times] = bench.in_turn(replay_of(bench, log))
        bench.figure(f"{name}: lines", lines / statistics.median(times) / 1e6, "M/s",
                     at_least=target, note=f"{log.stat().st_size / lines:.0f} bytes a line")
