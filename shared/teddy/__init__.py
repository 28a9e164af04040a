"""What every service shares: contracts, rules, the store, queues and settings."""

from teddy import moved

moved.install()
