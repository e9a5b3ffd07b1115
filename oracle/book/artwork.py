"""The pictures and fonts that a designer names. Each is read only from the folder of the file that names it."""

from __future__ import annotations

import hashlib
import io
import math
import os
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import typst
from PIL import ExifTags, Image

from oracle.language.errors import BadInput
from oracle.language.text import read_bytes

_MOST_BYTES = 64 << 20
_MILLIMETRES_AN_INCH = 25.4
# The orientations in which a camera stores a picture on its side.
_TURNED = (5, 6, 7, 8)


class Missing(BadInput):
    """A draft can do without it."""


@dataclass(frozen=True)
class Asset:
    content: bytes
    suffix: str

    @property
    def file(self) -> str:
        """What the templates call it. No part of it is the user's."""
        return hashlib.sha256(self.content).hexdigest()[:16] + self.suffix


@dataclass(frozen=True)
class Picture(Asset):
    pixels: tuple[int, int]

    def dpi(self, millimetres: tuple[float, float]) -> int:
        """When it is cropped to fill a space of this size."""
        sides = zip(self.pixels, millimetres, strict=True)
        return round(min(pixels * _MILLIMETRES_AN_INCH / length for pixels, length in sides))


@dataclass(frozen=True)
class Font(Asset):
    family: str
    weight: int
    style: str


def pixels_for(millimetres: tuple[float, float], dpi: int) -> str:
    return " × ".join(str(math.ceil(length * dpi / _MILLIMETRES_AN_INCH)) for length in millimetres)


def _read(named_in: Path, name: str) -> bytes:
    folder = named_in.resolve().parent
    if "\0" in name or not (path := Path(os.path.realpath(folder / name.replace("\\", "/")))).is_relative_to(folder):
        raise BadInput(f"`{name}` leads outside the folder of {named_in.name}; copy the file into that folder")
    if not os.path.isfile(path):
        raise Missing(f"`{name}` is missing from the folder of {named_in.name}")
    if path.stat().st_size > _MOST_BYTES:
        raise BadInput(f"`{name}` is larger than {_MOST_BYTES >> 20} MiB; save it smaller")
    return read_bytes(path, _MOST_BYTES)


def read_picture(named_in: Path, name: str) -> Picture:
    content = _read(named_in, name)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
                image.load()
                is_turned = image.getexif().get(ExifTags.Base.Orientation) in _TURNED
                pixels = (image.height, image.width) if is_turned else image.size
                return Picture(content, ".png" if image.format == "PNG" else ".jpg", pixels)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise BadInput(f"`{name}` has too many pixels; save it smaller") from None
    except (OSError, SyntaxError, ValueError):
        raise BadInput(f"`{name}` is not a whole PNG or JPEG picture; export it as one") from None


def read_font(named_in: Path, name: str) -> Font:
    content = _read(named_in, name)
    with tempfile.TemporaryDirectory(prefix="oracle-font-") as folder:
        Path(folder, "font.otf").write_bytes(content)
        faces = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=[folder]).fonts()
    if not faces:
        raise BadInput(f"`{name}` is not a TrueType or OpenType font")
    return Font(content, ".otf", faces[0].family, faces[0].weight, faces[0].style.lower())
