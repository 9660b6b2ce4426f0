"""Zone files, under reserved names only."""

from dataclasses import dataclass, field
from pathlib import Path

from .sandbox import ROOT_SERVER, SUBNET_SERVER, ZONE_SERVER, output

FAILING_ZONE = "broken.test"  # delegated but never loaded, so its server says SERVFAIL
SUBNET_ZONE = "geo.example"  # answers depend on the client's subnet


@dataclass
class Zone:
    name: str
    soa_ttl: int = 86400
    soa_minimum: int = 86400
    signed: bool = False
    records: list[tuple[str, int, str, str]] = field(default_factory=list)

    def add(self, owner: str, ttl: int, rtype: str, *rdatas: str) -> None:
        self.records += [(owner, ttl, rtype, rdata) for rdata in rdatas]

    def write(self, folder: Path, max_ttl: int | None = None) -> None:
        name = self.name
        lines = [f"{name}. {self.soa_ttl} SOA ns.{name}. admin.{name}. "
                 f"1 7200 900 604800 {self.soa_minimum}",
                 *_delegation(name, ZONE_SERVER)]
        lines += [f"{owner}. {min(ttl, max_ttl or ttl)} {rtype} {rdata}"
                  for owner, ttl, rtype, rdata in self.records]
        path = folder / f"{name}.zone"
        path.write_text("\n".join(lines) + "\n")
        if self.signed:
            key = output("ldns-keygen", "-a", "ECDSAP256SHA256", "-k", name, cwd=folder).strip()
            output("ldns-signzone", path.name, key, cwd=folder)
            (folder / f"{path.name}.signed").replace(path)
            (folder / f"{key}.key").replace(folder / "trust-anchor.key")


def _delegation(zone: str, server: str) -> list[str]:
    return [f"{zone}. 86400 NS ns.{zone}.", f"ns.{zone}. 86400 A {server}"]


def write_zones(folder: Path, zones: list[Zone]) -> None:
    """Writes the zones, a root zone that delegates to them, and root hints."""
    hints = [". 518400 NS ns.root.test.", f"ns.root.test. 518400 A {ROOT_SERVER}"]
    root = [". 86400 SOA ns.root.test. admin.root.test. 1 7200 900 604800 86400", *hints,
            *_delegation(FAILING_ZONE, ZONE_SERVER), *_delegation(SUBNET_ZONE, SUBNET_SERVER)]
    for zone in zones:
        zone.write(folder)
        root += _delegation(zone.name, ZONE_SERVER)
    (folder / "root.zone").write_text("\n".join(root) + "\n")
    (folder / "root.hints").write_text("\n".join(hints) + "\n")
