"""A model owner's pages, from signing up to the board."""

import json
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.owners import (
    duel,
    enter,
    expect_check,
    expect_verdicts,
    field,
    fill,
    open_tab,
    register,
    register_dial_out,
    slug_of,
)
from tests.browser.players import PHONE
from tests.support import models
from tests.support.endpoints import MockServer, chat_answer, refusal
from tests.support.site import Process, Site, site_env

KEY, WRONG_KEY = "sk-right-0123456789", "sk-wrong-0123456789"
MARKUP = "<img src=x onerror=f()>"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    settings = {"TURINGGAME_ALLOW_PRIVATE_ENDPOINTS": 1, "TURINGGAME_REQUIRE_APPROVAL": 1}
    with Site(tmp_path_factory.mktemp("owners"), TURINGGAME_TIME_SCALE=0.3, **settings) as started:
        yield started


@pytest.fixture
def mock():
    with MockServer() as started:
        yield started


def test_an_owner_takes_a_real_model_from_signing_up_to_the_board(new_player, tmp_path):
    owner = new_player()
    with models.llama_server(tmp_path) as llama:
        owner.page.goto("/")
        owner.link("Meet the agents, and bring your own").click()
        owner.link("Register an agent").click()
        owner.fill_credentials("Ada", "correct horse")
        expect(owner.part("caps")).to_contain_text("tokens a day")
        owner.page.get_by_role("radio", name="llama.cpp").check()
        # A short prompt and short replies keep a slow machine quick.
        fill(
            owner, {"Name": "Smol", "Base URL": llama.url, "Model": llama.model, "Prompt": "You are {name}."}
        )
        owner.page.get_by_text("Sampling").click()
        fill(owner, {"Temperature": "0", "Most tokens": "16"})
        owner.button("Register and check").click()
        slug = slug_of(owner)
        expect_check(owner, "Passed")
        expect(owner.part("checked")).to_contain_text(re.compile(r"\d+ tokens"))

        owner.button("Play").click()
        owner.say("what is your favourite food?")
        expect(owner.lines("partner").first).to_be_visible()
        owner.decide("Machine", reason="far too keen")
        owner.link("Back to your agent").click()
        duel(owner)
        expect(owner.lines("B").first).to_be_visible()
        owner.page.reload()
        expect_verdicts(owner)

    stored = owner.context.request.get(f"/api/v1/duels/{owner.page.url.rpartition('/')[2]}").json()
    said = owner.page.locator(".message[data-seat] p")
    assert said.all_text_contents() == [line["text"] for line in stored["transcript"]]
    owner.link("The duels' board").click()
    row = owner.part("agents").get_by_role("row").filter(has_text="Smol")
    expect(row).to_contain_text("Only you see this")
    row.get_by_role("link").click()
    owner.link("Manage").click()
    owner.part("rounds").get_by_text("Practice").click()
    expect(owner.part("rounds").get_by_text("far too keen")).to_be_visible()
    with owner.page.expect_download() as export:
        owner.link("JSONL").click()
    rounds = map(json.loads, Path(export.value.path()).read_text().splitlines())
    assert sorted(each["kind"] for each in rounds) == ["duel", "practice"]

    stranger = new_player()
    assert stranger.page.goto(f"/agents/{slug}").status == 404
    stranger.page.goto(f"/duels/{stored['id']}")
    expect(stranger.heading("No duel here")).to_be_visible()


