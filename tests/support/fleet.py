"""Small sites whose right figures are worked out here, by a model of a few lines."""

import random
from collections import OrderedDict
from typing import Any

from support.program import ProgramTest

TTL = 20
HEADER = "site,instances,capacity,input\n"
Lookups = list[tuple[int, str]]


def lookups(seed: int, seconds: int, per_second: int, names: int = 3000) -> Lookups:
    draw = random.Random(seed)
    return [(second, f"n{int(names ** draw.random())}.example")
            for second in range(seconds) for _ in range(per_second)]


def lru_hits(traffic: Lookups, capacity: int) -> int:
    expiries: OrderedDict[str, int] = OrderedDict()
    hits = 0
    for second, name in traffic:
        if second < expiries.get(name, 0):
            hits += 1
        else:
            expiries[name] = second + TTL
        expiries.move_to_end(name)
        if len(expiries) > capacity:
            expiries.popitem(last=False)
    return hits


class FleetTest(ProgramTest):
    """Starts with a.log and b.log, and a sites.csv of 10 * 100 and 3 * 50 entries over them."""

    A = lookups(seed=1, seconds=100, per_second=40)
    B = lookups(seed=2, seconds=200, per_second=10)

    def setUp(self) -> None:
        super().setUp()
        self.write_log("a.log", self.A)
        self.write_log("b.log", self.B)
        self.write_sites("ams,10,100,a.log\nfra,3,50,b.log\n")

    def write(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def write_log(self, name: str, traffic: Lookups) -> None:
        self.write(name, "timestamp,qname,qtype,ttl\n" + "".join(
            f"{1_700_000_000 + second},{qname},A,{TTL}\n" for second, qname in traffic))

    def write_sites(self, rows: str, header: str = HEADER) -> None:
        self.write("sites.csv", header + rows)

    def fleet(self, *arguments: object, **options: Any) -> Any:
        return self.report("fleet", "sites.csv", *arguments, **options)

    def statuses(self, *arguments: object, **options: Any) -> list[str]:
        report = self.fleet("--results", "results", *arguments, **options)
        return [site["status"] for site in report["sites"]]
