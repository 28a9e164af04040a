"""`teddy connect hermes`: looking at a Hermes home, planning the changes, and making them."""
