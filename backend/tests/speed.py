"""A plugin that makes pytest's own process cheaper. The processes that tests start keep a user's defaults."""

import gc
import os
from unittest.mock import patch

import pytest

# On tables this small, a pool of threads costs more than it shares, and the other core has a worker of its own.
ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

# The imports make millions of objects that never die, and every full collection would walk them all.
gc.set_threshold(100_000)

with patch.dict(os.environ, ONE_THREAD):
    import polars
    import scipy.linalg  # noqa: F401

    polars.thread_pool_size()


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    gc.freeze()
