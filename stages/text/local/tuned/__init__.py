"""Models of the Llama family in 8-bit integers, on ONNX Runtime. Only converting needs torch."""

import os

# onnxruntime reads this as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
