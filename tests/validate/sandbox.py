"""A loopback-only network namespace, and the programs that run in it."""

import contextlib
import ctypes
import os
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

RESOLVER_V4, RESOLVER_V6 = "127.0.0.10", "fd00::10"
ROOT_SERVER, ZONE_SERVER, SUBNET_SERVER = "127.0.0.53", "127.0.0.54", "127.0.0.55"
CLIENTS_V4 = ("127.0.1.1", "127.0.1.2", "127.0.1.3", "127.0.1.4")
CLIENT_V6 = "fd00::1:1"

CLONE_NEWNET = 0x40000000


def isolate() -> None:
    """Moves this thread, and all that it starts later, to a new namespace with no way out."""
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET) != 0:
        raise OSError(ctypes.get_errno(), "cannot make a network namespace; run as root")
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("the new network namespace has an interface other than loopback")
    output("ip", "link", "set", "lo", "up")
    # BIND listens only on addresses that an interface has.
    output("ip", "address", "add", RESOLVER_V4, "dev", "lo")
    for address in RESOLVER_V6, CLIENT_V6:
        output("ip", "address", "add", address, "dev", "lo", "nodad")


def output(*argv: object, cwd: Path | None = None) -> str:
    """Runs a program to its end and returns what it printed on either stream."""
    done = subprocess.run([str(word) for word in argv], cwd=cwd, text=True, timeout=600,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        raise RuntimeError(f"{argv[0]} failed: {done.stdout.strip()}")
    return done.stdout


def wait_until(ready: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 60
    while not ready():
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(0.1)


def wait_for_listener(address: str) -> None:
    def listens() -> bool:
        with contextlib.suppress(OSError), socket.create_connection((address, 53), 1):
            return True
        return False

    wait_until(listens, f"a server on {address}")


class Programs(contextlib.ExitStack):
    """Starts programs in one folder, and stops them in reverse order."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def start(self, label: str, *argv: object) -> subprocess.Popen[bytes]:
        with open(self.folder / f"{label}.log", "w") as log:
            process = subprocess.Popen([str(word) for word in argv], cwd=self.folder,
                                       stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.callback(_stop, process)
        return process

    def log(self, label: str) -> str:
        return (self.folder / f"{label}.log").read_text()


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def resident_bytes(pid: int) -> int:
    pages = Path(f"/proc/{pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")
