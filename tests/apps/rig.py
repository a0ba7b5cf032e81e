"""Stories in a real store, and a logo."""

from contextlib import closing, contextmanager

from PIL import Image

from daemon.app.directory import StationDirectory
from daemon.config.schema import Config
from daemon.config.sections.history import HistorySettings
from daemon.store.journal import Journal
from daemon.store.store import Store
from tests.playout.media import flat_picture, segment_of, tone

AIRED_AT = "2030-01-02T23:04:05.000+00:00"
PITCHES = (300, 500, 700)


def save_logo(path, colour="red"):
    Image.new("RGB", (90, 90), colour).save(path)
    return path


class Teller:
    def __init__(self, store, history):
        self.store, self.journal, self.seq = store, Journal(store, "main", history), 0

    def tell(self, story, title="The Fox", text="A fox came.", closes=True, seconds=0.71):
        """A segment for each of `PITCHES`."""
        for hz in PITCHES:
            self.seq += 1
            ends = {"opens_story": hz == PITCHES[0], "closes_story": closes and hz == PITCHES[-1]}
            segment = segment_of(
                self.seq, tone(seconds, hz), text=text, story=story, title=title, **ends
            )
            self.journal.voiced(segment)
            self.journal.painted(self.seq, flat_picture("green"))
            self.journal.aired(segment, AIRED_AT)
        self.store.post(lambda db: None).result(60)


@contextmanager
def with_store(station, folder, history=None, **config):
    """Puts a store behind a scripted station's directory, and yields a `Teller` to fill it."""
    with closing(Store(folder)) as store:
        station.directory = StationDirectory(Config(), store)
        station.configure(**config)
        yield Teller(store, history or HistorySettings())
