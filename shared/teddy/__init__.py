"""What every service shares. docs/architecture.md shows the layers."""
