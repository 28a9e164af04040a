"""The embedded proposer: a scene and lore from a small sentence encoder, with no key or server."""

import os

# Both libraries read these once, as they are imported. ONNX Runtime would otherwise report its use
# to its maker, and NumPy would start a thread a core for matrices too small to need one.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
