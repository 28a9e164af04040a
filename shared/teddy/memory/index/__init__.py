"""The search index: `indexing` fills it and `search` reads it. See docs/developer/recall.md."""
