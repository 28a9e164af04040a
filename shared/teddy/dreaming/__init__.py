"""Dreaming sometimes writes to the owner first, and knows whether the message arrived."""
