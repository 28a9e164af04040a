"""Backups: `layout` is the file, `dump` fills one from the database, `load` does the reverse."""
