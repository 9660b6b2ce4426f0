"""Sets of distinct questions that fill a cache, for measuring its memory."""

import random
import string
from dataclasses import dataclass

from .zones import Zone

ALPHABET = string.ascii_lowercase + string.digits
TTL = 86400
# For kinds that are not one record type: the types that the name has, and those asked for.
HELD_AND_WANTED: dict[str, tuple[list[str], list[str]]] = {
    "both": (["A", "AAAA"], ["A", "AAAA"]), "NXDOMAIN": ([], ["A"]), "NODATA": (["A"], ["AAAA"])}


@dataclass(frozen=True)
class Mix:
    name: str
    kinds: tuple[tuple[str, int], ...]  # A, AAAA, TXT, MX, both, NXDOMAIN or NODATA, and a weight
    name_length: tuple[int, int] = (20, 30)
    records: tuple[int, int] = (1, 1)
    text_length: tuple[int, int] = (64, 224)
    aliases: tuple[int, ...] = (0,)  # the number of CNAMEs before the answer is one of these
    signed_share: float = 0

    def generate(self, questions: int) -> tuple[list[Zone], list[str]]:
        """Returns the zones, and lines of "name type"."""
        generator = _Generator(self)
        lines: list[str] = []
        while len(lines) < questions:
            lines += generator.questions()
        return [generator.plain, generator.signed], lines[:questions]


class _Generator:
    def __init__(self, mix: Mix) -> None:
        self.mix, self.random = mix, random.Random(mix.name)
        self.plain, self.signed = Zone("mem.test"), Zone("sec.test", signed=True)

    def questions(self) -> list[str]:
        zone = self.signed if self.random.random() < self.mix.signed_share else self.plain
        kinds = dict(self.mix.kinds)
        kind = self.random.choices(list(kinds), list(kinds.values()))[0]
        asked = owner = self._name(zone)
        for _ in range(self.random.choice(self.mix.aliases)):
            alias, owner = owner, self._name(zone)
            zone.add(alias, TTL, "CNAME", f"{owner}.")
        held, wanted = HELD_AND_WANTED.get(kind, ([kind], [kind]))
        for rtype in held:
            count = self.random.randint(*self.mix.records)
            zone.add(owner, TTL, rtype, *(self._data(rtype, n) for n in range(count)))
        return [f"{asked} {rtype}" for rtype in wanted]

    def _text(self, length: int) -> str:
        return "".join(self.random.choices(ALPHABET, k=length))

    def _name(self, zone: Zone) -> str:
        """One label under the zone if that is long enough, else more, under a shared parent."""
        length = self.random.randint(*self.mix.name_length) - len(zone.name) - 1
        parents, rest = divmod(length - 10, 41)
        return ".".join([self._text(10 + rest), *["p" * 40] * parents, zone.name])

    def _data(self, rtype: str, number: int) -> str:
        match rtype:
            case "A":
                return f"198.18.{number}.{self.random.randrange(256)}"
            case "AAAA":
                return f"2001:db8::{number}:{self.random.getrandbits(16):x}"
            case "MX":
                return f"{number} {self._text(12)}.mail.example."
        return f'"{self._text(self.random.randint(*self.mix.text_length) - 1)}"'


ADDRESS = (("A", 1),)

# Each varies one thing, so that a regression can tell the parts of an entry apart.
CALIBRATION = [
    Mix("one-address", ADDRESS),
    Mix("long-names", ADDRESS, name_length=(60, 130)),
    Mix("many-records", (("A", 1), ("AAAA", 1)), records=(2, 12)),
    Mix("text", (("TXT", 1),), records=(1, 3), text_length=(30, 250)),
    Mix("two-types", (("both", 1),), name_length=(20, 50)),
    Mix("one-alias", ADDRESS, name_length=(20, 50), aliases=(1,)),
    Mix("negative", (("NXDOMAIN", 1), ("NODATA", 1)), name_length=(20, 50)),
    Mix("chains", ADDRESS, aliases=(2, 3)),
    Mix("alias-to-nothing", (("NXDOMAIN", 1), ("NODATA", 1)), aliases=(1, 2)),
    Mix("signed", ADDRESS, signed_share=1),
    Mix("signed-negative", (("NXDOMAIN", 1), ("NODATA", 1)), signed_share=1),
]

# No size model is fitted to these.
HELD_OUT = [
    Mix("standard", (("A", 56), ("AAAA", 25), ("TXT", 19)), records=(1, 4)),
    Mix("varied", (("A", 30), ("AAAA", 10), ("both", 15), ("TXT", 7), ("MX", 8),
                   ("NXDOMAIN", 15), ("NODATA", 15)),
        name_length=(35, 90), records=(1, 3), aliases=(0, 0, 0, 1, 2, 3), signed_share=0.25),
    Mix("web", (("A", 40), ("AAAA", 15), ("both", 10), ("TXT", 3), ("MX", 2), ("NXDOMAIN", 10),
                ("NODATA", 20)),
        name_length=(22, 70), records=(1, 5), aliases=(0, 0, 1, 1, 2), signed_share=0.1),
]
