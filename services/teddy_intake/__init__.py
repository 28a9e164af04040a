"""Reads conversations from where they are kept, one module a source."""
