"""For tests that need something outside the project."""

import os

import pytest


def missing(reason):
    """Skip the test on a developer's machine, and fail it in CI, where nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
