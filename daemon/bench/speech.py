"""What the voice costs, with its checks and its canary."""

import time

from daemon.bench.rows import Row
from daemon.config.schema import Config
from daemon.workers.host import Host
from daemon.workers.protocol import Load, Request, Run
from stages.faults import Fault
from stages.segment import Line, Speech
from stages.speech.protocol import SpeechJob

_PASSAGE = (
    "The fox came up the path at dusk, with a letter in his mouth. Mira opened the door, and the "
    "wind blew the lamp out. She read the first line twice before she understood it."
)


def measure(config: Config, quick: bool) -> list[Row]:
    load = Load("speech", config.models.speech[0])
    host = Host(load, lambda message: None)

    def ask(request: Request) -> object:
        answer = host.answer(request)
        if isinstance(answer, Fault):
            raise answer
        return answer.value

    ask(load)
    spoken_s, began_s = 0.0, time.process_time()
    for _ in range(1 if quick else 5):
        speech = ask(Run(SpeechJob((Line(_PASSAGE),))))
        assert isinstance(speech, Speech)
        spoken_s += speech.duration_s
    cores = (time.process_time() - began_s) / spoken_s
    note = "the server's own work is not counted" if load.spec.url else ""
    return [Row("speech.core_s_per_aired_s", "Speech", "cores", cores, note=note)]
