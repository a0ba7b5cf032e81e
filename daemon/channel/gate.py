"""The one moderation gate, for the story, its titles, suggestions and live facts."""

import asyncio
import hashlib
import logging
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
from stages.rating.minors import Company
from stages.rating.protocol import RateJob, edition, encoder_for, encoders_of
from stages.rating.rules import Scores, as_strict_as, objection

log = logging.getLogger(__name__)

_LOOK_S = 0.5


def blocklist_for(config: Config) -> Blocklist:
    return Blocklist(config.moderation, [each.language_tag for each in config.personas().values()])


def scope_of(settings: ChannelSettings) -> Scope:
    return Scope(settings.language_tag, settings.read is not None, settings.rating)


class Gate:
    """It fails shut: while the judge or the classifier is broken, every caller waits."""

    def __init__(self, blocklist: Blocklist, classifier: Model | None, metrics: Metrics) -> None:
        self.blocklist = blocklist
        self.classifier = classifier
        self.judge: Model | None = None
        self._classifiers = ""
        self._wanted: Sequence[ModelSpec] = ()
        self._metrics = metrics

    def use(self, classifier: Model | None, specs: Sequence[ModelSpec]) -> None:
        self.classifier, self._wanted = classifier, specs
        described = "".join(each.model_dump_json(exclude_defaults=True) for each in specs)
        self._classifiers = described and hashlib.sha256(described.encode()).hexdigest()[:16]

    @property
    def policy(self) -> str:
        """Tells apart what the models hold text to. Empty when no model looks at it."""
        scope = self.scope
        rated = f"+{scope.rating}-{edition(scope.language)}" if self.judge else ""
        return self._classifiers + rated

    def trusts(self, policy: str) -> bool:
        """Whether text that passed under `policy` may air until the judge has read it.

        What aired with no judge counts as `general`, so that reruns cover an upgrade.
        """
        classifiers, _, rated = policy.partition("+")
        rating = rated.partition("-")[0] or "general"
        suits = self.judge is None or rating in as_strict_as(self.scope.rating)
        return suits and self._classifiers in ("", classifiers)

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

    async def allowed(
        self,
        sentences: Sequence[str],
        source: str,
        before: str = "",
        company: Company | None = None,
    ) -> int:
        """How many sentences pass before the first that does not.

        Without `company`, a child may be about.
        """
        blocked = self.blocklist.first_blocked(sentences, before, self.scope)
        count = len(sentences) if blocked is None else blocked
        if company:
            company.note(sentences)
        count = await self._rated(sentences[:count], source, company)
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

    async def suits(self, text: str, source: str) -> bool:
        """The blocklist and the judge, without the classifier."""
        passed = not self.blocks(text) and await self._rated([text], source) == 1
        if not passed:
            self._metrics.moderated.labels(source).inc()
        return passed

    async def _rated(
        self, texts: Sequence[str], source: str, company: Company | None = None
    ) -> int:
        """How many suit the rating before the first that does not."""
        try:
            scored = await self._scores(tuple(texts))
        except SetAside:
            return 0
        rating = self.scope.rating
        for index, (text, scores) in enumerate(zip(texts, scored, strict=False)):
            # A child can be told by word in English alone.
            if company and (rating, self.scope.language) == ("mature", "en"):
                reason = company.objection(text, scores)
            else:
                reason = objection(scores, rating)
            if reason:
                own = source == "story" and self.scope.book
                quoted = repr(text[:200]) if own else f"a text ({source})"
                log.info("the rating %s refuses %s for %s", rating, quoted, reason)
                return index
        return len(texts)

    async def _scores(self, texts: tuple[str, ...]) -> Sequence[Scores]:
        """Empty if there is no judge."""
        while texts and (judge := self.judge):
            language = self.scope.language
            if encoder_for(language) in encoders_of(judge.spec):
                scores: Sequence[Scores] = await judge.submit(RateJob(texts, language))
                return scores
            await asyncio.sleep(_LOOK_S)  # A reload has brought the language, and it is loading.
        return ()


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
