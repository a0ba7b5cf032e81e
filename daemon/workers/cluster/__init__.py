"""Workers on a Ray cluster: daemon ─ driver process ─ actor ─ ordinary workers on its node."""
