"""Includes point one way, among the folders of replay/ and cli/. The build sees to the layers."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

from support.program import ROOT


def folders_used():
    used = defaultdict(set)
    for top in "replay", "cli":
        for source in (ROOT / top).rglob("*.[ch]*"):
            folder = source.parent.relative_to(ROOT)
            used[folder] |= {Path(header).parent for header in
                             re.findall(r'^#include "(.+)"', source.read_text(), re.M)} - {folder}
    return used


class IncludesTest(unittest.TestCase):
    def test_no_folders_include_each_other(self):
        used = folders_used()
        self.assertIn(Path("replay/trace/lookup"), used[Path("replay/resolver/model")])
        graphlib.TopologicalSorter(used).prepare()  # names the cycle, if there is one

    def test_a_command_uses_no_other_commands_folder(self):
        commands = Path("cli/commands")
        for folder, used in folders_used().items():
            if folder.parent == commands:
                others = {other.name for other in used if other.parent == commands}
                self.assertLessEqual(others, {"common"}, folder)


if __name__ == "__main__":
    unittest.main()
