"""The one moderation gate, for the story, its titles, suggestions and live facts."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

from daemon.config.schema import ChannelSettings, Config
from daemon.models.jobs import SetAside
from daemon.models.model import Model
from daemon.observe.metrics import Metrics
from stages.backend import ModelSpec
from stages.moderation.blocklist import Blocklist
from stages.moderation.protocol import ScreenJob
from stages.moderation.scope import ENGLISH, Scope


def blocklist_for(config: Config) -> Blocklist:
    return Blocklist(config.moderation, [each.language_tag for each in config.channels.values()])


def scope_of(settings: ChannelSettings) -> Scope:
    return Scope(settings.language_tag, book=settings.read is not None)


class Gate:
    """It fails shut: while the classifier is broken, every caller waits."""

    def __init__(self, blocklist: Blocklist, classifier: Model | None, metrics: Metrics) -> None:
        self.blocklist = blocklist
        self.classifier = classifier
        self.policy = ""
        """Tells one list of classifiers from another. Empty when there is none."""
        self._wanted: Sequence[ModelSpec] = ()
        self._metrics = metrics

    def use(self, classifier: Model | None, specs: Sequence[ModelSpec]) -> None:
        self.classifier, self._wanted = classifier, specs
        described = "".join(each.model_dump_json(exclude_defaults=True) for each in specs)
        self.policy = described and hashlib.sha256(described.encode()).hexdigest()[:16]

    @property
    def follows_policy(self) -> bool:
        """After a reload, the old classifier goes on working until the new one has loaded."""
        return self.classifier is None or self.classifier.spec in self._wanted

    @property
    def scope(self) -> Scope:
        return ENGLISH

    def blocks(self, text: str) -> bool:
        """The blocklist alone, as it is now."""
        return self.blocklist.blocks(text, self.scope)

    def blocks_name(self, name: str) -> bool:
        return self.blocklist.blocks_name(name, self.scope)

    async def allowed(self, sentences: Sequence[str], source: str, before: str = "") -> int:
        """How many sentences pass before the first that does not."""
        blocked = self.blocklist.first_blocked(sentences, before, self.scope)
        count = len(sentences) if blocked is None else blocked
        if self.classifier and count:
            try:
                refused = await self.classifier.submit(ScreenJob(tuple(sentences[:count])))
            except SetAside:
                refused = (True,)
            count = refused.index(True) if True in refused else count
        if count < len(sentences):
            self._metrics.moderated.labels(source).inc()
        return count

    async def passes(self, text: str, source: str) -> bool:
        return await self.allowed([text], source) == 1


class ChannelGate(Gate):
    """The station's gate as one channel uses it. It follows each reload of both."""

    def __init__(self, shared: Gate, settings: Callable[[], ChannelSettings]) -> None:
        self._shared = shared
        self._settings = settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared, name)

    @property
    def scope(self) -> Scope:
        return scope_of(self._settings())
