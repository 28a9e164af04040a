"""What every service shares: contracts, rules, the store, queues and settings."""
