"""What the blocklist would take out of the books that channels read."""

from collections.abc import Iterator

from daemon.channel.gate import Gate, blocklist_for, scope_of
from daemon.channel.tellers import make_teller
from daemon.config.schema import Config
from daemon.observe.metrics import Metrics
from stages.books.reader import Reader


def cuts(config: Config) -> Iterator[tuple[str, str]]:
    """Each channel or show, with a sentence that it would pass over. Raises `UsageError`."""
    reading = {
        key.removeprefix("channels."): each
        for key, each in config.personas("read", "rating", "language").items()
        if each.read
    }
    if not reading:
        return
    blocklist = blocklist_for(config)
    for name, settings in reading.items():
        reader = make_teller(name, settings, Gate(blocklist, None, Metrics()))
        before, scope = "", scope_of(settings)
        while isinstance(reader, Reader) and not reader.at_end():
            reader.next_job()
            draft = reader.read("")
            blocked = blocklist.first_blocked(draft.sentences, before, scope)
            passed = draft.sentences[:blocked]
            if blocked is not None:
                yield name, draft.sentences[blocked]
            before = passed[-1] if passed else before
            reader.commit(draft, len(passed))
