"""The built-in text backends, by the name that `models.text` uses."""

BACKENDS: dict[str, str] = {
    "transformers": "stages.text.local.backend:TransformersBackend",
    "openai": "stages.text.openai:OpenAIBackend",
}
