"""What the daemon reports. `dataclasses.asdict` gives the JSON of a value with no `as_json`."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from stages.outputs.protocol import OutputStatus

Kind = Literal["text", "image", "speech", "moderation", "rating"]
ModelState = Literal["loading", "healthy", "rebuilding", "fallback", "down", "resting"]
Economy = Literal["full", "no_motion", "fewer_pictures"]


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class ModelStatus:
    state: ModelState
    backend: str
    pid: int | None
    rebuilds: int
    model: str | None = None
    detail: str = ""
    """For people: progress while loading; otherwise what is wrong and what to do."""
    runtime: str = ""
    """What runs a local model, such as `onnxruntime int8`."""
    tuning: str = ""
    """For people: the conversion's progress, or why the tuned model is not in use."""
    replicas: int = 1
    replicas_ready: int = 0
    choice: str = ""
    """For people: what `model: auto` has chosen, and why."""


@dataclass(frozen=True)
class PollOption:
    option: int
    """Counted from 1."""
    text: str
    votes: int


@dataclass(frozen=True)
class PollStatus:
    id: str
    question: str
    options: tuple[PollOption, ...]
    left_s: int
    """It stands still in a pause, and falls with a skip."""
    winner: int | None
    """The option that the story takes. Null while the poll is open."""
    url: str = ""
    """Of the page to vote on, as in the QR code."""


@dataclass(frozen=True)
class ShowStatus:
    name: str
    """As `play` takes it."""
    title: str
    ready: bool = False
    """It is on air, or its opening has been made, so that it can start at once."""


@dataclass(frozen=True)
class NextSlot:
    """The schedule's next change."""

    at: str
    """With the offset of the configured time zone."""
    show: str | None
    """A show's name, `off`, or null for the channel's own stories."""
    title: str
    """The show's. Empty for the other two."""


@dataclass(frozen=True)
class ChannelStatus:
    buffer_s: float
    segments_aired: int
    dead_air_s: float
    viewers: int
    paused: bool = False
    title: str = ""
    text: str = ""
    """Of the segment on air."""
    outputs: tuple[OutputStatus, ...] = ()
    economy: Economy = "full"
    """What the channel has given up because the machine is too slow."""
    rerun: bool = False
    """A rerun is on air. `buffer_s` counts live story alone."""
    rerun_s: float = 0.0
    """Time spent on reruns."""
    reserve_s: float = 0.0
    """How much there is to rerun."""
    unspoken: bool = False
    """The segment on air has captions but no voice."""
    segments_unspoken: int = 0
    approval: bool = False
    """Suggestions are held until they are approved."""
    suggestions_held: int = 0
    story: int | None = None
    """The number of the story on air."""
    dumps: int = 0
    """How many stories were dumped since the start."""
    votes: bool = False
    """The channel holds polls."""
    poll: PollStatus | None = None
    """The one that is open, or has just closed."""
    resting: bool = False
    """The channel is on demand and nobody is there, so it holds its place."""
    show: str | None = None
    """The name of the show on air, `off`, or null for the channel's own stories."""
    show_title: str = ""
    """Empty for `off` and for the channel's own stories."""
    shows: tuple[ShowStatus, ...] = ()
    next_slot: NextSlot | None = None
    """Null if the schedule never changes the show."""
    quiet: bool = False
    """A card is on air as planned: the channel is off, or waits for its next show."""
    stories_to_play: int = 0
    """What is left of a `play` command, counting the story on air."""
    channel_title: str = ""
    """The channel's `title`, or else its name."""
    logo_url: str | None = None
    """Of its `logo`, as a PNG. It changes when the logo does."""
    idle: bool = False
    """No segment is under way, not even a paused one."""


@dataclass(frozen=True)
class Status:
    state: Literal["starting", "on_air", "degraded"]
    models: dict[Kind, ModelStatus]
    channels: dict[str, ChannelStatus]
    warnings: tuple[str, ...] = ()
    """Trouble outside the models, such as a full disk or a broker that is down."""


@dataclass(frozen=True)
class Incident:
    id: str
    at: str
    model: Kind
    backend: str
    fault: str
    detail: str
    input: str
    """The input that failed; empty if the model was idle."""
    remedy: str
    """The last one tried."""
    remedies: tuple[str, ...] = ()
    """All that were tried, in order."""
    repair_s: float | None = None
    rejected: str = ""
    """The media type of the output that was refused, if one was kept."""
    interrupted: bool = False
    """The daemon stopped before the repair was done."""


@dataclass(frozen=True)
class SegmentReport:
    """A segment that has aired."""

    channel: str
    seq: int
    text: str
    duration_s: float
    aired_at: str
    image_url: str | None
    audio_url: str
    image_backend: str | None
    story: int
    title: str
    rerun: bool = False
    """It has aired before, under an earlier `seq`."""
    unspoken: bool = False
    """No voice could be had, so it has captions alone."""


@dataclass(frozen=True)
class StoryEvent:
    event: Literal["started", "ended"]
    story: int
    title: str
    show: str | None
    """Null for the channel's own stories."""


@dataclass(frozen=True)
class HeldSuggestion:
    """A stranger's words, which only an operator may see."""

    id: str
    text: str
    sender: str

    def as_json(self) -> dict[str, str]:
        return {"id": self.id, "text": self.text, "from": self.sender}


@dataclass(frozen=True)
class BufferedPassage:
    """Text that is written and has not aired."""

    id: int
    """For its picture. It is not the `seq` that it will air under."""
    story: int
    title: str
    text: str
    scene: str
    """What its picture is to show."""
    duration_s: float
    """An estimate, until it is spoken."""
    has_picture: bool


@dataclass(frozen=True)
class DumpedPassage:
    story: int
    text: str
    scene: str
    aired_at: str | None
    """Null if it was still in the buffer."""


@dataclass(frozen=True)
class DumpReport:
    """What one `dump` removed."""

    story: int
    title: str
    at: str
    by: str
    passages: tuple[DumpedPassage, ...]
    left_out: int
    """How many earlier passages the log had no room for."""


@dataclass(frozen=True)
class StorySummary:
    """A story, as far as it has aired."""

    number: int
    title: str
    finished: bool
    last_seq: int
    aired_at: str
    """Of its last segment."""

    @property
    def day(self) -> str:
        """In UTC."""
        return self.aired_at[:10]

    def day_in(self, timezone: str | None) -> str:
        """`None` is the machine's zone."""
        zone = ZoneInfo(timezone) if timezone else None
        return f"{datetime.fromisoformat(self.aired_at).astimezone(zone):%Y-%m-%d}"
