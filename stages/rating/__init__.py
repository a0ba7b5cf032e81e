"""Judges by meaning whether text suits a channel's rating."""
