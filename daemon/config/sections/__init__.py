"""The sections of the config file that belong to one part of the daemon."""
