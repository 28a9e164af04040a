"""Turns the passing of time into ledger rows and nudges, and ends what is overdue."""
