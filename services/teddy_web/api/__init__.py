"""The JSON API. A route checks access, calls one operation, and returns what it gives."""
