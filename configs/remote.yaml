# Every model runs on a server, apart from the small judge of ratings, and nothing imports torch.
# Change the addresses and model names to those of your servers.
models:
  text:
    # Ollama, after `ollama pull mistral-nemo`: 12B, Apache-2.0, with no reasoning to wait for.
    # llama.cpp listens on port 8080 and vLLM on 8000. A hosted service also needs `api_key`.
    - backend: openai
      url: http://127.0.0.1:11434/v1
      model: mistral-nemo
      context_tokens: 4096
  image:
    # AUTOMATIC1111 or Forge, started with --api. It uses the checkpoint that is loaded there.
    - backend: automatic1111
      url: http://127.0.0.1:7860
      # These suit SDXL. For Stable Diffusion 1.5, make the size 704 by 384.
      steps: 25
      guidance: 6
      width: 1344
      height: 768
    # For ComfyUI, with a workflow saved by Export (API), or with `model: CHECKPOINT` instead:
    # - {backend: comfyui, url: "http://127.0.0.1:8188", workflow: ./workflow.json}
    # For a server with /v1/images/generations:
    # - {backend: openai, url: "https://HOST/v1", model: NAME, api_key: "${IMAGE_API_KEY}"}
    - backend: sketch
  speech:
    # Kokoro-FastAPI: an 82M Apache-2.0 voice model that is quick without a GPU.
    - backend: openai
      url: http://127.0.0.1:8880/v1
      model: kokoro
      voice: af_heart
