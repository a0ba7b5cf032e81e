"""The built-in speech backends. Nothing heavy is imported until one is built."""

BACKENDS = {
    "piper": "stages.speech.piper:Piper",
    "kokoro": "stages.speech.kokoro:Kokoro",
    "openai": "stages.speech.openai:OpenAiSpeech",
}
