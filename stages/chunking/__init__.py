"""Token stream to clean sentences to passages."""
