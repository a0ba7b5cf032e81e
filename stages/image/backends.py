"""The built-in image backends. Nothing heavy is imported until one is built."""

BACKENDS = {
    "diffusers": "stages.image.diffusion:Diffusion",
    "sketch": "stages.image.sketch:Sketch",
    "automatic1111": "stages.image.automatic1111:Automatic1111",
    "comfyui": "stages.image.comfyui:ComfyUi",
    "openai": "stages.image.openai:OpenAiImages",
}
