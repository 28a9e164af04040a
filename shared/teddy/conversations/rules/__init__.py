"""How messages become sources, as pure functions."""
