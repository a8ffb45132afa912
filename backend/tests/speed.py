"""A plugin that makes the tests cheaper. The processes that they start keep Polars' threads, as a user's do."""

import gc
import os
from unittest.mock import patch

import pytest

# On tables this small, a pool of threads costs more than it shares, and the other core has a worker of its own.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# The imports make millions of objects that never die, and every full collection would walk them all.
gc.set_threshold(100_000)

with patch.dict(os.environ, POLARS_MAX_THREADS="1"):
    import polars

    polars.thread_pool_size()


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    gc.freeze()
