import json

from ..sandbox import RESOLVER_V4, RESOLVER_V6, ZONE_SERVER
from .base import DNSTAP_SOCKET, Counters, Resolver, http_get

API_KEY = {"X-API-Key": "validate"}


class Dnsdist(Resolver):
    """It has no cache unless the settings make one."""

    profile = "dnsdist"
    version_command = "dnsdist", "--version"
    config_file = "dnsdist.conf"

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        tap = f"""\
tap = newFrameStreamUnixLogger("{DNSTAP_SOCKET}")
addAction(AllRule(), DnstapLogAction("dnsdist", tap))
addResponseAction(AllRule(), DnstapLogResponseAction("dnsdist", tap))
addCacheHitResponseAction(AllRule(), DnstapLogResponseAction("dnsdist", tap))
"""
        path = self.programs.write(self.config_file, f"""\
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
        stats = json.loads(http_get(8083, "/api/v1/servers/localhost", API_KEY))
        return Counters(int(stats["pools"][0]["cacheHits"]))

    def printouts(self) -> list[str]:
        return [http_get(8083, "/metrics", API_KEY)]
