"""Tokens and logins."""
