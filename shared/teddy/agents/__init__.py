"""The agents that Teddy works beside. Each is a package here, and a line in `registry`."""
