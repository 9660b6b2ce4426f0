from ..sandbox import RESOLVER_V4, RESOLVER_V6, output
from .base import Counters, Resolver, http_get


class PowerDnsRecursor(Resolver):
    profile = "pdns"
    version_command = "pdns_recursor", "--version"
    config_file = "recursor.conf"
    for_printouts = ("webserver=yes",)
    dnstap_through_socket = False  # its dnstap has upstream traffic only, so none is recorded

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        self.programs.write(self.config_file, f"""\
local-address={RESOLVER_V4},[{RESOLVER_V6}]
query-local-address={RESOLVER_V4}
socket-dir={self.folder}
hint-file={self.folder}/root.hints
dont-query=
security-poll-suffix=
threads=1
pdns-distributes-queries=no
disable-syslog=yes
dnssec=process-no-validate
{settings}
""")
        return ["pdns_recursor", f"--config-dir={self.folder}"]

    def counters(self) -> Counters:
        def total(*names: str) -> int:
            values = output("rec_control", f"--config-dir={self.folder}", "get", *names)
            return sum(map(int, values.split()))

        return Counters(total("packetcache-hits", "cache-hits"),
                        total("packetcache-bytes", "cache-bytes"))

    def printouts(self) -> list[str]:
        return [output("rec_control", f"--config-dir={self.folder}", "get-all"),
                http_get(8082, "/metrics")]
