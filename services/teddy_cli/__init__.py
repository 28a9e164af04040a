"""The `teddy` command: the one place that may import other services."""

import teddy  # noqa: F401 - It lets this package's moved modules import.
