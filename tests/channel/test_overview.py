from daemon.api.status import ChannelStatus, ModelStatus, NextSlot
from daemon.app.overview import card_for, overall_state, quiet_card


def models(text="healthy", image="healthy", detail=""):
    states = {"text": text, "image": image}
    return {kind: ModelStatus(state, "any", 1, 0, detail=detail) for kind, state in states.items()}


def test_the_card_tells_of_loading_and_of_long_silence():
    loading = card_for("A fox.", models("loading", detail="downloading a/b: 5 of 20 MB"), *[0] * 3)
    assert (loading.title, loading.detail) == ("A fox.", "Waking the storyteller … 25%")
    assert card_for("A fox.", models("rebuilding", "down"), True, True, 2) is None
    assert "go on shortly" in card_for("A fox.", models(), True, True, 11).title
    assert "go on shortly" in card_for("A fox.", models("down"), True, True, 0).title


def test_a_card_tells_the_public_nothing_of_the_machinery():
    for state in ("loading", "healthy", "rebuilding", "fallback", "down"):
        for on_air, silent_s in ((False, 0), (True, 60)):
            found = models(state, detail="downloading a/b: 5 MB")
            card = card_for("A fox.", found, on_air, False, silent_s)
            assert card.detail in ("", "Waking the storyteller …", "Writing …")


def test_a_planned_silence_is_no_fault_and_its_card_says_what_follows():
    quiet = ChannelStatus(0, 5, 0, 0, quiet=True)
    assert overall_state(models(), {"main": quiet}, True) == "on_air"
    back = NextSlot("1970-01-02T08:00:00+09:00", "book", "Book hour")
    cards = [quiet_card(off, back, now) for off, now in ((True, 0), (False, 0), (True, -9000))]
    assert [(card.title, card.detail) for card in cards] == [
        ("Off the air", "Back at 08:00 · Book hour"),
        ("Book hour", "Starts at 08:00"),
        ("Off the air", "Back at 08:00, 1970-01-02 · Book hour"),
    ]


def test_dead_air_is_degraded_even_with_healthy_models():
    def state(buffer_s, aired):
        return overall_state(models(), {"main": ChannelStatus(buffer_s, aired, 0, 0)}, True)

    assert [state(0, 0), state(9, 1), state(0, 1)] == ["starting", "on_air", "degraded"]


def test_a_rerun_or_a_missing_voice_is_degraded_and_shows_no_card():
    for trouble in ({"rerun": True}, {"unspoken": True}):
        channel = ChannelStatus(30, 5, 0, 0, **trouble)
        assert overall_state(models(), {"main": channel}, True) == "degraded"
    assert card_for("A fox.", models("down"), True, True, 0, playing=True) is None
