"""The clock of a channel: what plays when, mixed and handed to the outputs."""
