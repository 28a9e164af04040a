"""Projects the ledger, receipts and artifacts into a history that holds no text."""
