"""What intake and delivery both know of Hermes Agent."""
