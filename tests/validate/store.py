"""Runs experiments, each in its own process and namespace, and keeps what they measured."""

import json
import multiprocessing
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from .resolvers import RESOLVERS
from .sandbox import isolate


class Experiment(Protocol):
    """Its repr() holds everything that its result depends on."""

    @property
    def name(self) -> str: ...

    @property
    def resolver(self) -> str: ...

    def run(self, folder: Path) -> dict[str, Any]: ...


class Store:
    def __init__(self, root: Path, jobs: int, record: bool = True) -> None:
        self._root, self._jobs, self._record = root.resolve(), jobs, record

    def folder(self, experiment: Experiment) -> Path:
        return self._root / experiment.name

    def result(self, experiment: Experiment) -> dict[str, Any] | None:
        """None if it was never run, failed, or was run with other parameters."""
        path = self.folder(experiment) / "result.json"
        result = json.loads(path.read_text()) if path.exists() else {}
        return result if result.get("experiment") == repr(experiment) else None

    def run_missing(self, experiments: Iterable[Experiment], jobs: int | None = None) -> None:
        if not self._record:
            return
        missing = [experiment for experiment in dict.fromkeys(experiments)
                   if not self.result(experiment) and RESOLVERS[experiment.resolver].installed()]
        with multiprocessing.Pool(jobs or self._jobs, maxtasksperchild=1) as pool:
            for done, outcome in enumerate(pool.imap_unordered(self._run, missing), 1):
                print(f"[{done}/{len(missing)}] {outcome}", file=sys.stderr)

    def _run(self, experiment: Experiment) -> str:
        folder = self.folder(experiment)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            isolate()
            result = experiment.run(folder)
        except (OSError, RuntimeError) as error:
            return f"{experiment.name} failed: {error} (logs are in {folder})"
        result.update(experiment=repr(experiment), version=RESOLVERS[experiment.resolver].version())
        (folder / "result.json").write_text(json.dumps(result, indent=1) + "\n")
        return f"recorded {experiment.name}"
