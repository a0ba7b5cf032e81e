# For one GPU with 24 GB. The first choices take about 15 GB as 16-bit weights.
# Both can be downloaded without a login.
models:
  text:
    # Apache-2.0, many languages, and no reasoning to wait for.
    - backend: transformers
      model: Qwen/Qwen3-4B-Instruct-2507
      context_tokens: 4096
    # On the CPU, so that the story outlives a failed GPU.
    - backend: transformers
      model: auto
      device: cpu
  image:
    # An SDXL model tuned for illustration, under OpenRAIL++. A segment lasts long enough
    # for a full run of steps, and guidance lets a channel's `negative` take effect.
    - backend: diffusers
      model: Lykon/dreamshaper-xl-1-0
      steps: 25
      guidance: 6
      # To keep each character like their portrait, for about 3 GB more of downloads:
      # ip_adapter: {model: h94/IP-Adapter/sdxl_models/ip-adapter_sdxl_vit-h.safetensors}
    - backend: sketch
  speech:
    - backend: piper
      model: en_GB-cori-high
    - backend: piper
      model: en_US-ljspeech-medium
