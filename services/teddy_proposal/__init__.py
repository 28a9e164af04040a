"""Starts runs as model slots come free, and stores what the model answered."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
