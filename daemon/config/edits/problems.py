"""Why an edit does not fit, in words for someone who has never seen the config file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import ValidationError

_MOST = 50
_WORDS = {
    "missing": "this must be filled in",
    "string_too_short": "this cannot be left empty",
    "string_too_long": "this is too long; use at most {max_length} characters",
    "too_short": "there must be at least one",
    "too_long": "there can be at most {max_length}",
    "greater_than_equal": "this must be at least {ge:g}",
    "less_than_equal": "this can be at most {le:g}",
    "literal_error": "choose {expected}",
    "extra_forbidden": "this cannot be edited here; if it is a setting, use the config file",
    "string_type": "this must be text",
    "float_type": "this must be a number",
    "bool_type": "this must be true or false",
}


@dataclass(frozen=True)
class KeyProblem:
    key: str
    """Dotted, such as `channels.main.cast.0.name`."""
    message: str

    def __str__(self) -> str:
        return f"{self.key}: {self.message}" if self.key else self.message


class Misfit(Exception):
    def __init__(self, problems: Iterable[KeyProblem]) -> None:
        self.problems = [*dict.fromkeys(problems)][:_MOST]
        more = len(self.problems) - 1
        super().__init__(f"{self.problems[0]}{f' (and {more} more)' if more else ''}")


def in_plain_words(error: ValidationError, *within: str) -> Iterator[KeyProblem]:
    for each in error.errors():
        if each["type"] == "too_short" and each["input"]:
            continue  # Only because its items were refused.
        key = ".".join(str(part)[:80] for part in (*within, *each["loc"]) if part != "[key]")
        if words := _WORDS.get(each["type"]):
            yield KeyProblem(key, words.format(**each.get("ctx", {})))
        else:
            yield KeyProblem(key, each["msg"].removeprefix("Value error, ")[:400])
