"""Predicted against measured, as Markdown."""

from dataclasses import dataclass, field

ERROR_COLUMNS = "Error", "Limit"


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    failures: int = 0

    def judge(self, error: float, limit: float | None, unit: str = "") -> str:
        """An error with no limit is shown, but cannot fail."""
        failed = limit is not None and abs(error) > limit
        self.failures += failed
        return f"{error:+.{1 if unit else 2}f}{unit}" + " **missed**" * failed

    def add(self, cells: list[str], error: float, limit: float | None) -> None:
        """For a table that ends in `ERROR_COLUMNS`."""
        self.rows.append([*cells, self.judge(error, limit), f"{limit:g}" if limit else ""])

    def add_missing(self, label: str, installed: bool) -> None:
        self.failures += installed
        note = "**not recorded**" if installed else "skipped: not installed"
        self.rows.append([label, note, *[""] * (len(self.columns) - 2)])

    def __str__(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *self.rows]
        return f"## {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
