"""Reads the service's environment file, to try the config as the service will see it."""

import re

_ASSIGNMENT = re.compile(r"^[ \t]*([A-Za-z_]\w*)[ \t]*=(.*)$", re.MULTILINE | re.ASCII)


def _unquoted(value: str) -> str:
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return value[1:-1] if quoted else value


def read_variables(text: str) -> dict[str, str]:
    """Only the plain forms: one line each, with or without quotes."""
    return {name: _unquoted(value.strip()) for name, value in _ASSIGNMENT.findall(text)}
