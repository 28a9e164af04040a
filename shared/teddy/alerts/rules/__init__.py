"""When an alert is sent."""
