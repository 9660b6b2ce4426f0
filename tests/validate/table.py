"""Predicted against measured, as Markdown."""

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    failures: int = 0

    def add(self, cells: list[str], error: float, limit: float | None) -> None:
        """A row with no limit is shown, but cannot fail."""
        failed = limit is not None and abs(error) > limit
        self.failures += failed
        verdict = "none" if limit is None else f"{limit:g}" + " **missed**" * failed
        self.rows.append([*cells, f"{error:+.2f}", verdict])

    def add_missing(self, label: str, installed: bool) -> None:
        self.failures += installed
        note = "**not recorded**" if installed else "skipped: not installed"
        self.rows.append([label, note, *[""] * len(self.columns)])

    def __str__(self) -> str:
        header = [*self.columns, "Error", "Limit"]
        lines = [header, ["---"] * len(header), *self.rows]
        return f"## {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
