"""Starts runs as model slots come free, and stores what the model answered."""
