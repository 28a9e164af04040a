"""The search index: `indexing` fills it and `search` reads it. docs/recall.md describes it."""
