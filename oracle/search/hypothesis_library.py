"""The only module that sets Hypothesis up. It keeps Hypothesis's files out of the current folder."""

from __future__ import annotations

import gc
from contextlib import suppress

from oracle.language.cache import cache_folder

# Hypothesis collects garbage as it loads and before its first search, and would go through all the rules for that.
gc.freeze()

from hypothesis import HealthCheck, Phase, find, settings  # noqa: E402
from hypothesis import strategies as st  # noqa: E402
from hypothesis.configuration import set_hypothesis_home_dir  # noqa: E402
from hypothesis.errors import NoSuchExample  # noqa: E402
from hypothesis.internal.conjecture import providers  # noqa: E402

__all__ = ["HealthCheck", "NoSuchExample", "Phase", "find", "settings", "st"]

set_hypothesis_home_dir(cache_folder() / "hypothesis")
# It would also draw numbers that it finds in the source of whatever is imported. Reading that takes a second, and
# would make a finding depend on how the program was installed. No setting turns it off.
providers._get_local_constants = lambda: providers._local_constants

gc.freeze()
with suppress(NoSuchExample):
    find(st.none(), bool, settings=settings(database=None))
gc.unfreeze()
