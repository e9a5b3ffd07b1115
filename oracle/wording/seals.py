"""A page or a chart ends in a digest of itself, by which a later run knows that nobody has changed it."""

from __future__ import annotations

import hashlib
import struct
import zlib

_PNG_END = 12


def sealed(content: bytes, format: str) -> bytes:
    """The seal is a comment of that format: `html`, `svg`, `pdf` or `png`."""
    seal = f"oracle {format} {hashlib.sha256(content).hexdigest()}".encode()
    if format == "png":
        chunk = b"tEXtComment\0" + seal
        framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return content[:-_PNG_END] + framed + content[-_PNG_END:]
    return content + (b"%% %s\n" if format == "pdf" else b"<!-- %s -->\n") % seal


def is_sealed(content: bytes, format: str) -> bool:
    end = len(content) - _PNG_END * (format == "png")
    return sealed(content[: end - len(sealed(b"", format))] + content[end:], format) == content
