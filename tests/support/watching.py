"""A watch in the background, and senders for it."""

import json
import re
import signal
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from typing import Any

from .program import TIMEOUT_SECONDS, ProgramTest

SOCKET = "tap.sock"
ACCEPT, START, STOP, READY, FINISH = range(1, 6)


def framed(payload: bytes) -> bytes:
    return struct.pack("!I", len(payload)) + payload


def control(kind: int, content: bytes = b"protobuf:dnstap.Dnstap") -> bytes:
    field = b"" if kind in (STOP, FINISH) else struct.pack("!I", 1) + framed(content)
    return bytes(4) + framed(struct.pack("!I", kind) + field)


def samples(text: str, name: str) -> dict[str, float]:
    """Of one metric in Prometheus text, by their labels as written."""
    return {labels: float(value) for labels, value in
            re.findall(rf"^dnscachesim_{name}(?:{{(.*)}})? (\S+)$", text, re.M)}


class WatchTest(ProgramTest):
    def watch(self, command: str, *arguments: object, **options: Any) -> "subprocess.Popen[str]":
        """Returns once the first report is there, in `now.json` and `now.prom`."""
        (self.folder / "now.json").unlink(missing_ok=True)
        self.program = self.start(
            command, "--listen", SOCKET, "--report-every", "100ms", "--export", "now.prom",
            "--export", "now.json", "--format", "json", *arguments, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, encoding="utf-8", **options)
        self.wait_until((self.folder / "now.json").exists)
        return self.program

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            self.assertIsNone(self.program.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def latest(self) -> Any:
        return json.loads((self.folder / "now.json").read_text())

    def wait_for_input(self, key: str, count: int) -> None:
        self.wait_until(lambda: self.latest()["input"][key] == count)

    def last_report(self, code: int = 0) -> Any:
        printed, self.errors = self.program.communicate(timeout=TIMEOUT_SECONDS)
        self.assertEqual(self.program.returncode, code, self.errors)
        return json.loads(printed)

    def stop(self, code: int = 0) -> Any:
        self.program.send_signal(signal.SIGTERM)
        return self.last_report(code)

    def connect(self, handshake: bool = True) -> socket.socket:
        sender = socket.socket(socket.AF_UNIX)
        self.addCleanup(sender.close)
        sender.connect(str(self.folder / SOCKET))
        sender.settimeout(TIMEOUT_SECONDS)
        if handshake:
            sender.sendall(control(READY))
            self.assertEqual(sender.recv(100), control(ACCEPT))
        return sender
