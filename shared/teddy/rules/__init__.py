"""Every decision, as a pure function of facts and a time."""
