"""Runs programs, measures them, and prints each figure beside its target."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[object]
MIB = 1 << 20

# What `generate` is given for each stream: about one key for every five responses, at 5M.
SIMPLE = ["--names", "2M", "--rate", "20k"]
STREAMS = {"simple": SIMPLE,
           "mixed": [*SIMPLE, "--cname", "30%", "--negative", "15%", "--dnssec", "20%"]}


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str

    def result(self) -> Any:
        return json.loads(self.output)


def words(command: Command) -> list[str]:
    return [str(word) for word in command]


def measure(command: Command, piped_from: Command = (), keep_output: bool = True) -> Run:
    """CPU time and peak resident memory are the command's alone, without what feeds it."""
    # A child of this process would start with its high-water mark; a child of time(1) does not.
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        feeder = subprocess.Popen(words(piped_from), stdout=subprocess.PIPE) if piped_from else None
        done = subprocess.run(words(["time", "-o", usage.name, "-f", "%U %S %M", *command]),
                              stdin=feeder.stdout if feeder else subprocess.DEVNULL,
                              stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if feeder and feeder.stdout:
            feeder.stdout.close()
            feeder.wait()
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words(command))} failed: {done.stderr.strip()}")
        user, system, peak_kib = usage.read().split()
    return Run(seconds, float(user) + float(system), 1024 * int(peak_kib), done.stdout or "")


@dataclass
class Bench:
    program: Path
    scratch: Path
    runs: int
    scale: float
    libcachesim: Path | None
    traffic: list[Path]
    missed: int = 0

    def scaled(self, count: float) -> int:
        return max(1, round(count * self.scale))

    def command(self, *arguments: object) -> Command:
        return [self.program, *arguments, "--format", "json"]

    def cached(self, name: str, write: Callable[[Path], object]) -> Path:
        """A scratch file that `write` makes once."""
        path = self.scratch / name
        if not path.exists():
            self.scratch.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f"unfinished-{name}")
            write(unfinished)
            unfinished.rename(path)
        return path

    def stream(self, kind: str = "simple", extension: str = "pcap") -> Path:
        """5M responses. A pcap holds their queries too."""
        responses = self.scaled(5e6)
        flags = [*STREAMS[kind], *(["--no-queries"] if extension == "dnstap" else [])]
        return self.cached(f"{kind}-{responses}.{extension}", lambda path: measure(
            self.command("generate", "-o", path, "--responses", responses, *flags)))

    def generator(self, responses: int, *flags: object) -> Command:
        """Writes responses to a pipe."""
        return [self.program, "generate", "-o", "-", "--no-queries", "--responses", responses,
                *flags]

    def in_turn(self, *commands: Command) -> list[list[float]]:
        """Each command's wall times. They take turns, after one round that warms the caches."""
        rounds = [[measure(command, keep_output=False).seconds for command in commands]
                  for _ in range(self.runs + 1)]
        return [list(times) for times in zip(*rounds[1:])]

    def ratio(self, what: str, ours: Command, theirs: Command,
              at_most: float | None = None) -> None:
        self.ratios({what: ours}, theirs, at_most)

    def ratios(self, ours: dict[str, Command], theirs: Command,
               at_most: float | None = None) -> None:
        *all_our_times, their_times = self.in_turn(*ours.values(), theirs)
        for what, our_times in zip(ours, all_our_times):
            ratios = [a / b for a, b in zip(our_times, their_times)]
            self.figure(what, statistics.median(ratios), "×", at_most=at_most,
                        note=f"{min(ratios):.2f} to {max(ratios):.2f}; "
                             f"{statistics.median(our_times):.2f} s / "
                             f"{statistics.median(their_times):.2f} s")

    def figure(self, what: str, value: float, unit: str, at_most: float | None = None,
               at_least: float | None = None, note: str = "") -> None:
        target = ""
        if at_most is not None:
            target = f"{'ok' if value <= at_most else 'MISSED'} ≤ {at_most:g}"
        elif at_least is not None:
            target = f"{'ok' if value >= at_least else 'MISSED'} ≥ {at_least:g}"
        self.missed += target.startswith("MISSED")
        print(f"  {what:<50}{value:>9.2f} {unit:<5}{target:<15}{note}".rstrip(), flush=True)
