"""The models as channels use them: a queue of jobs, its replicas, and the roster of all models."""
