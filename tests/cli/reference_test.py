"""The program against the reference model, on random traffic."""

import unittest
from dataclasses import replace

from reference.model import Resolver
from reference.rules import PROFILES
from reference.traffic import random_lookups, write_dnstap
from support.program import ProgramTest


class ReferenceTest(ProgramTest):
    def test_every_profile_has_the_hits_of_the_model(self):
        lookups = [replace(lookup, flags=lookup.flags - {"ad"},
                           transport=lookup.transport.replace("doh", "udp"))
                   for lookup in random_lookups(1, unsteady=False)]
        capture = write_dnstap(self.folder / "random.dnstap", lookups)
        for name, rules in PROFILES.items():
            policy = "refuse" if rules.policy == "refuse" else "lru"
            for capacity in [None] + [30] * (rules.storage == "messages"):
                with self.subTest(resolver=name, capacity=capacity):
                    report = self.report("replay", capture, "--policy", policy,
                                         *["--resolver", name] * bool(name),
                                         *["--capacity", capacity] * bool(capacity))
                    counts = Resolver(rules, capacity, 0).run(lookups)
                    self.assertEqual((report["cache"]["hits"], report["memory"]["entries"]),
                                     (counts["hits"], counts["entries"]))


if __name__ == "__main__":
    unittest.main()
