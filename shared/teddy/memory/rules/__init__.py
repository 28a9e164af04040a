"""Memory's rules, as pure functions."""
