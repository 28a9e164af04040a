"""Conversations from the store of Hermes Agent."""
