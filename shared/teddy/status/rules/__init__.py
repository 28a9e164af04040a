"""What status says, as pure functions of the evidence."""
