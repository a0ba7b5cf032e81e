"""Whether the large writer fits the room that there is for it. No I/O, and it reads no clock."""

from dataclasses import dataclass, replace
from pathlib import Path

from stages.text.protocol import TextSpec
from stages.text.speed import Speed

MOST_BUSY = 0.85
"""The rest of its time refills the buffer after a repair."""
_BUSY_WITH_EASE = 0.5

# What the planner asks of a model, in tokens: for each second on air, and before the first words.
_WRITTEN_PER_S, _READ_PER_S = 5.0, 10.0
_WRITTEN_FIRST, _READ_FIRST = 200, 1500
_FIRST_VOICE_S = 5.0
_FIRST_SPEECH_S = 30.0
# A large model runs closer to the memory's speed than a small one, and has a guesser.
_BEST_CASE = 0.35
# Converting holds 16-bit weights twice over, and the plain model may need 32 bits.
_BYTES_TO_PREPARE, _BYTES_CONVERTED = 4, 2
_BYTES_DOWNLOADED = 2
_CACHE_BYTES = 500_000_000
_CACHED_CHANNELS = 8


@dataclass(frozen=True)
class Room:
    """What the rest of the config leaves to the writer."""

    channels: int
    """Those that invent their story."""
    cores: float
    memory_bytes: float


@dataclass(frozen=True)
class Writer:
    spec: TextSpec
    parameters: float
    converted: bool = False
    speed: Speed | None = None

    @property
    def name(self) -> str:
        return Path(str(self.spec.model)).name

    @property
    def download_bytes(self) -> float:
        return self.parameters * _BYTES_DOWNLOADED

    def memory_bytes(self, channels: int) -> float:
        """The most that it takes from now on."""
        caches = _CACHE_BYTES * min(channels, _CACHED_CHANNELS)
        if self.speed:
            return self.speed.memory_bytes + caches
        if self.converted:
            return self.parameters * _BYTES_CONVERTED + caches
        return self.parameters * _BYTES_TO_PREPARE


def busy_share(speed: Speed, channels: int) -> float:
    """Of its time."""
    return channels * (_WRITTEN_PER_S * speed.write_s + _READ_PER_S * speed.read_s)


def gigabytes(count: float) -> str:
    return f"{max(count, 0) / 1e9:.1f} GB"


def _channels(count: int) -> str:
    return "one channel" if count == 1 else f"{count} channels"


@dataclass(frozen=True)
class Obstacle:
    detail: str
    cure: str
    """What would give the large writer."""
    measured_at: float | None = None
    """Of the timing that it rests on, if any."""


