from daemon.api.trend import SPANS_S, STEPS
from daemon.observe.trends import Trends


def test_every_span_keeps_the_worst_of_each_step_and_leaves_gaps_empty():
    now = 0.0
    trends = Trends(lambda: now)
    for now, value in [(0, 40), (1, 3), (2, 30), (11, 20)]:  # noqa: B007
        trends.buffered("main", value)
        trends.worked("text", value)
    recent, week = trends.over("10m"), trends.over("7d")
    assert (recent.step_s, recent.buffer_s["main"]) == (5, [None] * 117 + [3, None, 20])
    assert recent.stage_s["text"][-3:] == [40, None, 20]
    assert (week.buffer_s["main"][-2:], week.stage_s["text"][-2:]) == ([None, 3], [None, 40])
    trends.forget("main")
    assert trends.over("10m").buffer_s == {}


def test_a_month_leaves_only_each_spans_last_steps():
    now = 0
    trends = Trends(lambda: now)
    for now in range(0, 30 * 86_400, 120):
        trends.buffered("main", now)
    assert trends.over("7d").buffer_s["main"][0] > now - SPANS_S["7d"]
    assert [len(steps) for steps in trends._buffers["main"]._steps.values()] == [STEPS] * 4
