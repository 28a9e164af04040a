"""Rebuilds the embedded reader's weights. See README.md here."""
