"""Memory: the field book, recall and context."""
