"""Changes to channels that were made in the console or over HTTP, and lie over the config file."""
