"""Takes suggestions and live facts in, within the bounds that every teller keeps."""

from stages.story.state import LiveFact
from stages.story.words import one_line

MAX_SUGGESTIONS = 8
MAX_SUGGESTION_CHARACTERS = 500
_MAX_FACTS = 16


def queue_suggestion(queue: list[str], text: str) -> bool:
    if len(text) > MAX_SUGGESTION_CHARACTERS or len(queue) >= MAX_SUGGESTIONS:
        return False
    text = one_line(text, MAX_SUGGESTION_CHARACTERS)
    if not any(map(str.isalnum, text)):
        return False
    if text not in queue:
        queue.append(text)
    return True


def note_fact(facts: dict[str, LiveFact], name: str, value: str) -> None:
    name, value = one_line(name, 60), one_line(value, 160)
    if not value:
        facts.pop(name, None)
        return
    facts[name] = facts.pop(name, LiveFact(value=value)).model_copy(update={"value": value})
    if len(facts) > _MAX_FACTS:
        del facts[next(iter(facts))]