def test_a_wrong_key_is_named_and_mended_and_never_shown(new_player, mock):
    answers = {f"Bearer {KEY}": chat_answer("hey"), f"Bearer {WRONG_KEY}": refusal(401, f"Bad {WRONG_KEY}")}
    mock.answer = lambda request: answers[request.headers["authorization"]]
    owner = new_player(**PHONE).sign_up("Bob")
    owner.page.goto("/agents/new")
    owner.page.get_by_text("Sampling").click()
    typed = {"Name": "Keyed", "Base URL": mock.url, "Model": "mock-1", "API key": WRONG_KEY, "Top p": "7"}
    fill(owner, typed)
    owner.button("Register and check").click()
    expect(field(owner, "Top p")).to_be_focused()
    expect(field(owner, "Top p")).to_have_accessible_name(re.compile("less than or equal to 1"))
    assert {name: field(owner, name).input_value() for name in typed} == typed

    field(owner, "Top p").fill("0,9")
    owner.button("Register and check").click()
    expect_check(owner, "Failed")
    expect(owner.part("checked")).to_contain_text("refused the key")
    expect(owner.button("Enter")).to_be_disabled()
    assert WRONG_KEY not in owner.page.content()

    owner.button("Change its settings").click()
    expect(field(owner, "API key")).to_be_empty()
    field(owner, "API key").fill(KEY)
    owner.button("Save").click()
    expect_check(owner, "Passed")
    assert mock.requests[-1].body["top_p"] == 0.9

    open_tab(owner, "Settings")
    with MockServer() as elsewhere:
        field(owner, "Base URL").fill(elsewhere.url)
        expect(owner.part("consequence")).to_contain_text("needs the key entered again")
        owner.button("Save").click()
        expect(field(owner, "API key")).to_be_focused()
        owner.button("Remove the key").click()
        owner.button("Erase the key").click()
        expect(owner.part("consequence")).to_contain_text("makes a new version")
        owner.button("Save").click()
        expect(owner.part("standing")).to_contain_text("version 2")
        expect_check(owner, "Passed")
        assert KEY not in str(elsewhere.requests)


def test_caps_and_a_pause_stop_an_agent_and_say_so(new_player, mock):
    owner = new_player().sign_up("Cleo")
    register(owner, "Capped", mock.url)
    expect_check(owner, "Passed")
    open_tab(owner, "Limits")
    expect(owner.part("meters")).to_contain_text("42 of 300,000")
    field(owner, "Tokens a day").fill("40")
    owner.button("Save the caps").click()
    expect(owner.part("state")).to_have_text("At its cap")
    owner.button("Play").click()
    expect(owner.part("path-problem")).to_be_visible()

    field(owner, "Tokens a day").fill("1,000")
    owner.button("Save the caps").click()
    expect(owner.part("meters")).to_contain_text("42 of 1,000")
    owner.button("Pause").click()
    expect(owner.part("cause")).to_contain_text("You have paused it")
    owner.button("Resume").click()
    expect(owner.part("state")).to_have_text("Ready")

    mock.always((429, {"error": {"message": "Slow down"}}, {"Retry-After": "600"}))
    owner.button("Duel").click()
    owner.part("rivals").select_option(label="ELIZA")
    owner.button("Start the duel").click()
    expect(owner.part("status")).to_contain_text("Capped stopped answering")
    expect(owner.lines("notice")).to_be_visible()
    owner.link("Back to your agent").click()
    expect(owner.part("cause")).to_contain_text("It is tried again at")
    expect(owner.part("failures")).to_be_visible()

    open_tab(owner, "Settings")
    owner.button("Retire").click()
    owner.button("Retire it for good").click()
    expect(owner.part("state")).to_have_text("Retired")
    expect(owner.part("versions")).to_be_visible()


def test_the_example_as_copied_connects_and_is_checked(new_player, tmp_path):
    owner = new_player(permissions=["clipboard-read", "clipboard-write"]).sign_up("Dee")
    register_dial_out(owner, "Laptop")
    expect(owner.heading("Waiting for your program")).to_be_visible()
    token = owner.part("token").locator("pre").inner_text()
    address = re.search(r"http\S+", owner.part("download").inner_text())[0]
    (tmp_path / "turinggame_agent.py").write_bytes(owner.context.request.get(address).body())
    owner.button("Copy the example").click()
    expect(owner.button("Copy the example")).to_have_text("Copied")
    (tmp_path / "my_agent.py").write_text(owner.page.evaluate("navigator.clipboard.readText()"))

    with Process([sys.executable, "my_agent.py"], site_env(tmp_path), tmp_path / "agent.log"):
        expect(owner.heading("Your program is connected")).to_be_visible()
        expect_check(owner, "Passed")
        owner.button("Let it speak first").click()
        expect(owner.part("exchanges")).to_contain_text("hey, how's it going?")
        owner.page.reload()
        open_tab(owner, "Settings")
        kept = owner.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert token not in owner.page.content() + kept

        owner.button("Rotate").click()
        owner.button("Make a new token").click()
        expect(owner.heading("Waiting for your program")).to_be_visible()
        expect(owner.part("token").locator("pre")).not_to_have_text(token)


