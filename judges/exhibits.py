"""What a judge is handed: a transcript, a clip or an answer. None has a label, and speaker B is judged."""

from dataclasses import dataclass

from turinggame.core.answers import CONVERSATION, SPEECH, Answer, Challenge, Stimulus
from turinggame.core.audio.sound import Pcm
from turinggame.core.transcript import Message, Speaker, Transcript


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: Speaker
    # As a player hears it: decoded from what the audio pipeline gave.
    sound: Pcm
    # Heard in the sound, for people and machines alike. None where nothing has transcribed it.
    words: str | None = None


@dataclass(frozen=True, slots=True)
class Speech:
    """One clip is one turn of B's."""

    turns: tuple[Turn, ...] = ()

    def spoken_by(self, speaker: Speaker) -> list[Turn]:
        return [turn for turn in self.turns if turn.speaker == speaker]

    @property
    def transcript(self) -> Transcript:
        return Transcript(tuple(Message(turn.speaker, turn.words or "") for turn in self.turns))


@dataclass(frozen=True, slots=True)
class Answered:
    """One answer to one of the imitation tasks."""

    task: Challenge
    stimulus: Stimulus
    answer: Answer


Exhibit = Transcript | Speech | Answered


def challenge_of(exhibit: Exhibit) -> str:
    """The name by which a judge says that it takes such an exhibit."""
    if isinstance(exhibit, Answered):
        return exhibit.task.name
    return SPEECH.name if isinstance(exhibit, Speech) else CONVERSATION.name
