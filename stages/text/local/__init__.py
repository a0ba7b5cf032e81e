"""The `transformers` backend. Import its modules in workers only."""
