"""The built-in judge."""

BACKENDS: dict[str, str] = {"judge": "stages.rating.judge:Judge"}
