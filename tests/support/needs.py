"""Tests that need something which this machine may lack."""

import os

import pytest

from tests.support.pace import slow


def need(present, what, *, quick=False):
    """Leaves the test out and says so; in CI nothing may be left out.

    The test counts as slow, unless this is one of the things that the quick run installs.
    """
    if not quick:
        slow(what)
    if not present:
        leave_out = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        leave_out(f"left out: needs {what}")
    return present
