"""`teddy connect`: looking at an agent's home, planning the changes, and making them."""
