"""Talking to a chat model: the prompts, and the endpoint."""
