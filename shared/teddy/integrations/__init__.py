"""What Teddy knows of each agent that it ships with, and what their plugins share."""
