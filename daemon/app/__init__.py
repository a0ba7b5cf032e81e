"""Puts the parts together: the life of the process, and the station that holds the channels."""
