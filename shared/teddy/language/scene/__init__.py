"""The embedded proposer: a scene from a small sentence encoder, with no key or server."""
