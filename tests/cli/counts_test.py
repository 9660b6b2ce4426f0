"""Counts for each profile and what-if on the test data. One may change only for a named reason.

To write the table again, run this file with --renew, and give the reasons in the commit.
"""

import csv
import json
import subprocess
import sys
import unittest
from pathlib import Path

from support.program import TESTDATA, ProgramTest, command_line

TABLE = Path(__file__).with_name("counts.tsv")


def rows():
    with TABLE.open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def measured(row):
    report = json.loads(subprocess.run(
        command_line("replay", TESTDATA / row["file"], *row["flags"].split(), "--format", "json"),
        check=True, capture_output=True).stdout)
    figures = {**report["cache"], **report["cache"]["miss_causes"], **report["memory"]}
    return {key: row[key] if key in ("file", "flags") else str(figures.get(key, "-"))
            for key in row}


def renew():
    renewed = [measured(row) for row in rows()]
    with TABLE.open("w") as table:
        writer = csv.DictWriter(table, renewed[0], delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(renewed)


class CountsTest(ProgramTest):
    def test_counts_are_those_of_the_table(self):
        for row in rows():
            with self.subTest(file=row["file"], flags=row["flags"]):
                self.assertEqual(measured(row), row)


if __name__ == "__main__":
    renew() if "--renew" in sys.argv else unittest.main()
