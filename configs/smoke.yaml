# Small real models for tests, from a checkout. There is no fallback, so a fault must be repaired.
drills: true

models:
  text:
    - backend: transformers
      model: HuggingFaceTB/SmolLM2-135M-Instruct
  image:
    # A test model that paints tiny landscapes.
    - backend: diffusers
      model: ../tests/models/tiny-diffusion
  speech:
    - backend: piper
      model: en_US-ljspeech-medium
