"""The program against the reference model, on random traffic."""

import dataclasses
import functools
import itertools
import unittest
from dataclasses import replace

from reference.model import resolver
from reference.rules import PROFILES
from reference.traffic import MICROS, random_lookups, write_dnstap
from support.program import SANITIZED, ProgramTest, choices

SEEDS = (1,) if SANITIZED else (1, 2)
COUNTS = "hits", "joined", "failed", "upstream_fetches", "prefetches", "stale_hits", "entries"

# A capacity, a fetch time in ms, flags, and the rules that those flags change.
SETUPS = [
    (None, 0, [], {}),
    (None, 700, [], {}),
    (25, 0, [], {}),
    (25, 300, ["--prefetch", "30%"],
     {"prefetch_percent": 30, "prefetch_seconds": 0, "prefetch_least_ttl": 0}),
    (60, 1500, ["--serve-stale", 30], {"stale_window": 30}),
    (None, 100, ["--min-ttl", 10], {"min_ttl": 10, "min_negative_ttl": 10}),
]

OTHER_WORDS = {"storage": ("messages", "shared", "rrsets"), "cd_splits": ("all", "aaaa", "none"),
               "ecs": ("scope", "source", "off"), "last_second": ("never", "always", "late")}


@functools.cache
def lookups_of(seed):
    return random_lookups(seed)


def predicted(rules, setup, seed, front=None):
    capacity, milliseconds, _, changes = setup
    model = resolver(replace(rules, **changes), capacity, 1000 * milliseconds, front)
    return model.run(lookups_of(seed))


def flipped(rules):
    """The same rules with each one changed in turn, but for those that then mean nothing."""
    idle = {"policy": True, "nxdomain_covers_types": rules.storage != "rrsets",
            "prefetch_least_ttl": not rules.prefetch_seconds,
            "touch_interval": rules.policy == "refuse",
            "messages_end_with_rrsets": rules.storage != "shared",
            "negative_divisor": True, "negative_pool": rules.storage == "shared",
            "trims_at_sweeps": not rules.trims_at_sweeps, "stale_ttl": True,
            "renews_when_full": rules.trims_at_sweeps, "packet_ttl": True,
            "packet_negative_ttl": rules.packet_negative_ttl >= rules.packet_ttl,
            "packet_sweep_interval": not rules.packet_ttl}
    for name, value in dataclasses.asdict(rules).items():
        if idle.get(name):
            continue
        if isinstance(value, str):
            others = [word for word in OTHER_WORDS[name] if word != value]
        elif isinstance(value, bool):
            others = [not value]
        else:
            others = [value // 2, value * 2] if value else [{"touch_interval": 600}.get(name, 30)]
        yield from ((name, replace(rules, **{name: other})) for other in others)


class ReferenceTest(ProgramTest):
    def test_every_profile_does_as_the_model(self):
        for seed in SEEDS:
            capture = write_dnstap(self.folder / "random.dnstap", lookups_of(seed))
            for name, rules in PROFILES.items():
                for setup in SETUPS:
                    with self.subTest(seed=seed, resolver=name, setup=setup[:3]):
                        self.check(capture, name, rules, setup, predicted(rules, setup, seed))

    def test_two_tiers_do_as_the_model(self):
        capture = write_dnstap(self.folder / "random.dnstap", lookups_of(1))
        for front, back in itertools.product(("", "dnsdist", "coredns"), ("", "unbound", "bind")):
            for setup in SETUPS:
                flags = ["--front", front or "generic",
                         *["--front-policy", "lru"] * (front != "dnsdist"),
                         *["--front-capacity", setup[0]] * bool(setup[0])]
                with self.subTest(front=front, back=back, setup=setup[:3]):
                    self.check(capture, back, PROFILES[back], setup,
                               predicted(PROFILES[back], setup, 1, PROFILES[front]), *flags)

    def check(self, capture, name, rules, setup, counts, *more):
        capacity, milliseconds, flags, _ = setup
        report = self.report(
            "replay", capture, "--verify", "--fetch-time", f"{milliseconds}ms", *flags, *more,
            *["--set", "rrset-cache-size=1g"] * name.startswith("unbound"),
            "--recursion", "off", "--policy", "refuse" if rules.policy == "refuse" else "lru",
            *["--resolver", name] * bool(name), *["--capacity", capacity] * bool(capacity))
        figures = {**report["cache"], **report["memory"]}
        figures["entries"] += report["tiers"][0]["entries"] if more else 0
        self.assertEqual({key: figures.get(key, 0) for key in COUNTS},
                         {key: counts[key] for key in COUNTS})
        self.assertAlmostEqual(report["latency"]["mean"] * (figures["lookups"] - figures["failed"]),
                               counts["waited_micros"] / MICROS, places=4)
        self.assertEqual(sum(figures["miss_causes"].values()), figures["misses"])

    def test_every_resolver_has_its_rules_here_and_evicts_by_them(self):
        self.assertLessEqual(set(choices("--resolver")), set(PROFILES))
        capture = write_dnstap(self.folder / "few.dnstap", lookups_of(1)[:10])
        for name, rules in PROFILES.items():
            flags = ["--resolver", name] if name else []
            settings = self.report("replay", capture, *flags)["settings"]
            self.assertEqual(settings["policy"], rules.policy, name)
            self.assertEqual(settings["fetch_time"], "auto" if name else 0, name)

    @unittest.skipIf(SANITIZED, "it runs only the model")
    def test_a_profile_with_any_rule_flipped_would_fail(self):
        """So the comparison above tests these rules of every profile."""
        tried = set()
        for rules in PROFILES.values():
            rules = replace(rules, policy="lru") if rules.policy != "refuse" else rules
            right = functools.cache(lambda at, seed: predicted(rules, SETUPS[at], seed))
            for name, wrong in flipped(rules):
                change = rules.storage, name, getattr(rules, name), getattr(wrong, name)
                if change in tried:  # for an earlier release, or a resolver that stores alike
                    continue
                tried.add(change)
                with self.subTest(rule=name, value=getattr(wrong, name), of=rules):
                    self.assertTrue(any(predicted(wrong, setup, seed) != right(at, seed)
                                        for seed in SEEDS for at, setup in enumerate(SETUPS)))


if __name__ == "__main__":
    unittest.main()
