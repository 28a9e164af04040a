"""Follows the stores in which agents keep their conversations."""
