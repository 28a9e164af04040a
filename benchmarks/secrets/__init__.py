"""How well secrets are masked."""
