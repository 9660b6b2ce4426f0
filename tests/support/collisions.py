"""Traffic whose names are chosen to collide in XXH3 when it has no secret."""

import struct
from pathlib import Path

# For 17 to 32 bytes, XXH3 multiplies the last 8 by the 8 before, each less a constant. These cancel
# that constant, so the product is 0 whatever follows.
CANCELLING = bytes.fromhex("ded46de9839097db")
HARMLESS = bytes(8)


def name(number: int, middle: bytes) -> bytes:
    """With its type, a key of 32 bytes. All of them differ only in their last 8."""
    return b"\x1d" + b"n" * 15 + middle + b"%06d\0" % number


def write_capture(path: Path, names: int, middle: bytes) -> None:
    """A pcap of raw IP in which each of up to a million names is answered twice."""
    with path.open("wb") as file:
        file.write(struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101))
        for index in range(2 * names):
            dns = (struct.pack(">6H", index % 65536, 0x8180, 1, 1, 0, 0)
                   + name(index % names, middle)
                   + struct.pack(">HHHHHIH4B", 1, 1, 0xC00C, 1, 1, 3600, 4, 192, 0, 2, 1))
            packet = struct.pack(">BxH4xBB2x4B4B3H2x", 0x45, 28 + len(dns), 64, 17, 192, 0, 2, 53,
                                 198, 51, 100, 1, 53, 40000, 8 + len(dns)) + dns
            second, micros = divmod(index * 50, 1_000_000)
            file.write(struct.pack("<4I", 1_700_000_000 + second, micros, len(packet), len(packet)))
            file.write(packet)
