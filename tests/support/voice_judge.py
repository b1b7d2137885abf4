"""The voice judge's real models, downloaded once, for tests."""

from pathlib import Path

from judges.voice.judge import VoiceJudge
from tests.support.models import link_test_model
from turinggame.core.speech.store import SpeechStore


def install_voice_judge_models(home: Path) -> None:
    """Puts them in that data folder, so that an offline judge finds them."""
    for model in VoiceJudge().encoder.needs:
        link_test_model(SpeechStore(home), model)
