"""Open-loop clients: a seeded Poisson schedule with bursts, and its sender."""

import contextlib
import random
import socket
import statistics
import time

from ..client import Query
from ..sandbox import RESOLVER_V4
from .zones import Internet, World

CLIENTS, CLIENT_NETWORK = 200, "127.0.1."
BUNDLES = {("A",): 44, ("A", "AAAA"): 32, ("A", "AAAA", "HTTPS"): 20, ("AAAA",): 2,
           ("A", "HTTPS"): 2}
PATIENCE_SECONDS = 5


def schedule(world: World, internet: Internet) -> list[Query]:
    """A visit asks one name for one to three types. Some are echoed within 50 ms."""
    numbers, popularity = random.Random(world.seed + 1), internet.popularity
    queries, now = [], 0.0
    for name in numbers.choices(list(popularity), list(popularity.values()), k=world.visits):
        now += numbers.expovariate(world.visits / world.seconds)
        types: tuple[str, ...] = numbers.choices(list(BUNDLES), list(BUNDLES.values()))[0]
        if name in internet.zones and numbers.random() < 0.15:
            types = (numbers.choice(["MX", "TXT"]),)
        first = numbers.randrange(CLIENTS)
        echoes = numbers.choice([1, 1, 2]) if numbers.random() < 0.075 else 0
        for at, client in [(now, first), *((now + numbers.uniform(0.001, 0.05),
                                            numbers.choice([first, numbers.randrange(CLIENTS)]))
                                           for _ in range(echoes))]:
            for qtype in types:
                at += numbers.uniform(0.00005, 0.0005)
                queries.append(Query(at, f"{CLIENT_NETWORK}{client + 1}", name, qtype,
                                     edns=client % 10 > 0, dnssec_ok=client % 20 == 1))
    return sorted(queries, key=lambda query: query.at)


def send(queries: list[Query], start: float) -> float:
    """Sends each at its time, whatever became of the others. Returns the mean lag in seconds."""
    wires, lags = [query.wire(number & 0xFFFF) for number, query in enumerate(queries)], []
    with contextlib.ExitStack() as stack:
        sockets = {client: stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
                   for client in {query.client for query in queries}}
        for client, sender in sockets.items():
            sender.bind((client, 0))
        for query, wire in zip(queries, wires):
            time.sleep(max(0, start + query.at - time.time()))
            sockets[query.client].sendto(wire, (RESOLVER_V4, 53))
            lags.append(time.time() - start - query.at)
        time.sleep(PATIENCE_SECONDS)
    return statistics.fmean(lags)
