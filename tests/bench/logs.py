"""The rate at which text logs are replayed."""

import random
import statistics
from collections.abc import Iterator
from pathlib import Path

from .harness import Bench, measure
from .speed import replay_of

LOOKUPS_PER_SECOND = 20_000
ZEEK_HEADER = ("#separator \\x09\n#path\tdns\n" + "\t".join(
    "#fields ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto trans_id rtt query qclass qtype "
    "qtype_name rcode rcode_name answers TTLs".split()) + "\n")

# The lines of one lookup.
TEMPLATES = {
    "BIND": "14-Mar-2026 {clock}.{ms:03} queries: info: client @0x7f52fc8c2098 {client}#{port} "
            "({name}): query: {name} IN A +E(0)K (192.0.2.53)\n",
    "Unbound": "[{epoch}] unbound[9621:0] info: {client} {name}. A IN NOERROR 0.000643 0 61\n",
    "dnsmasq": "Mar 14 {clock} dnsmasq[9539]: query[A] {name} from {client}\n"
               "Mar 14 {clock} dnsmasq[9539]: cached {name} is 192.0.2.1\n",
    "CoreDNS": '2026-03-14T{clock}.{ms:03}Z [INFO] {client}:{port} - {port} "A IN {name}. udp 29 '
               'false 512" NOERROR qr,rd,ra 83 0.00063536s\n',
    "Zeek": "{epoch}.{ms:03}\tCHhAvVGS1DHFjwG00\t{client}\t{port}\t192.0.2.53\t53\tudp\t{port}\t"
            "0.000392\t{name}\t1\t1\tA\t0\tNOERROR\t192.0.2.1\t600.000000\n",
    "Zeek-JSON": '{{"ts":{epoch}.{ms:03},"uid":"CHhAvVGS1DHFjwG00","id.orig_h":"{client}",'
                 '"id.orig_p":{port},"id.resp_h":"192.0.2.53","id.resp_p":53,"proto":"udp",'
                 '"trans_id":{port},"rtt":0.000392,"query":"{name}","qclass":1,"qtype":1,'
                 '"qtype_name":"A","rcode":0,"rcode_name":"NOERROR","answers":["192.0.2.1"],'
                 '"TTLs":[600.0]}}\n',
}


def lookups(count: int) -> Iterator[dict[str, object]]:
    """Names are drawn from two million, by a continuous Zipf law of skew 0.9."""
    chance = random.Random(1)
    for index in range(count):
        rank = int((1 + chance.random() * (2e6 ** 0.1 - 1)) ** 10)
        second, ms = divmod(index * 1000 // LOOKUPS_PER_SECOND, 1000)
        yield {"name": f"host{rank}.zone{rank % 997}.example", "epoch": 1773482400 + second,
               "clock": f"10:{second // 60:02}:{second % 60:02}", "ms": ms,
               "port": 1024 + index % 60_000, "client": f"198.18.{index % 37}.{index % 251}"}


def write_log(path: Path, name: str, count: int) -> None:
    with path.open("w") as log:
        log.write(ZEEK_HEADER if name == "Zeek" else "")
        log.writelines(map(TEMPLATES[name].format_map, lookups(count)))


def logs(bench: Bench) -> None:
    """replay of text logs of 2M lookups"""
    count = bench.scaled(2e6)
    for name, template in TEMPLATES.items():
        log = bench.cached(f"{name}-{count}.log", lambda path: write_log(path, name, count))
        replayed = measure(replay_of(bench, log)).result()["cache"]["lookups"]
        if replayed != count:
            raise RuntimeError(f"only {replayed} lookups were found in {log}")
        [times] = bench.in_turn(replay_of(bench, log))
        lines = count * template.count("\n")
        bench.figure(f"{name}: lines", lines / statistics.median(times) / 1e6, "M/s", at_least=2)
