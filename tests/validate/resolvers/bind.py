import json

from ..sandbox import RESOLVER_V4, RESOLVER_V6, output
from .base import DNSTAP_FILE, Counters, Resolver, http_get


class Bind(Resolver):
    profile = "bind"
    version_command = "named", "-v"
    config_file = "named.conf"
    dnstap_through_socket = False

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        output("rndc-confgen", "-a", "-c", self.folder / "rndc.key")
        tap = f"""\
dnstap {{ client; }};
dnstap-output file "{DNSTAP_FILE}";
"""
        return ["named", "-g", "-n", 1, "-c", self.programs.write(self.config_file, f"""\
options {{
directory "{self.folder}";
pid-file none;
session-keyfile none;
listen-on {{ {RESOLVER_V4}; }};
listen-on-v6 {{ {RESOLVER_V6}; }};
query-source address {RESOLVER_V4};
allow-recursion {{ any; }};
empty-zones-enable no;
dnssec-validation no;
{settings}
{tap if dnstap else ""}
}};
include "rndc.key";
controls {{ inet 127.0.0.1 allow {{ localhost; }} keys {{ rndc-key; }}; }};
statistics-channels {{ inet 127.0.0.1 port 8053; }};
zone "." {{ type hint; file "root.hints"; }};
""")]

    def counters(self) -> Counters:
        stats = json.loads(http_get(8053, "/json/v1/server"))
        server = stats.get("nsstats", {})
        cache = stats["views"]["_default"]["resolver"]["cachestats"]
        requests = server.get("Requestv4", 0) + server.get("Requestv6", 0)
        return Counters(requests - server.get("QryRecursion", 0),
                        cache["TreeMemInUse"] + cache["HeapMemInUse"])

    def printouts(self) -> list[str]:
        output("rndc", "-k", self.folder / "rndc.key", "stats")
        return [(self.folder / "named.stats").read_text()]
