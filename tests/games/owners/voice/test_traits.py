from dataclasses import asdict

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Registration
from games.live.models import AiVerdict, Clip
from games.reports.traits import report
from games.reports.traits.serializers import TraitReportSerializer
from judges import bench
from judges.protocol import Highlight, TraitScore
from judges.traits.judge import TraitJudge
from tests.games.owners.conftest import frame_of
from tests.games.owners.test_duels import play_out
from tests.support import audio
from tests.support.site import eventually
from turinggame.cli.agents import traits as printing
from turinggame.cli.agents.terminal import Terminal

CAPTION = "how was your day"


@pytest.fixture
def slug(owner, speech, monkeypatch):
    monkeypatch.setattr(bench, "installed", lambda: (TraitJudge(),))
    speech.set(caption_places=9)
    slug = owner.register(open_to_practice=True)
    owner.check(slug, medium="voice")
    return slug


def explain(slug, traits=("rhythm", "word_emotion", "voice_emotion"), marks=("rhythm", "emotion_mismatch")):
    """Has every verdict on the agent point at its first turn."""
    verdicts = AiVerdict.objects.filter(witness__agent__agent__slug=slug)
    eventually(verdicts.exists)
    explanation = {
        "traits": [asdict(TraitScore(trait, 2, "proxy", -1 / (1 + n))) for n, trait in enumerate(traits)],
        "highlights": [asdict(Highlight(0, 0.1, 0.5, -0.1, trait, "so it seems")) for trait in marks],
    }
    verdicts.update(state="given", p_human=0.2, judge_version="v1", explanation=explanation)


def voice(owner, slug):
    answer = owner.get(f"agents/{slug}/traits")
    assert TraitReportSerializer(answer).data == answer and answer["text"] is None
    return answer["voice"]


def practise(site, player, slug):
    """The MP3 of the agent's first turn."""
    chair = player.practise(slug, medium="voice")
    chair.say_aloud(audio.speech(1))
    turn = frame_of(site, chair, "message", **{"from": "partner"})
    frame_of(site, chair, "caption", of=turn["seq"])
    heard = chair.fetch(turn).content
    frame_of(site, chair, "verdict_open")
    chair.do("verdict", human=False, confidence=70)
    return heard


def test_an_owner_plays_their_own_rounds_and_reads_the_captions_of_others(site, owner, ann, slug, capsys):
    practise(site, ann, slug)
    explain(slug)
    found = voice(owner, slug)
    (read,) = found["mismatch"]["moments"]
    assert (read["audio"], read["text"], read["end"]) == (None, CAPTION, len(CAPTION))
    assert (found["mend"]["traits"][0]["trait"], found["mend"]["traits"][0]["moments"]) == ("rhythm", [])

    heard = practise(site, owner, slug)
    eventually(lambda: AiVerdict.objects.filter(witness__agent__isnull=False).count() == 2)
    explain(slug)
    found = voice(owner, slug)
    (played,) = found["mend"]["traits"][0]["moments"]
    assert (played["start"], played["end"], played["caption"]) == (0.1, 0.5, CAPTION)
    assert owner.http.get(site.url + played["audio"]).content == heard
    assert [found["mismatch"][name] for name in ("state", "rounds", "turns")] == ["found", 2, 2]
    printing.show(Terminal(False), owner.get(f"agents/{slug}/traits"), site.url)
    assert f"{site.url}{played['audio']}#t=0.1,0.5" in capsys.readouterr().out

    Clip.objects.all().delete()
    found = voice(owner, slug)
    assert found["mismatch"]["moments"] == found["mend"]["traits"][0]["moments"] == []
    explain(slug, marks=())
    assert voice(owner, slug)["mismatch"]["state"] == "none_found"
    explain(slug, traits=("rhythm", "voice_emotion"), marks=())
    assert voice(owner, slug)["mismatch"]["state"] == "not_measured"


def test_a_duels_moment_is_the_agents_own_turn_at_no_query_for_each_duel(site, owner, slug):
    firsts, counts = set(), []
    for _ in range(2):
        duel = owner.post("duels", agent=slug, opponent="eliza", medium="voice")
        play_out(site)
        firsts.add(
            next(t["audio"] for t in owner.get(f"duels/{duel['id']}")["transcript"] if t["from"] == "A")
        )
        explain(slug)
        with CaptureQueriesContext(connection) as queries:
            moments = report.report(Registration.objects.get())["voice"]["mend"]["traits"][0]["moments"]
        counts.append(len(queries))
    assert {moment["audio"] for moment in moments} == firsts and counts[0] == counts[1]
    assert owner.http.get(site.url + moments[0]["audio"]).status_code == 200
