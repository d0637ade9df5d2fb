"""Adds the functions of snapshots.c to our own copy of Wine's kernel32.dll.

The export table cannot grow in place, so five exports that nothing here calls become forwarders to that library.
"""

import struct
from dataclasses import dataclass
from pathlib import Path

LIBRARY = "pss"
FUNCTIONS = ("PssCaptureSnapshot", "PssWalkSnapshot", "PssFreeSnapshot", "PssWalkMarkerCreate", "PssWalkMarkerFree")
UNUSED = (b"ConsoleAlias", b"VolumeMountPoint", b"ConsoleCommandHistory")


@dataclass
class Export:
    name_address: int
    ordinal: int


class Image:
    """A DLL's bytes, reached by the addresses that they have once it is loaded."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        (header,) = struct.unpack_from("<I", data, 60)
        count, optional_size = struct.unpack_from("<H12xH", data, header + 6)
        first_section = header + 24 + optional_size
        self.sections = [struct.unpack_from("<8x4I", data, first_section + 40 * n) for n in range(count)]
        (self.export_table,) = struct.unpack_from("<I", data, header + 136)

    def offset(self, address: int) -> int:
        return next(int(address - start + raw) for size, start, _, raw in self.sections if 0 <= address - start < size)

    def read(self, layout: str, address: int) -> tuple[int, ...]:
        return struct.unpack_from(layout, self.data, self.offset(address))

    def write(self, layout: str, address: int, value: int | bytes) -> None:
        struct.pack_into(layout, self.data, self.offset(address), value)

    def name(self, export: Export) -> bytes:
        start = self.offset(export.name_address)
        return bytes(self.data[start : self.data.index(0, start)])


def forward_from(kernel32: Path) -> None:
    image = Image(kernel32.read_bytes())
    count, functions, names, ordinals = image.read("<4I", image.export_table + 24)
    exports = list(map(Export, image.read(f"<{count}I", names), image.read(f"<{count}H", ordinals)))
    room = max(len(f"{LIBRARY}.{function}") for function in FUNCTIONS)
    spare = [one for one in exports if len(image.name(one)) >= room and any(w in image.name(one) for w in UNUSED)]

    for function, export in zip(FUNCTIONS, spare[: len(FUNCTIONS)], strict=True):
        # The forwarder "pss.Name" takes the old name's place, and its tail serves as the new name.
        forwarder = f"{LIBRARY}.{function}\0".encode()
        image.write(f"{len(forwarder)}s", export.name_address, forwarder)
        image.write("<I", functions + 4 * export.ordinal, export.name_address)
        export.name_address += len(f"{LIBRARY}.")

    # The loader finds a name by bisection.
    for number, export in enumerate(sorted(exports, key=image.name)):
        image.write("<I", names + 4 * number, export.name_address)
        image.write("<H", ordinals + 2 * number, export.ordinal)
    kernel32.write_bytes(image.data)
