"""Storybook pictures painted from the words of a scene, with no model."""

from stages.image.sketch.painter import Sketch

__all__ = ["Sketch"]
