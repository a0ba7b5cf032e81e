import io
import logging

from daemon.observe import repeats
from rigs.waiting import until


def logger():
    stream, log = io.StringIO(), logging.Logger("test")
    log.addHandler(repeats.SummingHandler(stream))
    return log, lambda: stream.getvalue().splitlines()


def test_repeats_are_summed_and_other_lines_all_appear(monkeypatch):
    monkeypatch.setattr(repeats, "PERIOD_S", 3600)
    log, lines = logger()
    for port in range(40_000, 41_000):
        log.error("no descriptor for port %d", port)
    for channel in range(20):
        log.warning("channel %d is late", channel)
        log.info("aired")
    assert len(lines()) == 5 + 40
    log.handlers[0].close()
    assert lines()[45:] == ["995 more times: no descriptor for port 40999"]


async def test_the_sum_comes_by_itself_and_the_error_is_then_shown_again(monkeypatch):
    monkeypatch.setattr(repeats, "PERIOD_S", 0.05)
    log, lines = logger()
    record = log.makeRecord("test", logging.ERROR, "", 0, "broken", (), None)
    with log.handlers[0].lock:
        for _ in range(8):
            log.handle(record)
    await until(lambda: "3 more times: broken" in lines(), "the sum")
    log.handle(record)
    assert lines()[5:] == ["3 more times: broken", "broken"]
