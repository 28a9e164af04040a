"""Measures Memory: what is noted, how it is dated and superseded, and what is recalled."""
