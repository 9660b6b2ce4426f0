import re
import socket
import tempfile

from ..sandbox import RESOLVER_V4, RESOLVER_V6, Programs
from .base import DNSTAP_SOCKET, Counters, Resolver, http_get


class KnotResolver(Resolver):
    profile = "knot"
    version_command = "kresd", "--version"
    config_file = "kresd.conf"
    for_printouts = ("modules.load('stats')", "modules.load('http')",
                     "net.listen('127.0.0.1', 8453, {kind = 'webmgmt'})")

    def __init__(self, programs: Programs, settings: tuple[str, ...], dnstap: bool) -> None:
        # In memory, as its manual advises.
        self._cache = programs.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm"))
        super().__init__(programs, settings, dnstap)
        # With its usual 100 deletions at a time, it runs out of space in a tiny cache, and exits.
        programs.start("collector", "kres-cache-gc", "-c", self._cache, "-d", 1000, "-l", 10)

    def configure(self, settings: str, dnstap: bool) -> list[object]:
        tap = f"""\
modules = {{ dnstap = {{
  socket_path = '{self.folder / DNSTAP_SOCKET}',
  client = {{ log_queries = true, log_responses = true }},
}} }}
"""
        return ["kresd", "-n", "-c", self.programs.write(self.config_file, f"""\
for _, name in ipairs({{'priming', 'detect_time_skew', 'detect_time_jump', 'ta_signal_query'}}) do
  modules.unload(name)
end
trust_anchors.remove('.')
pcall(modules.unload, 'ta_update')
net.listen({{'{RESOLVER_V4}', '{RESOLVER_V6}'}}, 53)
net.outgoing_v4('{RESOLVER_V4}')
modules.load('hints > iterate')
hints.root_file('{self.folder}/root.hints')
policy.add(policy.all(policy.PASS)) -- or .test is answered locally
option('ALLOW_LOCAL', true)
{settings}
{tap if dnstap else ""}"""), self._cache]

    def counters(self) -> Counters:
        with socket.socket(socket.AF_UNIX) as control:
            control.settimeout(30)
            control.connect(f"{self._cache}/control/{self.pid}")
            control.sendall(b"math.floor(cache.current_size * cache.stats().usage_percent / 100)\n")
            used = re.findall(r"\d+", control.makefile().readline())[0]
        # answer.cached looks only at a request's last step, so it counts a fetched CNAME with a
        # cached target as a hit.
        return Counters(None, int(used))

    def printouts(self) -> list[str]:
        return [http_get(8453, "/metrics")]
