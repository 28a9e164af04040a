"""Sends a handoff at most once, and finds out whether it arrived."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
