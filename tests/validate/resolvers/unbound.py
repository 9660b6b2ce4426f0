import re

from ..sandbox import RESOLVER_V4, ZONE_SERVER, output
from .base import DNSTAP_SOCKET, Counters, Resolver


class Unbound(Resolver):
    profile = "unbound"
    version_command = "unbound", "-V"
    config_file = "unbound.conf"

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        tap = f"""\
dnstap:
  dnstap-enable: yes
  dnstap-socket-path: "{DNSTAP_SOCKET}"
  dnstap-log-client-query-messages: yes
  dnstap-log-client-response-messages: yes
"""
        return ["unbound", "-d", "-c", self.programs.write(self.config_file, f"""\
server:
  {" ".join(f"interface: {address}" for address in self.addresses)}
  outgoing-interface: {RESOLVER_V4}
  access-control: fd00::/16 allow
  username: ""
  chroot: ""
  directory: "{self.folder}"
  pidfile: ""
  use-syslog: no
  root-hints: "root.hints"
  do-not-query-localhost: no
  local-zone: "test." nodefault
  extended-statistics: yes
  module-config: "iterator"
{settings}
remote-control:
  control-enable: yes
  control-interface: "{self.folder}/control"
{tap if dnstap else ""}""")]

    def counters(self) -> Counters:
        [text] = self.printouts()
        stats = {name: int(value) for name, value in re.findall(r"^(\S+)=(\d+)$", text, re.M)}
        return Counters(stats["total.num.cachehits"] + stats["num.query.subnet_cache"],
                        stats["mem.cache.message"] + stats["mem.cache.rrset"],
                        stats["total.num.expired"])

    def printouts(self) -> list[str]:
        return [output("unbound-control", "-c", self.folder / self.config_file, "stats_noreset")]


class UnboundBehind(Unbound):
    """At the address that dnsdist and CoreDNS forward to."""

    addresses = (ZONE_SERVER,)
