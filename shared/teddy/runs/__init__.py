"""The ledger of runs, and the registry of the jobs that make them."""
