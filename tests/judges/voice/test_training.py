from collections import defaultdict

import numpy as np
import pytest

from judges.voice import corpora, folds, rooms, training
from judges.voice.encoder import Encoder
from judges.voice.folds import Clips
from judges.voice.gathering import _row
from judges.voice.head import equal_shares
from judges.voice.judge import VoiceJudge
from tests.support.audio import samples_of
from tests.support.shared import shared_data
from turinggame.core.errors import SetupError


def made_up_clips():
    """The first feature tells the kind, and the rest only the clip, which is in four forms."""
    random, rows = np.random.default_rng(0), []
    for corpus in (*corpora.FOLDERS, "piper"):
        for number in range(30):
            human = number % 2 == 0 if corpus in corpora.PAIRS else corpus.startswith(("speech", "people"))
            speaker = f"reader {number // 2}" if corpus in corpora.PAIRS else f"{corpus} {number % 5}"
            vector = random.normal([6 * human] + [0] * 19).astype(np.float32)
            speaker += corpus * (number >= 10)
            rows += [(vector, human, f"{corpus}/{number}", corpus, speaker, room) for room in ROOMS]
    return Clips(*map(np.array, zip(*rows, strict=True)))


ROOMS = ("clean", "made-up", "real", "brief")


def balanced(trial):
    right = [
        [(o.p_human >= 0.5) == kind for o in trial.outcomes if o.human == kind] for kind in (True, False)
    ]
    return np.mean(list(map(np.mean, right)))


def test_the_trials_find_a_real_cue_and_none_in_shuffled_labels_or_shortcuts(monkeypatch, tmp_path):
    clips = made_up_clips()
    monkeypatch.setattr(training, "gather", lambda *_: (clips, clips.features[:, 1:4]))
    trials = training.trials(tmp_path, lambda sentence: None)
    assert [trial.is_headline for trial in trials].count(True) == 1
    assert len(trials[0].outcomes) == 30 * len(corpora.PEOPLE + corpora.ENGINES)
    assert "shuffled labels" in [trial.setting for trial in trials]
    for trial in trials:
        assert balanced(trial) > 0.9 if trial.judge == "voice" else 0.38 < balanced(trial) < 0.62
    training.train(tmp_path, tmp_path / "new.npz", lambda sentence: None)
    card = VoiceJudge(tmp_path / "new.npz").card
    assert card["encoder"] == Encoder.chosen().name and "speech-ami" in card["corpora"]


def test_a_speaker_who_is_held_out_is_in_no_training_corpus():
    clips = made_up_clips()
    kept = clips.apart_from(clips.of("pairs-vocos"))
    assert "reader 0" in clips.speaker[clips.of("pairs-e1tts")]
    assert "pairs-e1tts" in kept.corpus and "reader 0" not in kept.speaker
    assert set(kept.room) == {"clean", "made-up", "brief"}


def test_held_out_labels_move_neither_weights_nor_threshold():
    clips = made_up_clips()
    held = clips.of("speech-ami", "tts-edge")
    before = folds.left_out(clips, [held])
    clips.human[held] ^= True
    np.testing.assert_array_equal(folds.left_out(clips, [held]), before)


def test_kinds_weigh_the_same_and_so_do_their_sources():
    shares = equal_shares([True, True, True, False], ["big", "big", "small", "big"])
    assert shares.tolist() == [0.125, 0.125, 0.25, 0.5]


def test_a_reader_has_one_name_in_every_corpus(recordings):
    places = defaultdict(set)
    for each in recordings:
        places[each.speaker].add(each.corpus)
    assert places["librivox-1089"] == {*corpora.PAIRS, "people-yourtts"}
    assert "" not in places and len([name for name in places if name.startswith("ami-")]) > 10


def test_a_real_room_is_20_db_below_the_voice(recordings):
    clean = next(each for each in recordings if each.corpus == "tts-edge")
    voice, noisy = map(
        samples_of, (clean.raw(), rooms.in_real_room(clean, shared_data("speech-ami").parent).raw())
    )
    voice *= voice @ noisy / (voice @ voice)
    assert 16 < 20 * np.log10(voice.std() / (noisy - voice).std()) < 20.5


def test_a_cached_row_is_the_same_and_needs_no_model(with_models, recordings, monkeypatch, tmp_path):
    noisy = rooms.in_made_up_room(next(each for each in recordings if each.corpus == "tts-edge"))
    first = _row(noisy, Encoder.chosen())
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    assert np.isfinite(np.frombuffer(first, np.float32)).all() and _row(noisy, Encoder.chosen()) == first


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "Cannot read"),
        ("path\tlabel\n", "lists no clips"),
        ("path\tlabel\na.flac\thuman\n", "no column called seconds"),
        ("path\tlabel\tsource\tspeaker\tseconds\ttranscript\na.flac\trobot\t\t\t1\t\n", "Line 2"),
    ],
)
def test_bad_labels_are_named(tmp_path, text, complaint):
    (tmp_path / "tts-edge").mkdir()
    if text:
        (tmp_path / "tts-edge" / "labels.tsv").write_text(text)
    with pytest.raises(SetupError, match=complaint):
        corpora.recordings(tmp_path, ("tts-edge",))
