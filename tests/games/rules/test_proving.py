from games.rules.commands import Ask, Caption, Finish, GiveVerdict, Leave, Say, Speak, Tick
from games.rules.events import Started
from games.rules.formats import PROVE, QUESTIONER
from games.rules.play import next_deadline
from games.rules.projection import transcript_of
from games.rules.state import Setup, replay
from tests.games.rules.test_play import PEOPLE, Game, talked

TYPED = Setup(PROVE, (None, QUESTIONER), "prove", may_be_rated=False)
SPOKEN = Setup(PROVE, (None, QUESTIONER), "prove", False, "voice", True, ("/mine", "/its"))


def asked(setup=TYPED, **line):
    game = Game(setup)
    game.events = [Started(0, ends_at=900, verdicts_until=900, opener=1)]
    game.state = replay(setup, game.events)
    return game.do(Ask(1, "What did you eat?", 1, answer_by=121, **line))


def ending(game):
    assert game.state.finished
    return "revealed" in game.types(0), game.frames(0)[-1]["reason"]


def test_the_player_is_the_only_witness_and_is_told_who_asks():
    game = asked().do(Say(0, "toast"))
    started, message, question, _ = game.frames(0)
    assert PROVE.witnesses == [0]
    assert (started["role"], started["agent"], started["questions"]) == ("witness", QUESTIONER, 5)
    assert (message["from"], question["number"]) == ("judge", 1)
    assert question["answer_by"] == "1970-01-01T00:02:01.000Z"
    assert transcript_of(TYPED, 0, game.events).said_by("B") == ["toast"]
    assert game.refusal(GiveVerdict(0, 90, human=True)) == "not_a_judge"


def test_either_side_may_call_for_the_verdict_once_there_is_an_answer():
    assert asked().refusal(Finish(0)) == "too_early"
    assert ending(asked().do(Say(0, "toast"), Finish(0))) == (True, "finished")
    game = asked().do(Say(0, "toast"), Finish(1))
    assert ending(game) == (True, "answered")
    assert (game.frames(0)[-2]["truth"], game.frames(0)[-2]["rated"]) == ({}, False)
    assert game.refusal(Say(0, "and jam")) == "closed"


def test_no_other_format_can_be_finished():
    assert talked(PEOPLE).refusal(Finish(0)) == "wrong_format"


def test_silence_ends_it_with_a_verdict_on_whatever_was_said():
    game = asked()
    assert next_deadline(game.state) == 121
    assert not game.do(Tick(), at=120.9).state.finished
    assert ending(game.do(Tick(), at=121)) == (False, "silence")

    game = asked().do(Say(0, "toast"), at=100)
    assert next_deadline(game.state) == 900
    assert not game.do(Tick(), at=121).state.finished
    assert ending(game.do(Ask(1, "Why?", 1, 250), at=130).do(Tick(), at=250)) == (True, "silence")


def test_no_question_outlasts_the_round():
    game = asked().do(Say(0, "toast")).do(Ask(1, "Why?", 1, 1000), at=880)
    assert next_deadline(game.state) == 900
    assert ending(game.do(Tick(), at=900)) == (True, "time_up")


def test_a_nudge_keeps_the_deadline_and_gives_way_to_an_answer():
    nudge = Ask(1, "No rush.", 1, 121, is_nudge=True)
    assert next_deadline(asked().do(nudge, at=61).state) == 121
    assert asked().do(Say(0, "toast"), nudge).types(0) == ["started", "message", "question", "message"]


def test_leaving_ends_it_with_no_reveal():
    assert ending(asked().do(Say(0, "toast"), Leave(0))) == (False, "left")


def test_a_spoken_question_comes_with_its_words_and_the_end_waits_for_the_last_caption():
    game = asked(SPOKEN, clip="question", seconds=2)
    _, message, caption, _ = game.frames(0)
    assert (message["audio"], caption["of"], caption["text"]) == ("/mine/2", 2, "What did you eat?")
    assert game.refusal(Say(0, "toast")) == "wrong_medium"
    game.do(Speak(0, "answer", 1, began_at=1), Finish(0))
    assert game.state.is_over and not game.state.finished and next_deadline(game.state) is None
    assert ending(game.do(Caption(0, "answer", "toast"))) == (True, "finished")
