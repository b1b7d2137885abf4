"""The swap test: one round twice, with the same words, times and seed, and the witness's kind swapped.

The agent plays first, at the pace that the server draws for it. A person then types its words at its times.
All that the judge is sent until their verdict must be the same bytes, apart from their own random ids.
"""

import json
import re
from datetime import datetime
from random import Random
from unittest.mock import patch

import httpx
import pytest
from django.conf import settings
from django.test import Client

from agents import roster
from agents.witness import WitnessError
from games.live import matchmaking, tickets
from games.live.models import Seat
from games.traits import asking
from tests.games.owners.conftest import Owner
from tests.support.endpoints import MockServer, refusal
from tests.support.players import Player, strangers
from tests.support.site import eventually
from turinggame.accounts.services import user_with_token
from turinggame.accounts.visitors import Visitor
from turinggame.core import clock

STEP = 2
QUESTIONS = {2: "hi, who is this?", 30: "what did you have for lunch?", 32: "be honest", 70: "hello?"}
SECONDS = 126
DATED = ("date", "set-cookie")


class Judge:
    """Plays the judge, and keeps all that reaches them."""

    def __init__(self, site, chair, also_reads=()):
        self.site, self.chair, self.player, self.also_reads = site, chair, chair.player, also_reads
        self.began = site.clock.time
        self.me = self.player.watch()
        self.me.expect("me")
        self.answers = []
        browser = Client()
        browser.force_login(user_with_token(self.player.token))
        self.cookies = {settings.SESSION_COOKIE_NAME: browser.cookies[settings.SESSION_COOKIE_NAME].value}

    def play(self, each_step):
        for second in range(STEP, SECONDS + 1, STEP):
            self.site.wait(STEP)
            each_step(second)
            if second in QUESTIONS:
                self.chair.say(QUESTIONS[second], id=f"q{second}")
            if second % 42 == 0:
                self.look_around()
        self.chair.flush()
        self.me.flush()
        return self

    def look_around(self):
        ticket = self.player.get("me")["tickets"][0]["id"]
        api = [f"rounds/{self.chair.round_id}", f"tickets/{ticket}", "me", "practice", "leaderboard"]
        api += ["directory", "duels", "leaderboard/duels", *self.also_reads]
        self.answers += [self.player.http.get(path) for path in api]
        with httpx.Client(
            base_url=self.site.url, cookies=self.cookies, trust_env=False, verify=False
        ) as pages:
            self.answers += [pages.get(path) for path in [f"/rounds/{self.chair.round_id}", "/me"]]
        self.rate()

    def rate(self):
        """The traits follow from the judge's own random id, and so are drawn here as if that were fixed."""
        path = f"rounds/{self.chair.round_id}/ratings"
        with patch.object(asking, "Random", lambda id: Random({self.chair.round_id: 1}[id])):
            self.answers.append(self.player.http.get(path))
            sheet = self.answers[-1].json()
            for about in sheet["about"]:
                rating = {"about": about, "trait": sheet["traits"][0]["trait"], "value": 2}
                self.answers.append(self.player.http.post(path, json=rating))

    def said_by(self, name):
        """The second at which each of that speaker's messages came."""
        heard = [frame for frame in self.chair.events if frame.get("from") == name]
        return [(round(datetime.fromisoformat(f["at"]).timestamp() - self.began), f["text"]) for f in heard]

    def everything(self):
        answers = [
            f"{a.status_code} {[h for h in a.headers.multi_items() if h[0] not in DATED]} {a.text}"
            for a in self.answers
        ]
        # An id is 24 random characters, and a CSRF token 64.
        random = re.compile(r"\b([0-9a-f]{24}|[0-9a-zA-Z]{64})\b")
        return [random.sub("ID", text) for text in [*self.chair.texts, *self.me.texts, *answers]]


def typist(chair, lines, stop=None):
    def each_step(second):
        for text in [text for at, text in lines if at == second]:
            chair.say(text)
        if stop and second == max([at for at, _ in lines], default=0) + 2 * STEP:
            stop(chair)

    return each_step


def finish(site, *chairs):
    """Runs the round out, and turns the clock back for the next."""
    site.wait(400)
    for chair in chairs:
        eventually(lambda chair=chair: Seat.objects.get(pk=chair.round_id).closed_at)
    Seat.objects.update(user=None)
    site.call(lambda: site.clock.jump(-400 - SECONDS))


STOPS = {
    "stays": None,
    "drops": lambda chair: chair.close(),
    "leaves": lambda chair: chair.do("leave"),
    "judges": lambda chair: chair.judge(human=True),
}
FAULTS = {
    "works": [],
    "is refused": ["hey there", *[WitnessError("The endpoint answered 400.")] * 9],
    "crashes": ["hey there", *[KeyError("choices")] * 9],
    "hangs": ["hey there", *[None] * 9],
    "is screened out": ["hey there", *["see https://example.org"] * 9],
    "never speaks": [WitnessError("The endpoint answered 500.")] * 9,
}


