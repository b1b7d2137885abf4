"""The sources beyond the first ones: their splits, their labels, and the files that hold them."""

import json
from collections import defaultdict

import pytest

from judges.splits import chitchat_split
from judges.training import chat_rooms, machine_chats, shipped_pack
from judges.training.machine_chats import Card, Record
from judges.training.other_sides import OtherSides
from judges.training.sources import training_part
from scripts.machine_chats.askers import askers
from scripts.machine_chats.neural import first_message
from scripts.machine_chats.record import interview
from tests.support.shared import shared_data
from turinggame.core.errors import SetupError
from turinggame.core.transcript import Message

CARD = Card("Parrot", "Parrots", "machine-written by a test", "MIT", 0.1)
CONVERSATIONS = {"one": {"messages": [[{"sender": "x", "text": "hi there"}]]}}


@pytest.fixture(scope="module")
def machines(conversations):
    return machine_chats.sources(machine_chats.SHIPPED, conversations)


def messages_of(conversation):
    return [message for turn in conversation["messages"] for message in turn]


def part_of(sender):
    return {"train": training_part(sender), "test": "test", "play": None}[chitchat_split(sender)]


def test_all_that_a_model_wrote_is_labelled_machine(machines):
    assert {"Claude", "NLTK bots"} <= {source.corpus for source in machines}
    for source in [*machines, shipped_pack.large_model_sides()]:
        assert not source.human
        assert source.credit.startswith("machine-written")


def test_a_machine_answers_one_person_of_its_own_part_and_none_of_the_play_split(conversations):
    checked = 0
    for path in machine_chats.SHIPPED.glob("*.jsonl"):
        for record in map(json.loads, path.read_text().splitlines()[1:]):
            if record["chitchat"]:
                messages = messages_of(conversations[record["chitchat"]])
                (sender,) = {messages[at]["sender"] for who, at in record["lines"] if who == "A"}
                assert part_of(sender) == record["part"]
                checked += 1
    assert checked > 300


def test_no_speaker_is_in_two_parts(machines, people):
    parts = defaultdict(set)
    for source in [*machines, *people]:
        for chat in source.chats:
            parts[source.corpus, chat.speaker].add(chat.part)
    assert {len(found) for found in parts.values()} == {1}


def test_the_shipped_pack_is_only_scored_and_leaves_with_its_author(machines):
    pack = shipped_pack.large_model_sides()
    assert {chat.part for chat in pack.chats} == {"test"}
    assert pack.share == 0
    assert pack.corpus in {source.corpus for source in machines}


def test_the_other_side_of_a_persons_chat_is_never_from_another_split(conversations, people):
    other_sides = OtherSides(shared_data("topical-chat").parent, conversations, people[0])
    splits = defaultdict(set)
    for conversation in conversations.values():
        for message in messages_of(conversation):
            splits[message["text"]].add(chitchat_split(message["sender"]))
    asked = 0
    for chat in people[0].chats[:150]:
        transcript = other_sides.transcript(chat)
        assert tuple(transcript.said_by("B")) == chat.messages
        for text in splits.keys() & transcript.said_by("A"):
            assert chitchat_split(chat.speaker) in splits[text]
            asked += 1
    assert asked > 100


def test_a_recording_holds_numbers_for_peoples_lines_and_reads_back(conversations, tmp_path):
    asked = askers(dict(list(conversations.items())[:400]), "a seed", chats=7, turns=3)
    records = interview(lambda chats: [f"reply to {len(chat.messages)}" for chat in chats], asked)
    machine_chats.write(tmp_path / "parrot.jsonl", CARD, records)
    (source,) = machine_chats.sources(tmp_path, conversations)
    assert all(type(text) is int for record in records for who, text in record.lines if who == "A")
    for asker, chat in zip(asked, source.chats, strict=True):
        assert chat.messages == ("reply to 1", "reply to 3", "reply to 5")
        assert chat.transcript.said_by("A") == list(asker.lines.values())
        assert chat.part == asker.part


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "parrot.jsonl"
    machine_chats.write(path, CARD, [Record("fit", "one", [("A", 0), ("B", "hello")])])
    path.write_text(path.read_text() + "\n", encoding=encoding, newline="\r\n")
    (source,) = machine_chats.sources(tmp_path, CONVERSATIONS)
    assert source.chats[0].transcript.messages == (Message("A", "hi there"), Message("B", "hello"))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (Record("play", None, [("B", "hi")]), "`part` must be"),
        (Record("fit", "one", [("B", 0)]), "each of `lines`"),
        (Record("fit", "one", [("A", 1)]), "each of `lines`"),
        (Record("fit", "two", [("A", 0)]), "no conversation 'two'"),
    ],
)
def test_a_bad_chat_is_refused_by_its_line(tmp_path, record, cause):
    machine_chats.write(tmp_path / "parrot.jsonl", CARD, [record])
    with pytest.raises(SetupError, match=f"Line 2 of .*{cause}"):
        machine_chats.sources(tmp_path, CONVERSATIONS)


@pytest.mark.parametrize(
    ("text", "message"),
    [(" Sure. Why not\nSam: ok", "Sure. Why not"), ("Yes! I went to the", "Yes!"), ("Alex: hey", "hey")],
)
def test_a_models_text_is_cut_to_one_message(text, message):
    assert first_message(text) == message


def test_chat_rooms_are_optional_only_scored_and_keep_only_what_adults_typed(tmp_path):
    assert chat_rooms.sources(tmp_path / "missing") == []
    typed = ["one 10-19-20sUser9", "two", ".seen bob", "25 m pm me", "three", "four"]
    for room in ("20s", "teens"):
        posts = [("System", "JOIN"), *(("Statement", text) for text in typed)]
        xml = "".join(f'<Post class="{kind}" user="{room}">{text}<terminals/></Post>' for kind, text in posts)
        (tmp_path / f"10-19-{room}_7posts.xml").write_text(f"<Session>{xml}</Session>")
    (source,) = chat_rooms.sources(tmp_path)
    assert [(chat.part, chat.messages) for chat in source.chats] == [
        ("test", ("one", "two", "three", "four"))
    ]
    (tmp_path / "10-19-20s_7posts.xml").write_text("<Session>")
    with pytest.raises(SetupError, match=r"Cannot read .*20s_7posts"):
        chat_rooms.sources(tmp_path)


def test_a_source_with_no_share_has_only_a_test_part(machines):
    (sealed,) = (source for source in machines if not source.share)
    assert sealed.corpus == "GPT-2"
    assert {chat.part for chat in sealed.chats} == {"test"}
