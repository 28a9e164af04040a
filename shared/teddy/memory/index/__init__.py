"""The search index: `indexing` fills it and `search` reads it. docs/developer/recall.md describes it."""