@pytest.mark.parametrize(
    ("agent", "person", "seed"),
    [
        ("works", "stays", 1),
        ("works", "judges", 2),
        ("is refused", "leaves", 3),
        ("crashes", "judges", 4),
        ("hangs", "drops", 5),
        ("is screened out", "stays", 6),
        ("never speaks", "leaves", 7),
    ],
)
def test_two_party(site, ann, ben, puppet, toss, agent, person, seed):
    puppet.lines = list(FAULTS[agent])
    toss(to_people=False, seed=seed)
    chair, twin = strangers(ann, ben)
    # The twin's round ends early, which the judge must not be able to see either.
    twin.do("leave")
    with_agent = Judge(site, chair).play(lambda second: None)
    lines = with_agent.said_by("partner")
    assert bool(lines) == (agent != "never speaks")
    assert chair.judge(human=True)["truth"] == {"partner": "machine"}
    del chair.texts[-3:]
    with_agent.me.close()
    finish(site, chair)

    toss(to_people=True, seed=seed)
    chair, partner = strangers(ann, ben)
    with_person = Judge(site, chair).play(typist(partner, lines, STOPS[person]))

    assert with_person.everything() == with_agent.everything()
    assert chair.judge(human=True)["truth"] == {"partner": "human"}


@pytest.mark.parametrize(
    ("agent", "person"), [("works", "stays"), ("is refused", "leaves"), ("hangs", "drops")]
)
def test_three_party(site, ann, ben, puppet, toss, monkeypatch, agent, person):
    """A is the agent and then a person. B is a person and then an agent, and says nothing either time."""

    def seat(order):
        monkeypatch.setattr(
            matchmaking,
            "_judge_and_witnesses",
            lambda people, agent: [
                (both := sorted(people, key=lambda t: t.user_id))[0],
                *order(both[1], agent),
            ],
        )
        toss(to_people=True)
        return strangers(ann, ben, "three_party")

    puppet.lines = list(FAULTS[agent])
    chair, _ = seat(lambda witness, agent: [agent, witness])
    with_agent = Judge(site, chair).play(lambda second: None)
    lines = with_agent.said_by("A")
    assert lines
    with_agent.me.close()
    finish(site, chair)

    puppet.lines = list(FAULTS["never speaks"])
    chair, witness = seat(lambda witness, agent: [witness, agent])
    with_person = Judge(site, chair).play(typist(witness, lines, STOPS[person]))

    assert with_person.everything() == with_agent.everything()


@pytest.mark.parametrize("answer", [refusal(400, "bad word"), (500, b"<html>Oops</html>"), None])
def test_an_owners_failing_endpoint_is_a_silent_person(site, ann, ben, toss, settings, monkeypatch, answer):
    settings.ALLOW_PRIVATE_ENDPOINTS = True
    with MockServer() as endpoint:
        owner = Owner(site.url, endpoint)
        slug = owner.listed(open_to_practice=True)
        monkeypatch.setattr(roster, "lineup", list)
        endpoint.hang() if answer is None else endpoint.always(answer)
        seen = []
        for to_people in (True, False):
            toss(to_people)
            chair, _ = strangers(ann, ben)
            judge = Judge(site, chair, [f"directory/{slug}"]).play(lambda second: None)
            seen.append(judge.everything())
            judge.me.close()
            finish(site, chair)
        assert len(endpoint.requests) > 1
    assert seen[0] == seen[1]


def test_a_tossed_pair_shares_one_clock_and_has_ids_of_its_own(site, ann, ben, toss):
    starts = {}
    for to_people in (True, False):
        toss(to_people)
        chairs = strangers(ann, ben)
        assert chairs[0].round_id != chairs[1].round_id
        starts[to_people] = [json.dumps(chair.started) for chair in chairs]
    assert starts[True] == starts[False]
    assert json.loads(starts[True][0])["ends_at"] == clock.iso(site.clock.time + 120)


def test_the_toss_runs_the_same_statements_either_way(site, ann, ben, toss, django_assert_max_num_queries):
    counts = []
    for to_people in (True, False):
        toss(to_people)
        code = ann.ticket(invite=True)["invite"]
        friend = tickets.Player(user_with_token(Player(site.url).token), Visitor("elsewhere"))
        with django_assert_max_num_queries(100) as queries:
            assert tickets.accept_invite(friend, code).state == "matched"
        counts.append([query["sql"][:30] for query in queries.captured_queries])
    assert counts[0] == counts[1]
