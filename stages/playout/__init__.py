"""The clock, compositor, captions and encoder."""
