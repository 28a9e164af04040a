"""Measures Memory: what is noted, how it is dated and superseded, and what is recalled."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As in the services.
