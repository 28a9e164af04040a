"""Profiles: one person with one agent."""
