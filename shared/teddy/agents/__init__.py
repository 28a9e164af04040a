"""What Teddy needs of any agent, and the registry of agents. `integrations` has the real ones."""
