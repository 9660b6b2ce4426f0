import json

from ..sandbox import RESOLVER_V4, RESOLVER_V6, ZONE_SERVER
from .base import DNSTAP_SOCKET, Counters, Resolver, http_get


class Dnsdist(Resolver):
    """It has no cache unless the settings make one."""

    profile = "dnsdist"
    version_command = "dnsdist", "--version"

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        tap = f"""\
tap = newFrameStreamUnixLogger("{DNSTAP_SOCKET}")
addAction(AllRule(), DnstapLogAction("dnsdist", tap))
addResponseAction(AllRule(), DnstapLogResponseAction("dnsdist", tap))
addCacheHitResponseAction(AllRule(), DnstapLogResponseAction("dnsdist", tap))
"""
        path = self.programs.write("dnsdist.conf", f"""\
setSecurityPollSuffix("")
setLocal("{RESOLVER_V4}:53")
addLocal("[{RESOLVER_V6}]:53")
newServer({{address = "{ZONE_SERVER}:53", source = "{RESOLVER_V4}"}}):setUp()
webserver("127.0.0.1:8083")
setWebserverConfig({{apiKey = "validate"}})
{settings}
{tap if dnstap else ""}""")
        return ["dnsdist", "--supervised", "--disable-syslog", "-C", path]

    def counters(self) -> Counters:
        stats = json.loads(http_get(8083, "/api/v1/servers/localhost", {"X-API-Key": "validate"}))
        return Counters(int(stats["pools"][0]["cacheHits"]))
