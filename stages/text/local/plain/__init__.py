"""Any causal language model, as transformers runs it on torch."""
