"""Follows the stores in which agents keep their conversations."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
