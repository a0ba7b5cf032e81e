"""What every way in shares: the commands, and the values that the daemon reports."""
