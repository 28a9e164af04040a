"""The shapes that cross a boundary: from an agent, to a model, into the store."""
