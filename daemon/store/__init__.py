"""What survives a restart: story, position, segments and incidents, in SQLite."""
