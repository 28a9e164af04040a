"""Ambient turns the latest conversations into a scene."""
