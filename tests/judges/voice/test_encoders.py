import json

import numpy as np
import pytest

from judges.voice.encoder import Encoder
from judges.voice.features import frames_of
from judges.voice.windows import Window
from tests.support import audio
from tests.support.models import link_test_model
from turinggame.cli import main
from turinggame.core.speech.catalogue import ENCODERS
from turinggame.core.speech.store import SpeechStore


@pytest.mark.parametrize("tap", ["whisper-tiny:block2", "wav2vec2-base:block2"])
def test_an_encoder_keeps_only_its_first_blocks_and_hears_a_change(tap):
    encoder, store = Encoder.named(tap), SpeechStore()
    [model] = encoder.layers
    link_test_model(store, model)
    assert sum(path.stat().st_size for path in store.files(model)) < model.download_bytes / 3
    [one], [other] = (frames_of(Window(0, 0, audio.speech(1, seed)), encoder) for seed in (0, 1))
    assert one.shape in [(frames, encoder.size // 2) for frames in (49, 50)]
    assert np.isfinite(one).all() and not np.allclose(one, other, atol=0.01)


def test_the_models_command_lists_and_fetches_them(with_models, capsys):
    assert not main(["models", "fetch", "voice-judge"])
    assert str(with_models) in capsys.readouterr().out
    main(["models", "--json"])
    states = {row["model"]: row["state"] for row in json.loads(capsys.readouterr().out)}
    assert {model.alias for model in ENCODERS} <= states.keys()
    assert {states[model.alias] for model in Encoder.chosen().needs} == {"fetched"}
    assert main(["models", "use", ENCODERS[0].alias]) == 2
    assert "TURINGGAME_VOICE_ENCODER" in capsys.readouterr().err
