"""A client that does as the protocol says after a fault: reconnect with `after`, and send again."""

import time

from websockets.exceptions import WebSocketException


def say_despite_faults(chair, text, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            answer = chair.ask("say", id=text, text=text)
            if answer["type"] == "ack":
                return
            assert answer["code"] == "unavailable", answer
        except (OSError, WebSocketException):
            try:
                chair.reconnect()
            except (OSError, WebSocketException):
                time.sleep(0.1)
    raise AssertionError(f"{text!r} was never acknowledged")


def assert_whole(chair, speaker, texts):
    """Every event once and in order, with just these messages from that speaker."""
    if texts[-1] not in chair.heard(speaker):
        chair.expect("message", text=texts[-1], **{"from": speaker})
    assert chair.heard(speaker) == texts
    assert [frame["seq"] for frame in chair.events] == list(range(1, len(chair.events) + 1))
