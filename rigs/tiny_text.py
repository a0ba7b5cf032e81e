"""Real architectures at tiny sizes with random weights, saved and loaded like any model."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from stages.backend import Context
from stages.text.checked import Checked
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import Sampling, TextJob, TextSpec

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Narrow enough for a random model to survive rounding to 8 bits.
TUNABLE_SPREAD = 0.2
GREEDY = Sampling(temperature=0.0)
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
# Each drill, and the fault that it is first seen as.
DRILLS = {
    "zero_logits": "zero_logits",
    "nan_logits": "nan_logits",
    "weight_drift": "canary_drift",
    "stale_cache": "stale_cache",
    "repeat": "canary_drift",
}
_ATTENTION = {"intermediate_size": 48, "num_attention_heads": 2, "num_key_value_heads": 1}
ARCHITECTURES = {
    "llama": _ATTENTION,
    "mistral": {**_ATTENTION, "sliding_window": 24},
    "mamba": {"state_size": 8, "time_step_min": 0.05, "time_step_max": 0.5},
    "lfm2": {**_ATTENTION, "layer_types": ["full_attention", "conv"]},
    "jamba": {
        **_ATTENTION,
        "attn_layer_period": 2,
        "attn_layer_offset": 1,
        "num_experts": 1,
        "num_experts_per_tok": 1,
        "mamba_d_state": 8,
        "use_mamba_kernels": False,
    },
}
# These only matter to the tuned path, which has to rebuild what is special about each.
_VARIANTS = {
    "qwen2": {**_ATTENTION, "rope_parameters": {"rope_type": "linear", "factor": 4.0}},
    "qwen3": {**_ATTENTION, "head_dim": 32},
}


def byte_tokenizer(template=CHATML):
    """One token a byte, so that every character outside ASCII is split."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({symbol: i for i, symbol in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|im_start|>", "<|im_end|>", "[STOP]"])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<|im_end|>", chat_template=template
    )


def save_tiny(folder, architecture="llama", template=CHATML, layers=2, spread=0.4, **changes):
    tokenizer = byte_tokenizer(template)
    settings = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "num_hidden_layers": layers,
        # Large, so that the next token depends on the whole prompt.
        "initializer_range": spread,
        "tie_word_embeddings": False,
        "eos_token_id": tokenizer.eos_token_id,
    }
    config = transformers.AutoConfig.for_model(
        architecture, **settings, **(ARCHITECTURES | _VARIANTS)[architecture] | changes
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config)
    if architecture in _VARIANTS:  # Biases and gains start out doing nothing.
        for vector in (parameter for parameter in model.parameters() if parameter.ndim == 1):
            vector.data += 0.3 * torch.randn_like(vector)
    # Only printable ASCII can win, so that a reply's text shows its tokens exactly.
    printable = tokenizer.encode("".join(map(chr, range(32, 127))))
    model.lm_head.weight.data[[i for i in range(len(tokenizer)) if i not in printable]] = 0
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def build(model, **settings):
    spec = TextSpec(
        backend="transformers", model=str(model), **{"precision": "float32", **settings}
    )
    return TransformersBackend(spec, Context())


def tuned(model, threads=1, **settings):
    """Converts it first, if the present cache does not hold it."""
    spec = TextSpec(backend="transformers", model=str(model), device="cpu", **settings)
    verdict = TransformersBackend.tune(spec, Context())
    backend = TransformersBackend(spec, Context(threads))
    assert backend.runtime.tuned, verdict
    return backend


def job(slot="main", system="Tell.", request="Go.", tokens=8, **fields):
    lengths = {"target_tokens": tokens, "min_tokens": tokens, "max_tokens": tokens}
    return TextJob(slot, system, request, **{"sampling": GREEDY, **lengths, **fields})


def tell(backend, job):
    return "".join(backend.generate(job))


def checked(backend):
    return Checked(backend, backend._spec, Context())


def watch(backend):
    """A list that grows by the tokens of each forward pass of the present clone."""
    passes = []
    backend._clone.engine.model.register_forward_pre_hook(
        lambda _, args, kwargs: passes.append(kwargs["input_ids"][0].tolist()), with_kwargs=True
    )
    return passes


def script(backend, text):
    """Make the model say this, and then end its turn."""
    tokenizer = backend._tokenizer
    tokens = iter([*tokenizer.encode(text), tokenizer.eos_token_id])

    def favour(module, inputs, logits):
        logits[..., next(tokens)] += 1000

    backend._clone.engine.model.lm_head.register_forward_hook(favour)
