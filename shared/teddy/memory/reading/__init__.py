"""Reading every source once: the queue, the claims, and the two readers' calls."""
