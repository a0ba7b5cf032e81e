"""The teller that plans: the model casts, outlines and writes, and code holds the shape."""
