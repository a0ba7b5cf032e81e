"""One channel: from the story to the air."""
