"""Ambient's decisions, as pure functions of facts and a time."""
