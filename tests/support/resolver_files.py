"""Small configuration files of the real resolvers."""

# A file with a place for a size, and a size that is too small and one that is too large.
CONFIGS = {
    "unbound": ("server:\n  msg-cache-size: {0}\n  rrset-cache-size: {0}\n", "100k", "2g"),
    "bind": ("options {{\n  max-cache-size {};\n}};\n", "2m", "4g"),
    "pdns": ("max-cache-entries={0}\nmax-packetcache-entries={0}\n", 1024, 9_000_000),
    "knot": ("cache.size = {}\n", "256 * kB", "4 * GB"),
    "dnsdist": ('getPool(""):setCache(newPacketCache({}))\n', 300, 9_000_000),
    "coredns": (". {{\n  cache {{\n    success {}\n  }}\n}}\n", 1024, 9_000_000),
}
FRAMES = {"bind": "options {{\n{}\n}};\n", "coredns": ". {{\n{}\n}}\n"}


def frame(resolver: str, lines: list[str]) -> str:
    """A whole file around the lines that `size` prints."""
    return FRAMES.get(resolver, "{}\n").format("\n".join(lines))
