"""The models: a chat endpoint, and the sentence encoder."""
