"""Dimension: the scene as a picture of a teddy bear, and as words."""

from teddy_web.dimension.drawing import draw
from teddy_web.dimension.words import describe

__all__ = ["describe", "draw"]
