"""What the owner and the agent said: sessions, messages and sources."""
