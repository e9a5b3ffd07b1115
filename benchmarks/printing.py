"""Times the cards and leaflet of six new cards, from an empty cache: `python benchmarks/printing.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from oracle.language.resources import RULES

CARDS = ("piggy-bank", "late-bloomer", "second-wind", "roly-poly", "pinball", "prospector")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="printing-benchmark-") as name:
        folder = Path(name)
        (new := folder / "new").mkdir()
        for card in CARDS:
            # Noise is as hard to pack as a painting.
            Image.merge("RGB", [Image.effect_noise((1400, 850), 30) for _ in "RGB"]).save(new / f"{card}.png")
            text = (RULES / "examples" / f"{card}.rules").read_text(encoding="utf-8")
            (new / f"{card}.rules").write_text(f'{text}  art "{card}.png"\n', encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "oracle",
            "book",
            "--with",
            str(new),
            "--expansion",
            "--out",
            str(folder / "out"),
        ]
        environment = os.environ | {"ORACLE_CACHE": str(folder / "cache")}
        for format in ("cards", "leaflet", "card-pages"):
            began, before = time.perf_counter(), os.times()
            subprocess.run([*command, "--format", format], env=environment, check=True, stdout=subprocess.DEVNULL)
            seconds, busy = time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])
            print(f"{format:<12} {seconds:6.1f} s, {busy:6.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
