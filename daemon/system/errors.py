"""Errors that end a command with a message instead of a traceback."""


class Failure(Exception):
    exit_status = 1


class UsageError(Failure):
    """Bad usage or a bad config."""

    exit_status = 2
