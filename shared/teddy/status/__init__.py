"""Status says what became of every run, and holds no one's text."""
