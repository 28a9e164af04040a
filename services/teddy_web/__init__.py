"""The HTTP API, the dashboard and Dimension."""
