"""Ends a reply at the first sentence end after its target length."""

import regex

from stages.chunking.reasoning import ReasoningFilter
from stages.text.protocol import TextJob

_CLOSERS = r"""["'*_\p{Pf}\p{Pe}]*+"""
# Only what follows tells an end from `4.75` or `"Stop!" she said`. German closes with “ and «.
_END = regex.compile(
    rf"[。！？]++{_CLOSERS}(?=.)"
    rf"|[\p{{Sentence_Terminal}}…]++[“‘«]?{_CLOSERS}(?: »)?+(?=[^\S\n]*\n|\s+[^\s\p{{Ll}}.»])",
    regex.DOTALL,
)
_ABBREVIATION = regex.compile(
    r"(?<![\p{L}'’])(?:Mrs?|Ms|Mx|Dr|Prof|St|Mt|Capt|Cmdr|Col|Gen|Lt|Sgt|Rev|Fr|Sra?|Jr|Mme|Mlle"
    r"|Det|Insp|Hr|vs|e\.g|i\.e|(?!I)\p{Lu})\.$"
)


def _in_speech(text: str) -> bool:
    paragraph = text.rpartition("\n")[2]
    opened = sum(map(paragraph.count, '"“”„«»「」'))
    return opened % 2 == 1


class Ending:
    """Passes a reply through until `reached`. Reasoning does not count towards its length."""

    def __init__(self, job: TextJob, starts_in_reasoning: bool = False, opening: str = "") -> None:
        self.reached = False
        self.tokens = 0
        self._target = max(job.target_tokens, job.min_tokens)
        # A speaker may finish, unless that risks running into the hard limit.
        self._patience = (self._target + job.max_tokens) // 2
        self._until = regex.compile(job.until) if job.until else None
        self._story = ReasoningFilter(starts_in_reasoning)
        self._text = opening
        self._passed = len(opening)

    def feed(self, piece: str, tokens: int = 1) -> str:
        """Return what may be passed on. Spaces wait for the word after them."""
        if self.reached:
            return ""
        before = self._story.text
        self._story.feed(piece)
        self._text += piece
        end = len(self._text.rstrip())
        if self._story.text != before or (before and piece.isspace()):
            due = self.tokens + tokens > self._target
            if due and (found := self._sentence_end()) is not None:
                self.reached, end = True, found
            elif self._until and self._until.search(self._story.text):
                self.reached = True
            self.tokens += tokens
        passed = self._text[self._passed : end]
        self._passed += len(passed)
        return passed

    def _sentence_end(self) -> int | None:
        for match in _END.finditer(self._text, max(self._passed - 16, 0)):
            head = self._text[: match.end()]
            if match.end() < self._passed or _ABBREVIATION.search(head[-12:]):
                continue
            if not self._story.text.endswith(self._text[match.end() :]):
                continue  # It lies in a reasoning block.
            if self.tokens >= self._patience or not _in_speech(head):
                return match.end()
        return None
