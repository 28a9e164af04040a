"""Verifies open batches, and publishes the scenes that they have earned."""
