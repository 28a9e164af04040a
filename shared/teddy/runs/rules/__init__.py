"""Decisions that hold for every job's runs, as pure functions."""
