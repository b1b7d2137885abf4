import numpy as np
import pytest

from judges import weights
from judges.exhibits import Speech, Turn
from judges.learning import Example, Learner
from judges.protocol import Abstention, NotNow
from judges.voice import caching
from judges.voice.encoder import SETTING, Encoder
from judges.voice.features import features
from judges.voice.head import Head, Heads
from judges.voice.judge import SHIPPED_WEIGHTS, VoiceJudge, chance_of
from judges.voice.windows import MOST, windows_of
from tests.support import audio
from turinggame.core.audio.sound import BYTES_A_SECOND, RATE
from turinggame.core.errors import Invalid, SetupError
from turinggame.core.speech.store import SpeechStore

BUZZ = audio.speech(3)


def clip(sound):
    return Speech((Turn("B", sound),))


@pytest.fixture
def heard(recordings):
    def first(corpus, language="en"):
        found = next(each for each in recordings if (each.corpus, each.language) == (corpus, language))
        return found.heard()[: 7 * BYTES_A_SECOND]

    return first


def test_it_tells_a_person_from_an_engine_and_listens_to_b_alone(with_models, heard):
    person, engine = heard("speech-ami"), heard("tts-edge")
    of_engine = VoiceJudge().judge(Speech((Turn("A", person), Turn("B", b""), Turn("B", engine))))
    assert of_engine.p_human < 0.5 < VoiceJudge().judge(clip(person)).p_human
    assert "machine" in of_engine.reason and "turn 2" in of_engine.reason
    assert of_engine.highlights
    for each in of_engine.highlights:
        assert each.turn == 1 and each.weight < 0
        assert 0 <= each.start < each.end <= len(engine) / BYTES_A_SECOND + 0.01
    # The seconds add up to what the trained head says of the whole.
    whole = Heads.of(weights.read_arrays(SHIPPED_WEIGHTS)).log_odds(features(clip(engine)))
    assert of_engine.p_human == pytest.approx(chance_of(whole), abs=1e-3)


def test_it_abstains_on_portuguese(with_models, heard):
    assert "English" in VoiceJudge().judge(clip(heard("people-yourtts", "pt"))).reason


HISS = audio.pcm_of(np.random.default_rng(0).normal(0, 0.1, 5 * RATE))


@pytest.mark.parametrize(
    "speech",
    [
        Speech(),
        clip(b"\0"),
        clip(bytes(5 * BYTES_A_SECOND)),
        clip(HISS),
        clip(BUZZ[: BYTES_A_SECOND // 2 + 1]),
        Speech((Turn("A", BUZZ),)),
    ],
)
def test_it_abstains_on_too_little_speech_with_no_model_to_hand(speech):
    assert VoiceJudge().judge(speech) == Abstention("They said too little aloud to judge.")
    assert features(speech) is None


def test_a_long_dialogue_is_sampled_from_end_to_end():
    turns = [window.turn for window in windows_of(Speech((Turn("B", BUZZ),) * 50))]
    assert (len(set(turns)), turns[0], turns[-1]) == (MOST, 0, 49)


def test_without_its_models_it_will_answer_later():
    with pytest.raises(NotNow, match="TURINGGAME_OFFLINE"):
        VoiceJudge().judge(clip(BUZZ))


def test_without_the_voice_extra_it_says_so(monkeypatch):
    monkeypatch.setattr("judges.voice.models.find_spec", lambda name: None)
    with pytest.raises(NotNow, match="voice extra"):
        VoiceJudge().judge(clip(BUZZ))


def test_a_damaged_encoder_is_named_with_its_cure():
    for model in Encoder.chosen().layers:
        (folder := SpeechStore().path(model)).mkdir(parents=True)
        (folder / "blocks.npz").write_bytes(b"PK\3\4 cut short")
    with pytest.raises(NotNow, match="turinggame models remove encoder-"):
        features(clip(BUZZ))


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("wav2vec2-base:conv2", "were trained on .* but TURINGGAME_VOICE_ENCODER is wav2vec2-base:conv2"),
        ("hubert:block1", "no encoder 'hubert'"),
        ("whisper-tiny:block9", "no layer 'block9'"),
    ],
)
def test_an_encoder_that_the_weights_do_not_fit_is_refused(monkeypatch, setting, complaint):
    monkeypatch.setenv(SETTING, setting)
    with pytest.raises(SetupError, match=complaint):
        VoiceJudge().judge(clip(BUZZ))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"judge": "style"}, "not hold a voice judge's"), ({"encoder": "wav2vec2-base:conv2"}, "do not fit")],
)
def test_other_weights_are_refused(tmp_path, change, complaint):
    weights.write(tmp_path / "other.npz", weights.read_arrays(SHIPPED_WEIGHTS), VoiceJudge().card | change)
    with pytest.raises(SetupError, match=complaint):
        VoiceJudge(tmp_path / "other.npz").judge(clip(BUZZ))


def test_it_learns_from_its_own_weights_and_keeps_no_voice(with_models, heard, tmp_path):
    judge, person, engine = VoiceJudge(), clip(heard("speech-ami")), clip(heard("tts-edge"))
    assert isinstance(judge, Learner)
    # The wrong way round, so that it has something to learn.
    examples = [Example(person, False, "one", "rounds"), Example(engine, True, "other", "rounds")]
    judge.learn([*examples, Example(Speech(), True, "mute", "rounds")], out := tmp_path / "new.npz")
    old, new = (Head.of(weights.read_arrays(path)) for path in (SHIPPED_WEIGHTS, out))
    assert new.log_odds(features(person)) < old.log_odds(features(person))
    assert new.log_odds(features(engine)) > old.log_odds(features(engine))
    assert np.corrcoef(old.weights, new.weights)[0, 1] > 0.5
    taught = judge.with_weights(out)
    assert taught.version != judge.version and taught.card["corpora"] == judge.card["corpora"]
    assert [path.name for path in caching.folder().iterdir()] == ["heard"]
    with pytest.raises(Invalid, match="both people and machines"):
        judge.learn(examples[:1], out)
