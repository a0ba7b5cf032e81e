from hypothesis import given
from hypothesis import strategies as st

from daemon.mqtt.outbox import LATELY_S, MAX_AGE_S, Message, Outbox


def drain(outbox):
    while message := outbox.attempt():
        outbox.sent(message)
        yield message


@given(st.lists(st.tuples(st.integers(0, 12_000), st.booleans(), st.booleans())))
def test_it_is_bounded_ordered_and_accounts_for_every_message(steps):
    outbox, sent = Outbox(10_000), []
    for seq, (size, media, send) in enumerate(steps):
        outbox.put(Message("t", bytes(size), media_type="image/jpeg" if media else None, seq=seq))
        assert outbox.size_bytes <= 10_000
        if send:
            sent += drain(outbox)
    sent += drain(outbox)
    assert (len(sent) + outbox.dropped, outbox.size_bytes) == (len(steps), 0)
    small = [message.seq for message in sent if not message.media_type]
    assert small == sorted(small)


def test_a_message_dropped_in_flight_does_not_take_the_next_with_it():
    outbox, first, second = Outbox(1500), Message("a", bytes(900)), Message("b", bytes(900))
    outbox.put(first)
    assert outbox.attempt() is first
    outbox.put(second)
    outbox.sent(first)
    assert list(drain(outbox)) == [second]


def test_stale_and_undeliverable_messages_are_dropped():
    now = [0.0]
    outbox = Outbox(clock=lambda: now[0])
    outbox.put(Message("stale", b""))
    now[0] = MAX_AGE_S + 1
    outbox.put(Message("poison", b""))
    outbox.put(Message("good", b""))
    assert [outbox.attempt().topic for _ in range(4)] == ["poison"] * 3 + ["good"]
    assert outbox.dropped == 2 and outbox.dropped_lately
    now[0] += LATELY_S
    assert not outbox.dropped_lately
