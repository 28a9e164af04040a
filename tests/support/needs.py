"""Tests that need something which this machine may lack."""

import os

import pytest


def need(present, what):
    """Leaves the test out and says so; in CI nothing may be left out."""
    if not present:
        leave_out = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        leave_out(f"left out: needs {what}")
    return present
