"""The decisions about reminders, as pure functions."""
