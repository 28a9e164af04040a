"""Sends a handoff at most once, and finds out whether it arrived."""
