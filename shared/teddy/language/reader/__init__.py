"""The embedded reader: which of the owner's sentences deserve an entry in the field book."""
