"""Whole rounds, from the home page to the reveal."""

import re

from playwright.sync_api import expect

from judges.protocol import NO_EVIDENCE
from tests.browser.players import AI_CALL, PHONE, SOURCED_SCORE
from tests.support.models import install_test_model
from tests.support.site import Site, eventually

MARKUP = "<b>x</b>"


def test_two_strangers_play_to_the_reveal_and_the_leaderboard(new_player):
    first, second = new_player().sign_up(MARKUP), new_player(**PHONE)
    expect(first.heading(MARKUP)).to_be_visible()
    board = first.context.new_page()
    board.goto("/leaderboard")
    expect(board.get_by_role("status")).to_contain_text("rated two-party")

    for player in (first.start(), second.start()):
        player.say("hello, how has your day been so far?")
    for player in (first, second):
        player.say("mine was long, and I have not even had lunch yet")
    first.decide("Human")
    # The coin is the server's, so either of them may be the one who is right.
    met = "another player" in first.part("truth").inner_text()
    if met:
        expect(first.ai_verdict).to_contain_text("Waiting for the round to end for the other player")
    second.decide("Machine")

    right, wrong = (first, second) if met else (second, first)
    expect(right.heading("You called it!")).to_be_visible()
    expect(wrong.heading("a real person" if met else "Fooled!")).to_be_visible()
    if met:
        expect(first.verdict_of("Your partner")).to_contain_text("Took you for a machine, 75% sure.")
    else:
        expect(first.part("truth")).to_contain_text("ELIZA")
    for player in (first, second):
        expect(player.ai_verdict).to_have_attribute("data-state", re.compile("given|abstained"))

    # The board has been open in another tab all along, and no match has taken that tab over.
    row = board.get_by_role("row").filter(has_text=MARKUP)
    expect(row).to_contain_text(f"right in {int(met)} of 1")
    expect(row).to_contain_text("21–100%" if met else "0–79%")

    second.button("Play again").click()
    expect(second.part("tickets")).to_contain_text("Two-party")


def test_three_party_on_a_phone_with_markup_kept_as_text(new_player):
    judge, witness = new_player(**PHONE), new_player()
    judge.invite(witness, "three_party")
    expect(witness.heading("Prove you're the person")).to_be_visible()

    judge.say(MARKUP)
    expect(witness.lines("judge")).to_have_text([MARKUP])
    witness.say(f"{MARKUP} yourself")
    pane = judge.page.locator(".pane", has_text=f"{MARKUP} yourself")
    person = pane.get_attribute("data-seat")
    machine = {"A": "B", "B": "A"}[person]
    left, right = (box.bounding_box() for box in judge.page.locator(".pane").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"] < 375 - right["width"]

    for seat, text in ((machine, "only for the machine"), (person, "only for the person")):
        judge.page.get_by_role("radio", name=f"Ask {seat}", exact=True).check()
        judge.send(text)
    expect(witness.lines("judge")).to_have_text([MARKUP, "only for the person"])

    witness.say(f"um {MARKUP} well i guess it was kinda fine, haha, but i forget what we had for lunch")
    judge.choose(f"Witness {person}")
    scale = "AB".index(person)
    judge.rate(4, scale)
    expect(judge.part("rate-status")).to_have_text("1 of 6 saved")
    judge.page.route("**/ratings", lambda route: route.abort(), times=1)
    lost = judge.rate(1, scale)
    expect(judge.part("rate-problem")).to_contain_text("You can still give your verdict.")
    expect(lost).not_to_be_checked()

    judge.decide(f"Witness {person}", reason=MARKUP)
    expect(judge.part("truth")).to_have_text(f"{person} was the person. {machine} was ELIZA.")
    expect(judge.verdict_of("You").locator("q")).to_have_text(MARKUP)
    expect(judge.part("transcript")).to_contain_text(f"{MARKUP} yourself")
    expect(witness.heading("They believed you!")).to_be_visible()
    expect(witness.verdict_of("The judge").locator("q")).to_have_text(MARKUP)

    # The site's own Celery worker gives these, and a push brings them.
    expect(witness.ai_judge("Trait judge")).to_contain_text(AI_CALL)
    judge.part("subjects").get_by_role("radio", name=f"Witness {person}").check()
    for player, rater in ((judge, "You"), (witness, "The other player")):
        expect(player.chart).to_contain_text(SOURCED_SCORE)
        expect(player.chart).to_contain_text(f"{rater}, players' ratings: 4.0 of 5")
        expect(player.part("caveat")).to_contain_text(NO_EVIDENCE)
    passage = witness.part("explanation").locator(".highlights p:has(mark)", has_text=MARKUP)
    expect(passage.first).to_be_visible()
    witness.ai_judge("N-gram judge").locator("summary").click()
    expect(witness.ai_judge("N-gram judge").locator("mark").first).to_be_visible()
    witness.link("How the judges work").click()
    expect(witness.page.get_by_text("Trait judge").first).to_be_visible()


def test_a_round_against_the_real_local_model(new_player, tmp_path):
    install_test_model(tmp_path)
    with Site(tmp_path) as site:
        player = new_player(site)

        def ready_model():
            practice = player.context.request.get("/api/v1/practice").json()
            return practice["best"] != "eliza" and next(
                agent for agent in practice["agents"] if agent["slug"] == practice["best"]
            )

        model = eventually(ready_model, 120, "the model")
        player.start("Practice with a machine")
        expect(player.heading(model["name"])).to_be_visible()
        player.say("hi, what did you have for breakfast?")
        expect(player.lines("partner").first).to_be_visible(timeout=60_000)
        player.decide("Machine")
        expect(player.part("truth")).to_contain_text(model["name"])
        expect(player.ai_verdict).to_have_attribute("data-state", re.compile("given|abstained"))


def test_time_runs_out_by_the_servers_clock(new_player):
    player = new_player()
    player.context.add_init_script("{ const now = Date.now; Date.now = () => now() + 3600e3 }")
    player.practise()
    expect(player.part("clock")).to_have_text(re.compile(r"[1-9]\d?:\d\d to talk"))
    player.leave()

    player.practise(seconds=10)
    expect(player.part("clock")).to_contain_text("to decide")
    expect(player.draft).not_to_be_editable()
    player.decide("Machine")


def test_the_witness_is_told_when_the_judge_leaves(new_player):
    judge, witness = new_player(), new_player()
    judge.invite(witness, "three_party")
    judge.say("are you there?")
    judge.leave()
    expect(witness.heading("The judge left")).to_be_visible()
