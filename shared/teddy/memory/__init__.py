"""Memory keeps a field book of what the owner has said about their life."""
