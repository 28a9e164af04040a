"""Decisions about a profile, as pure functions."""
