"""The built-in speech backends. Nothing heavy is imported until one is built."""

BACKENDS = {
    "piper": "stages.speech.piper:Piper",
    "openai": "stages.speech.openai:OpenAiSpeech",
}
