import re

from ..sandbox import RESOLVER_V4, RESOLVER_V6, ZONE_SERVER
from .base import DNSTAP_SOCKET, Counters, Resolver, http_get


class CoreDns(Resolver):
    """It has no cache unless the settings make one."""

    profile = "coredns"
    version_command = "coredns", "-version"
    config_file = "Corefile"

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        tap = f"dnstap unix://{self.folder}/{DNSTAP_SOCKET} full"
        return ["coredns", "-conf", self.programs.write(self.config_file, f"""\
. {{
bind {RESOLVER_V4} {RESOLVER_V6}
forward . {ZONE_SERVER}
prometheus 127.0.0.1:9153
{settings}
{tap if dnstap else ""}
}}
""")]

    def counters(self) -> Counters:
        hits = re.findall(r"^coredns_cache_hits_total\S* (\S+)$", http_get(9153, "/metrics"), re.M)
        return Counters(round(sum(map(float, hits))))

    def printouts(self) -> list[str]:
        return [http_get(9153, "/metrics")]
