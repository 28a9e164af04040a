"""The embedded proposer's model-labelled set, its training and its evaluation."""

import teddy.ambient.embedded  # noqa: F401  It settles NumPy's threads, so it comes first.
