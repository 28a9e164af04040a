"""The database, which owns claims, leases, receipts and the clock they are judged by."""
