"""Prompts, memory and personas."""
