"""The process that takes one message to Apprise, and ends at its deadline."""
