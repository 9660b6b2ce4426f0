"""What the recorder needs of a resolver."""

import re
import shutil
import time
import urllib.request
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from ..sandbox import RESOLVER_V4, RESOLVER_V6, Programs, output, wait_for_listener, wait_until

DNSTAP_FILE, DNSTAP_SOCKET = "capture.dnstap", "dnstap.sock"


@dataclass(frozen=True)
class Counters:
    hits: int | None  # None if no counter of the resolver's means "answered from the cache"
    own_bytes: int | None = None  # the cache's size by the resolver's own accounting
    stale: int | None = None  # answers from expired entries


class Resolver(ABC):
    """One worker thread, no DNSSEC validation, and otherwise the program's own defaults."""

    profile: ClassVar[str]  # its name for --resolver
    version_command: ClassVar[tuple[str, str]]
    config_file: ClassVar[str]
    for_printouts: ClassVar[tuple[str, ...]] = ()  # the settings that `printouts` needs
    dnstap_through_socket: ClassVar[bool] = True
    addresses: ClassVar[tuple[str, ...]] = RESOLVER_V4, RESOLVER_V6

    def __init__(self, programs: Programs, settings: tuple[str, ...], dnstap: bool) -> None:
        """`settings` are lines of the resolver's configuration, as an operator would add them."""
        self.programs, self.folder = programs, programs.folder
        if dnstap and self.dnstap_through_socket:
            programs.start("fstrm", "fstrm_capture", "-t", "protobuf:dnstap.Dnstap",
                           "-u", DNSTAP_SOCKET, "-w", DNSTAP_FILE)
            wait_until((self.folder / DNSTAP_SOCKET).exists, "fstrm_capture")
        self.pid = programs.start(self.profile, *self.configure("\n".join(settings), dnstap)).pid
        wait_for_listener(self.addresses[0])
        time.sleep(2)  # for the control channel, the dnstap connection and root priming

    @classmethod
    def installed(cls) -> bool:
        return shutil.which(cls.version_command[0]) is not None

    @classmethod
    def version(cls) -> str:
        return str(re.findall(r"\d+\.\d+\.\d+", output(*cls.version_command))[0])

    @abstractmethod
    def configure(self, settings: str, dnstap: bool) -> list[object]:
        """Writes the configuration and returns the command that runs the resolver."""

    @abstractmethod
    def counters(self) -> Counters:
        """Totals since the start."""

    @abstractmethod
    def printouts(self) -> list[str]:
        """Its counters, in each form that an operator would give to --stats."""


def http_get(port: int, path: str, headers: dict[str, str] | None = None) -> str:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", headers=headers or {})
    with opener.open(request, timeout=30) as response:
        return str(response.read().decode())
