"""The only module that sets Hypothesis up. It keeps Hypothesis's files out of the current folder."""

from __future__ import annotations

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample
from hypothesis.internal.conjecture import providers

from oracle.language.cache import cache_folder

__all__ = ["HealthCheck", "NoSuchExample", "Phase", "find", "settings", "st"]

set_hypothesis_home_dir(cache_folder() / "hypothesis")
# It would also draw numbers that it finds in the source of whatever is imported. Reading that takes a second, and
# would make a finding depend on how the program was installed. No setting turns it off.
providers._get_local_constants = lambda: providers._local_constants
