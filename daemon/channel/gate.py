"""The one moderation gate, for the story, its titles, suggestions and live facts."""

import hashlib
from collections.abc import Sequence

from daemon.models.jobs import SetAside
from daemon.models.model import Model
from daemon.observe.metrics import Metrics
from stages.moderation.blocklist import Blocklist
from stages.moderation.protocol import ScreenJob
from stages.moderation.settings import ClassifierSpec


def policy_of(classifiers: Sequence[ClassifierSpec]) -> str:
    """Tells one list of classifiers from another. Empty when there is none."""
    described = "".join(each.model_dump_json(exclude_defaults=True) for each in classifiers)
    return described and hashlib.sha256(described.encode()).hexdigest()[:16]


class Gate:
    """It fails shut: while the classifier is broken, every caller waits."""

    def __init__(self, blocklist: Blocklist, classifier: Model | None, metrics: Metrics) -> None:
        self.blocklist = blocklist
        self.classifier = classifier
        self.policy = ""
        """See `policy_of`."""
        self._metrics = metrics

    def blocks(self, text: str) -> bool:
        """The blocklist alone, as it is now."""
        return self.blocklist.blocks(text)

    async def allowed(self, sentences: Sequence[str], source: str, before: str = "") -> int:
        """How many sentences pass before the first that does not."""
        blocked = self.blocklist.first_blocked(sentences, before)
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
