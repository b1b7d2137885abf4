import threading

import pytest
from django.db import OperationalError

from games.live import journal, log
from games.live.journal import Write
from games.live.models import Entry, Host, Round, Seat
from games.rules.events import Said
from tests.support.players import friends
from tests.support.site import eventually
from turinggame.core import clock


@pytest.fixture
def chairs(ann, ben, toss):
    toss(to_people=True)
    return friends(ann, ben, "two_party", seconds=1000)


def round_of(chair):
    return Seat.objects.get(pk=chair.round_id).round_id


def answered(site, chair, id):
    def answer():
        try:
            return chair.until(lambda frame: frame["type"] in ("ack", "error") and frame["id"] == id, 0.05)
        except AssertionError:
            return None

    return site.wait_until(answer, step=1)


def test_nothing_is_told_while_the_database_is_away_and_a_retry_is_stored_once(site, chairs, monkeypatch):
    mine, theirs = chairs

    def away(rows):
        raise OperationalError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(log, "insert", away)
        mine.send(type="say", id="m", text="hello")
        assert answered(site, mine, "m")["code"] == "unavailable"
        theirs.flush()
        assert theirs.heard("partner") == []
    mine.send(type="say", id="m", text="hello")
    assert answered(site, mine, "m")["type"] == "ack"
    assert theirs.hear("partner") == "hello"
    assert Entry.objects.filter(words="hello").count() == 1


def test_a_commit_whose_answer_was_lost_is_delivered_once(site, chairs, monkeypatch):
    mine, theirs = chairs
    insert = log.insert

    def stored_then_cut(rows):
        insert(rows)
        monkeypatch.setattr(log, "insert", insert)
        raise OperationalError("the connection dropped")

    monkeypatch.setattr(log, "insert", stored_then_cut)
    mine.send(type="say", id="m", text="hello")
    assert answered(site, mine, "m")["type"] == "ack"
    mine.say("next")
    theirs.expect("message", text="next")
    assert theirs.heard("partner") == ["hello", "next"]


def test_a_stale_writer_is_fenced_off_and_replays(site, chairs):
    mine, theirs = chairs
    seat = Seat.objects.get(pk=mine.round_id)
    log.insert([log.row_of(seat.round_id, 2, Said(clock.now(), seat.number, "by another process"))])
    mine.send(type="say", id="m", text="by this one")
    assert answered(site, mine, "m")["type"] == "ack"
    theirs.expect("message", text="by this one")
    assert theirs.heard("partner") == ["by another process", "by this one"]


def test_one_rounds_bad_write_does_not_fail_its_group(site, ann):
    tables = [log.load(round_of(ann.practise()))[0] for _ in range(3)]
    writes = [
        Write(table, after, [Said(0, 0, "x")], None) for table, after in zip(tables, [1, 0, 1], strict=True)
    ]
    assert journal._commit(writes) == [True, False, True]
    assert Entry.objects.filter(words="x").count() == 2


def test_a_round_is_left_to_its_holder_and_taken_over_when_that_lease_expires(site, chairs):
    other = Host.objects.create(expires_at=clock.as_datetime(clock.now() + 30))
    Round.objects.update(host=other)
    site.wait_until(lambda: not site.hosting._writers, step=1)
    assert Round.objects.get().host == other
    site.wait_until(lambda: site.hosting._writers, step=2)
    assert clock.utcnow() > other.expires_at
    eventually(lambda: not Host.objects.filter(pk=other.pk).exists())
    assert Round.objects.get().was_interrupted
    chairs[0].say("again")
    assert chairs[1].hear("partner") == "again"


def test_a_refused_command_stays_refused_while_a_slow_write_holds_its_answer(site, chairs, monkeypatch):
    mine, theirs = chairs
    insert, writing, go_on = log.insert, threading.Event(), threading.Event()
    mine.say("hello")

    def slow(rows):
        writing.set()
        go_on.wait(30)
        insert(rows)

    for number in range(11):
        mine.say(f"message {number}")
    monkeypatch.setattr(log, "insert", slow)
    theirs.send(type="say", id="slow", text="this takes a while")
    assert writing.wait(30)
    mine.send(type="say", id="m", text="one too many")
    (writer,) = site.hosting._writers.values()
    eventually(lambda: writer._answers)
    site._loop.call_soon_threadsafe(site.clock.jump, 2)
    eventually(lambda: len(writer._answers) >= 3)
    go_on.set()
    assert mine.answer("m")["code"] == "too_fast"
    mine.say("a later one")
    assert not Entry.objects.filter(words="one too many").exists()


def test_a_round_that_cannot_be_read_is_left_for_another_process(site, ann):
    unknown, healthy = ann.practise(), ann.practise()
    Round.objects.filter(pk=round_of(unknown)).update(format="from a later version")
    site.call(lambda: [writer.stop() for writer in list(site.hosting._writers.values())])
    healthy.send(type="say", id="m", text="hello")
    assert answered(site, healthy, "m")["type"] == "ack"
    site.wait(4, step=1)
    assert Round.objects.get(pk=round_of(unknown)).host is None