@dataclass(frozen=True)
class Choice:
    """For the first `auto` entry of a list."""

    before: tuple[TextSpec, ...]
    small: Writer
    large: Writer | None
    after: tuple[TextSpec, ...]
    room: Room

    def specs(self, large: bool) -> tuple[TextSpec, ...]:
        """The list to run. The small writer is the large one's fallback."""
        own = (self.large, self.small) if large else (self.small,)
        return (*self.before, *(each.spec for each in own if each), *self.after)

    def measured(self, writer: Writer, speed: Speed | None) -> "Choice":
        timed = replace(writer, speed=speed)
        return replace(self, small=timed) if writer is self.small else replace(self, large=timed)

    def same_terms_as(self, other: "Choice") -> bool:
        """In all that a reload can change."""
        return (self.specs(large=True), self.room) == (other.specs(large=True), other.room)

    @property
    def only_just_fits(self) -> bool:
        speed = self.large.speed if self.large else None
        return speed is not None and busy_share(speed, self.room.channels) > _BUSY_WITH_EASE

    @property
    def next_to_time(self) -> Writer:
        """The small one comes first, as its speed may spare a machine the download."""
        large = self.large
        hopeful = large and not self.obstacle and (self.small.speed or large.converted)
        return large if large and (hopeful or large.speed) else self.small

    @property
    def speaks_in_time(self) -> bool:
        """Whether the large writer may start a channel that has no story stored."""
        if not (speed := self.large and self.large.speed):
            return False
        planning_s = _WRITTEN_FIRST * speed.write_s + _READ_FIRST * speed.read_s
        return speed.load_s + self.room.channels * planning_s + _FIRST_VOICE_S <= _FIRST_SPEECH_S

    @property
    def fits_off_air(self) -> bool:
        """With no clock to keep up with, only memory counts."""
        wanted = self.large and (self.large.speed or not self.before)
        return bool(wanted) and not self.lack_of_memory

    @property
    def ready(self) -> bool:
        """The large writer has been measured, and fits."""
        return bool(self.large and self.large.speed and not self.obstacle)

    @property
    def worth_preparing(self) -> bool:
        """A fallback does not earn a download of gigabytes."""
        return bool(self.large and not (self.before or self.obstacle))

    @property
    def obstacle(self) -> Obstacle | None:
        return self.lack_of_memory or self._lack_of_speed

    @property
    def lack_of_memory(self) -> Obstacle | None:
        large, room = self.large, self.room
        if large is None or (needed := large.memory_bytes(room.channels)) <= room.memory_bytes:
            return None
        to = "run" if large.speed or large.converted else "be prepared"
        return Obstacle(
            f"{large.name} needs {gigabytes(needed)} of memory to {to}, "
            f"and {gigabytes(room.memory_bytes)} are left for it",
            f"{gigabytes(needed - room.memory_bytes)} more memory",
        )

    @property
    def _lack_of_speed(self) -> Obstacle | None:
        large, small, room = self.large, self.small, self.room
        if large and large.speed:
            speed, writes = large.speed, "writes"
        elif large and small.speed and small.parameters:
            slower = max(_BEST_CASE * large.parameters / small.parameters, 1)
            write_s, read_s = slower * small.speed.write_s, slower * small.speed.read_s
            speed = replace(small.speed, write_s=write_s, read_s=read_s)
            writes = f"would, going by {small.name}, write at most"
        else:
            return None
        busy = busy_share(speed, room.channels)
        if busy > MOST_BUSY:
            rate, short = 1 / speed.write_s, busy / MOST_BUSY
            carried = int(room.channels / short)
            fewer = f", or at most {_channels(carried)}" if carried and large.speed else ""
            return Obstacle(
                f"{large.name} {writes} {rate:.1f} tokens/s here, "
                f"and {_channels(room.channels)} would need {rate * short:.1f}",
                f"a processor or GPU that is {short:.1f} times as quick{fewer}",
                speed.at,
            )
        if (cores := busy * speed.cores) > room.cores:
            return Obstacle(
                f"{large.name} needs {cores:.1f} cores for {_channels(room.channels)}, "
                f"and {max(room.cores, 0):.1f} are left for it",
                "more cores",
                speed.at,
            )
        return None

    @property
    def why(self) -> str:
        """For people: which writer this machine gets, as far as that is known."""
        small, large, room = self.small.name, self.large, self.room
        if large is None:
            return f"{small} writes, as there is no other to choose"
        if obstacle := self.obstacle:
            return f"{small} writes, because {obstacle.detail}"
        if large.speed:
            return (
                f"{large.name} fits: it writes {1 / large.speed.write_s:.1f} tokens/s here, "
                f"{_channels(room.channels)} would take "
                f"{busy_share(large.speed, room.channels):.0%} of its time, and it needs "
                f"{gigabytes(large.memory_bytes(room.channels))} of the "
                f"{gigabytes(room.memory_bytes)} that are left for it"
            )
        if self.before:
            return f"{small} is the fallback, since a fallback's {large.name} is not prepared"
        return f"{small} writes until {large.name} has been downloaded, tuned and timed"

    @property
    def why_off_air(self) -> str:
        if self.large and self.fits_off_air:
            return f"{self.large.name} writes, since it fits in memory and nobody waits for it"
        return self.why
