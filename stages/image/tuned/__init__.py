"""The tuned CPU path of the `diffusers` backend: the same pipeline, with quicker layers."""
