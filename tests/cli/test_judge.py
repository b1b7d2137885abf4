"""`turinggame judge`, from its arguments to what it prints."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field

import numpy as np
import pytest
from PIL import Image

from judges import bench, weights
from judges.exhibits import challenge_of
from judges.files import reading, sound
from judges.ngram.judge import SHIPPED_WEIGHTS
from judges.protocol import NO_EVIDENCE, Abstention, NotNow, Opinion, TraitScore
from tests.support.audio import encoded, samples_of, speech, spoken
from tests.support.endpoints import MockServer, chat_answer, refusal
from tests.support.models import link_test_model
from turinggame.cli import main
from turinggame.core.audio.sound import BYTES_A_SECOND, MOST_TURN_SECONDS, as_wav, seconds_of
from turinggame.core.speech.catalogue import TINY
from turinggame.core.speech.store import SpeechStore

MESSAGES = [
    {"speaker": "A", "text": "hi, how was your day?"},
    {"speaker": "B", "text": "meh, long shift at the café lol. i'm so tired"},
    {"speaker": "B", "text": "what about you"},
]
CHAT = json.dumps({"messages": MESSAGES}, indent=1, ensure_ascii=False)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "TURINGGAME_JUDGE_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def save(tmp_path):
    def saved(name, content=CHAT):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return saved


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    return lambda *arguments: Run(main(["judge", *arguments]), *capsys.readouterr())


@dataclass
class Scripted:
    """It gives or raises its answers in turn, and then the last again."""

    answers: list = field(default_factory=lambda: [Opinion(0.8, "Why not.")])
    shown: list = field(default_factory=list)
    slug = name = version = "scripted"
    takes = ("conversation", "speech", "word", "caption")

    def judge(self, exhibit):
        print("a library's chatter")
        self.shown.append(exhibit)
        answer = self.answers[min(len(self.shown), len(self.answers)) - 1]
        if isinstance(answer, Exception):
            raise answer
        return answer


@pytest.fixture
def scripted(monkeypatch):
    judge = Scripted()
    monkeypatch.setattr(bench, "installed", lambda: (judge,))
    return judge


def test_the_default_judge_runs_with_no_django_and_leaves_no_data_folder(save, tmp_path):
    program = (
        "import sys; from turinggame.cli import main; main(sys.argv[1:]); assert 'django' not in sys.modules"
    )
    command = [sys.executable, "-c", program, "judge", save("chat.json"), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    [record], judge = json.loads(done.stdout), bench.default_for("conversation")
    p_human = judge.judge(reading.read(tmp_path / "chat.json")).p_human
    assert (record["file"], record["judge"], record["p_human"]) == (
        "chat.json",
        judge.slug,
        pytest.approx(p_human),
    )
    assert record["verdict"] == ("human" if p_human >= 0.5 else "machine")
    assert done.stderr == f"{NO_EVIDENCE}\n"
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    "content",
    [
        CHAT.encode("utf-8-sig"),
        CHAT.replace("\n", "\r\n").encode("utf-16"),
        CHAT.encode("utf-16-be"),
        CHAT.replace('"B"', '" b"').replace('"A"', '"Speaker A"').replace('"text"', '"Text"'),
        CHAT.replace("i'm", "i’m\u200b"),
        f"```json\n{CHAT}\n```\n",
        MESSAGES,
        "\n".join(map(json.dumps, MESSAGES)),
        {"title": "x", "messages": [*MESSAGES, {"speaker": "B", "text": None}]},
    ],
    ids=range(9),
)
def test_a_transcript_reads_the_same_however_it_was_saved_or_named(save, tmp_path, content):
    assert reading.read(tmp_path / save("chat.wav", content)) == reading.read(tmp_path / save("clean.json"))


def test_each_bad_file_keeps_its_place_with_its_cause(run, save, scripted, tmp_path):
    wav = as_wav(speech(2))
    os.truncate(save("huge.wav", wav), reading.MOST_AUDIO_BYTES + 1)
    (tmp_path / "folder").mkdir()
    bad = {
        save("empty.json", {"messages": []}): "transcript is empty",
        save("no-b.json", MESSAGES[:1]): "Speaker B",
        save("roles.json", [{"speaker": "assistant", "text": "hi"}]): 'message 1 is "assistant"',
        save("untexted.json", [*MESSAGES, {"speaker": "B"}]): 'Message 4 has no "text"',
        save("two.json", [{"messages": MESSAGES}] * 2): "2 transcripts",
        save("twice.json", '{"messages": [], "messages": [1]}'): '"messages" twice',
        save("cut.json", CHAT[:-20]): "not valid JSON at line",
        save("deep.json", "[" * 100_000): "nested too deep",
        save("latin.json", CHAT.encode("cp1252")): "Save it as UTF-8",
        save("many.json", MESSAGES * 2000): "limit of 5,000 messages",
        save("big.json", CHAT + " " * reading.MOST_JSON_BYTES): "limit of 2 MiB",
        save("zero.wav", b""): "is empty",
        save("picture.png", b"\x89PNG\r\n\x1a\n"): "neither audio",
        save("silence.wav", as_wav(bytes(3 * BYTES_A_SECOND))): "only silence",
        save("cut.wav", wav[:5000]): "cut short",
        save("long.wav", as_wav(bytes(601 * BYTES_A_SECOND))): "limit of 600 s",
        "huge.wav": "limit of 128 MiB",
        save("task.json", {"task": "poem", "answer": "x"}): "must be one of word, caption",
        save("cue.json", {"task": "word", "answer": "dog"}): 'needs its "cue"',
        save("unseen.json", {"task": "caption", "picture": "gone.jpg", "answer": "a cat"}): "gone.jpg",
        save("gaze.json", {"task": "fv", "answer": [[1, 2]]}): "No built-in judge takes",
        "missing.json": "No such file",
        "folder": "a folder",
    }
    done = run(*bad, save("good.json"), "--json")
    *others, good = done.records
    assert (done.status, good["verdict"], [record["file"] for record in others]) == (0, "human", [*bad])
    for record in others:
        assert record["p_human"] is record["verdict"] is None
        assert bad[record["file"]] in record["reason"]


def test_the_status_is_2_only_where_no_file_could_be_read(run, save):
    done = run("missing.json", save("cut.json", "{"), "--json")
    assert (done.status, len(done.records), done.err.count("\n")) == (2, 2, 1)
    assert run("missing.json", save("empty.json", [])).status == 0


def test_whatever_a_judge_does_with_one_file_the_next_is_judged(run, save, scripted):
    scripted.answers = [
        Abstention("Not English."),
        NotNow("Down."),
        KeyError("oops"),
        Opinion(float("nan"), "?"),
        NotNow("Busy.", 0),
        Opinion(0.2, "Too tidy."),
    ]
    records = run(*[save("chat.json")] * 5, "--json").records
    assert [record["status"] for record in records] == ["abstained", "not_now", "failed", "failed", "judged"]
    assert [record["verdict"] for record in records] == [None] * 4 + ["machine"]
    assert [record["reason"] for record in records[:2]] == ["Not English.", "Down."]


def test_a_judge_that_is_down_is_soon_asked_no_more(run, save, scripted):
    scripted.answers = [NotNow("Down.")]
    assert all("Down." in record["reason"] for record in run(*[save("chat.json")] * 9, "--json").records)
    assert len(scripted.shown) == 3


def test_traits_show_their_sources_and_no_text_reaches_the_terminal_raw(run, save, scripted):
    traits = (TraitScore("fillers", 4.0, "proxy", 0.5), TraitScore("memory"))
    scripted.answers = [Opinion(0.4999, "red \x1b[31m\nchat.json: human", traits, base=0.0)]
    lines = run(save("chat.json"), "\x1b]0;x\x07").out.splitlines()
    assert lines[:4] == [
        "chat.json: machine (49% chance of a person, says scripted)",
        r"  red \x1b[31m chat.json: human",
        "    Fillers  4.0 of 5  +0.50  measured proxy",
        "    Memory   not measured",
    ]
    assert lines[-1] == NO_EVIDENCE and all(map(str.isprintable, lines))
    [record] = run("chat.json", "--json").records
    assert [(each["score"], each["source"]) for each in record["traits"]] == [(4, "proxy"), (None, None)]


@pytest.mark.parametrize("container", ["wav", "flac", "mp3", "ogg", "webm", "mp4"])
def test_audio_of_any_form_and_level_goes_through_the_pipeline(save, tmp_path, container):
    quiet = (np.frombuffer(speech(2), "<i2") // 8).tobytes()
    [turn] = reading.read(
        tmp_path / save("clip.json", encoded(bytes(BYTES_A_SECOND) + quiet, container))
    ).turns
    assert turn.speaker == "B" and 2 < seconds_of(turn.sound) < 2.6
    assert -24 < 20 * np.log10(samples_of(turn.sound).std()) < -16


def test_a_long_recording_is_cut_into_turns_at_its_pauses():
    pause = bytes(BYTES_A_SECOND // 2)
    turns = sound.speech_in(as_wav(speech(17) + pause + speech(12, 1)), "It").turns
    assert [round(seconds_of(turn.sound)) for turn in turns] == [17, 12]
    assert all(seconds_of(turn.sound) <= MOST_TURN_SECONDS for turn in turns)


def test_audio_is_judged_without_words_where_whisper_cannot_be_had(run, save, scripted):
    done = run(*[save("clip.wav", as_wav(speech(1)))] * 2, "--json")
    assert [record["verdict"] for record in done.records] == ["human"] * 2
    assert done.err.count("without its words") == 1
    assert scripted.shown[0].turns[0].words is None


def test_audio_is_transcribed_only_for_a_judge_that_uses_words(run, save, scripted):
    link_test_model(store := SpeechStore(), TINY)
    store.choose(TINY)
    run(save("clip.wav", as_wav(spoken()[0])))
    run("clip.wav", "--no-words")
    scripted.uses_words = False
    run("clip.wav")
    heard, *unheard = (speech.turns[0].words for speech in scripted.shown)
    assert len(heard.split()) > 3 and unheard == [None, None]


def test_an_answers_picture_is_found_beside_its_file(run, save, scripted, tmp_path):
    (tmp_path / "set").mkdir()
    Image.new("RGB", (40, 30), "red").save(tmp_path / "set" / "cat.png")
    caption = save("set/a.json", {"task": "Caption", "picture": "cat.png", "answer": "A red cat."})
    run(caption, save("b.json", {"task": "word", "cue": "Puppy", "answer": "Dog"}))
    seen, word = scripted.shown
    assert (challenge_of(seen), seen.answer, seen.stimulus.picture()[:2]) == (
        "caption",
        "a red cat",
        b"\xff\xd8",
    )
    assert (word.stimulus.key, word.answer) == ("puppy", "dog")


def test_a_named_judge_passes_over_what_it_does_not_take(run, save):
    clip, chat = run(
        save("clip.wav", as_wav(speech(1))), save("chat.json"), "--judge=ngram", "--json"
    ).records
    assert "ngram does not take audio" in clip["reason"]
    assert (chat["judge"], chat["status"]) == ("ngram", "judged")
    assert all(each["words"] in CHAT for each in chat["highlights"])


def test_other_weights_give_other_verdicts(run, save, tmp_path):
    arrays = weights.read_arrays(SHIPPED_WEIGHTS)
    halved = {name: array / 2 if array.dtype.kind == "f" else array for name, array in arrays.items()}
    weights.write(tmp_path / "halved.npz", halved, {})
    usual = [save("chat.json"), "--judge=ngram", "--json"]
    assert 0 < run(*usual, "--weights=halved.npz").records[0]["p_human"] != run(*usual).records[0]["p_human"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "at least one file"),
        (["chat.json", "--judge=nobody"], "Choose from ngram"),
        (["chat.json", "--weights=w.npz"], "needs --judge"),
        (["chat.json", "--judge=ngram", "--weights=chat.json"], "not an .npz"),
        (["chat.json", "--model=m"], "goes with --judge zero-shot"),
        (["chat.json", "--judge=zero-shot"], "needs --base-url and --model"),
        (["chat.json", "--judge=zero-shot", "--model=m", "--base-url=nowhere"], "must start with http"),
    ],
)
def test_a_mistake_in_the_flags_is_one_message(run, save, arguments, cause):
    save("chat.json")
    done = run(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_the_list_names_every_judge_and_each_default(run):
    listed = {record["judge"]: record for record in run("--list", "--json").records}
    assert [*listed] == [*(judge.slug for judge in bench.installed()), "zero-shot"]
    assert "conversation" in listed[bench.default_for("conversation").slug]["default_for"]
    assert "the default" in run("--list").out


def test_a_zero_shot_judge_takes_its_key_from_the_environment_and_keeps_to_its_cap(run, save, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-test-0123456789abcdef")
    with MockServer() as server:
        server.in_turn(chat_answer("human 70"), refusal(401, f"bad key {key}"))
        flags = ["--judge=zero-shot", f"--base-url={server.url}", "--model=m", "--max-calls=2", "--json"]
        done = run(*[save("chat.json")] * 3, *flags)
    judged, refused, capped = done.records
    assert (judged["p_human"], len(server.requests)) == (0.7, 2)
    assert "refused the key" in refused["reason"] and "cap on calls" in capped["reason"]
    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    assert key not in done.out + done.err
