"""Messages that the owner asked for at a time. They leave as Dreaming's do, by the outbox."""
