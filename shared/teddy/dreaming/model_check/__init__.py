"""Tries a chat model on made-up situations, before it writes to anyone."""
