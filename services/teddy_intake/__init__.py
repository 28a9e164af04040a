"""Reads conversations from where they are kept: in an agent's store, or in files."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
