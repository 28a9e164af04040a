"""The embedded proposer's model-labelled set, its training and its evaluation."""

import teddy.language.scene  # noqa: F401  It settles NumPy's threads, so it comes first.
