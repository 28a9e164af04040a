"""The Python behind some of the commands in `scripts/`."""