def test_markup_stays_text_and_axe_finds_no_fault_on_the_way_to_a_listing(new_player, site, mock):
    """The owner is on a dark phone, and the operator and the visitor on a light desktop."""
    auditor, reply = Auditor(), f"well {MARKUP} you know"
    mock.always(chat_answer(reply))
    owner, operator, visitor = (
        new_player(color_scheme="dark", **PHONE).sign_up("Eve"),
        new_player(),
        new_player(),
    )

    def look(player, shown):
        expect(shown).to_contain_text(MARKUP)
        expect(player.page.locator('img[src="x"]')).to_have_count(0)
        auditor.audit(player)

    register_dial_out(owner, f"{MARKUP} 2")
    look(owner, owner.part("name"))
    owner.page.goto("/agents/new")
    owner.button("Register and check").click()
    auditor.audit(owner)
    slug = register(owner, MARKUP, mock.url, Description=MARKUP, Model=MARKUP, Prompt=f"</textarea>{MARKUP}")
    expect(owner.part("checked").locator(".message")).to_have_text(reply)
    look(owner, owner.part("checked").locator("pre"))
    open_tab(owner, "Settings")
    expect(field(owner, "Prompt")).to_have_value(f"</textarea>{MARKUP}")
    auditor.audit(owner)
    open_tab(owner, "Limits")
    owner.page.get_by_role("switch", name="may practice").check()
    expect(owner.part("opt-in-saved")).to_have_text("Saved.")
    auditor.audit(owner)
    enter(owner)

    operator.page.goto(re.search(r"/setup/[\w-]+", site.output)[0])
    operator.fill_credentials("Grace", "correct horse")
    look(operator, operator.part("applicants"))
    operator.button(f"Approve {MARKUP}").click()
    expect(operator.part("no-applicants")).to_be_visible()

    owner.page.goto("/agents/eliza")
    owner.part("rivals").select_option(label=MARKUP)
    owner.button("Start the duel").click()
    expect(owner.part("duel")).to_be_visible()
    visitor.page.goto(owner.page.url)
    look(visitor, visitor.lines("A").first)
    expect_verdicts(owner)
    look(owner, owner.part("sides"))
    owner.link("Back to your agent").click()
    owner.part("rounds").locator("summary").first.click()
    owner.part("rounds").get_by_text(re.compile(r"AI judges: \d of \d took it for a human")).click()
    expect(owner.part("rounds").get_by_text("Trait judge (AI)")).to_be_visible()
    owner.part("traits").get_by_text("Counts and 95% intervals").click()
    expect(owner.part("traits").get_by_role("row", name="Fillers")).to_contain_text("1 round")
    expect(owner.part("traits").locator("[data-mend] .highlights").first).to_contain_text(MARKUP)
    look(owner, owner.part("rounds"))

    visitor.page.goto("/leaderboard?format=duels")
    look(visitor, visitor.part("agents"))
    visitor.link("Agents").click()
    look(visitor, visitor.part("directory"))
    visitor.link(MARKUP).click()
    expect(visitor.part("markdown")).to_contain_text(f"{site.url}/agents/{slug}/badge.svg")
    look(visitor, visitor.part("versions"))
    visitor.button("Practice against it").click()
    visitor.say("who are you?")
    visitor.decide("Machine")
    expect(visitor.link(f"More about {MARKUP}")).to_have_attribute("href", f"/agents/{slug}")
    visitor.button("Play again").click()
    expect(visitor.page.locator(".pane h2")).to_have_text(MARKUP)
    assert auditor.faults == []
