"""The `record://` output."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from stages.encoding.packets import Packet, Track
from stages.outputs.offload import Offload
from stages.outputs.protocol import OutputContext, OutputStatus, Withdrawal
from stages.outputs.recording.recorder import Recorder
from stages.outputs.recording.shelf import Shelf
from stages.segment import SAMPLE_RATE

_QUOTA_GB = 10.0
_ASK_AHEAD = SAMPLE_RATE * 3 // 10


def _parse(url: str) -> tuple[Path | None, int]:
    """The folder, and the quota in bytes."""
    place, _, query = url.partition(":")[2].partition("?")
    folder = unquote(place[2:])
    if not place.startswith("//") or folder[:1] not in ("", "/") or "\0" in folder:
        raise ValueError("write record://, or record:///an/absolute/folder with three slashes")
    options = parse_qsl(query, keep_blank_values=True)
    if [name for name, _ in options] not in ([], ["quota_gb"]):
        raise ValueError("record:// has one option, quota_gb; write record://?quota_gb=20")
    try:
        quota_gb = float(options[0][1]) if options else _QUOTA_GB
    except ValueError:
        quota_gb = 0
    if not 0.1 <= quota_gb <= 1e6:
        raise ValueError("quota_gb must be a number of gigabytes from 0.1 to 1000000")
    return Path(folder) if folder else None, round(quota_gb * 1e9)


def _shelf(url: str, context: OutputContext) -> Shelf:
    folder, quota = _parse(url)
    return Shelf(folder or context.folder / "recordings", context.channel, quota)


def shelves(urls: Iterable[str], context: OutputContext) -> list[Shelf]:
    """Those of a channel's outputs, and the usual one, which it may have used before."""
    recording = (url for url in urls if url.lower().startswith("record:"))
    return [_shelf(url, context) for url in {"record://", *recording}]


class RecordingOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        self._feed = context.feed
        self._recorder = Recorder(_shelf(url, context), context.video)
        self._offload = Offload(context.feed, self._recorder)
        self._story: int | None = None
        self._ask_at: int | None = None

    @staticmethod
    def check(url: str) -> None:
        _parse(url)

    @property
    def status(self) -> OutputStatus:
        if self._offload.stuck:
            return OutputStatus("record", "retrying", "the disk is not keeping up")
        if self._feed.resting and self._recorder.status.state != "retrying":
            return OutputStatus("record", "resting")
        return self._recorder.status

    @property
    def watched(self) -> bool:
        """It keeps what others have watched."""
        return False

    def withdraw(self, withdrawal: Withdrawal) -> None:
        self._recorder.withdraw(withdrawal)

    async def run(self) -> None:
        await self._offload.run(Track.H264, Track.PCM, Track.SEGMENT, notice=self._ask_for_cuts)

    def _ask_for_cuts(self, packet: Packet) -> None:
        """Have a keyframe fall in a story's closing pause, or else as the next one opens."""
        if packet.aired:
            segment = packet.aired.segment
            story = None if segment.rerun else segment.passage.story
            if story != self._story:
                self._feed.request_keyframe()
            self._story = story
            end = packet.pts + segment.speech.samples
            self._ask_at = end - _ASK_AHEAD if segment.passage.closes_story else None
        elif packet.quiet:
            self._story = self._ask_at = None
        elif packet.track is Track.PCM and self._ask_at is not None:
            if packet.story == "paused":
                self._ask_at += len(packet.data) // 2
            elif packet.pts >= self._ask_at:
                self._ask_at = None
                self._feed.request_keyframe()
