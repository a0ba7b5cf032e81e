"""`model: auto`: the best writer that this machine can carry."""
