"""The built-in classifier backends."""

BACKENDS: dict[str, str] = {
    "transformers": "stages.moderation.transformers_backend:TransformersClassifier",
}
