"""How fast and how light Teddy is. docs/performance.md has the figures and the method."""
