"""Verifies open batches, and publishes the scenes that they have earned."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
