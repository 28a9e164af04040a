"""Measures Dreaming: which messages are sent, and when it keeps silent."""
