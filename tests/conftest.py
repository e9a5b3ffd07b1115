import gc
import os
import tempfile
import zlib

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_PATIENT)
settings.register_profile("thorough", max_examples=2000, derandomize=False, **_PATIENT)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure(config):
    # As the command does. Collecting at Python's usual pace takes a quarter of the tests' time.
    gc.set_threshold(200_000)
    # Set before collection, because some modules load a game as they are imported.
    folder = tempfile.TemporaryDirectory(prefix="oracle-cache-")
    config.add_cleanup(folder.cleanup)
    os.environ["ORACLE_CACHE"] = folder.name


def pytest_addoption(parser):
    parser.addoption("--sixth", type=int, metavar="N", help="run the sixth of the tests that N picks")


def pytest_collection_modifyitems(config, items):
    if (number := config.getoption("--sixth")) is not None:
        items[:] = [each for each in items if (zlib.crc32(each.nodeid.encode()) + number) % 6 == 0]
