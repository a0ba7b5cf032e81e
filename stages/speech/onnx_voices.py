"""What the local voices share in running a model on ONNX Runtime."""

from collections.abc import Iterator
from typing import Any

import onnx
import onnxruntime

from stages.backend import Floats
from stages.faults import Cause, Fault


def open_session(model: onnx.ModelProto, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    # Both keep memory for every shape that they meet, and each sentence has a new shape.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def run_session(
    session: onnxruntime.InferenceSession, inputs: dict[str, Any], name: str
) -> list[Floats]:
    try:
        return [output.ravel() for output in session.run(None, inputs)]
    except Exception as error:  # onnxruntime's errors share no base class.
        cause = Cause.PROCESS if "alloc" in str(error).lower() else Cause.OUTPUT
        raise Fault("synthesis_failed", f"{name}: {error}"[:300], cause) from error


def bounded(phonemes: list[str], most: int) -> Iterator[list[str]]:
    """Cut after a sentence if possible, or else after a clause or a word."""
    while len(phonemes) > most:
        spaces = [i for i in range(most, most // 3, -1) if phonemes[i] == " "]
        best = (i for marks in (".!?", ",;:") for i in spaces if phonemes[i - 1] in marks)
        end = next(best, spaces[0] if spaces else most)
        yield phonemes[:end]
        phonemes = phonemes[end:]
    yield phonemes
