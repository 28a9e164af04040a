"""The embedded proposer: a scene from a small sentence encoder, with no key or server."""

import os

# NumPy reads this as it is imported, and would start a thread a core for matrices that need none.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
