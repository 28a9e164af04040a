"""The `teddy` command: the one place that may import other services."""
