import re

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import PHONE
from tests.support.site import Site


def tab_to(player, target):
    expect(target).to_be_enabled()
    for _ in range(30):
        if target.evaluate("element => element === document.activeElement"):
            return
        player.page.keyboard.press("Tab")
    pytest.fail(f"the Tab key never reaches {target}")


def test_a_round_can_be_played_by_keyboard_alone(new_player):
    player = new_player(reduced_motion="no-preference")
    keys = player.page.keyboard
    player.page.goto("/")
    tab_to(player, player.button("Practice with a machine"))
    keys.press("Enter")
    expect(player.draft).to_be_focused()
    keys.type("I miss my dog\n")
    tab_to(player, player.page.get_by_role("radio", name="Human"))
    for key in ("ArrowRight", "Tab", "End", "Tab", "Enter"):
        keys.press(key)

    expect(player.heading("You called it!")).to_be_focused()
    expect(player.verdict_of("You")).to_contain_text("Said machine, 100% sure.")
    tab_to(player, player.button("Play again"))
    keys.press("Enter")
    expect(player.draft).to_be_focused()


def test_only_those_who_want_motion_get_it(new_player):
    player = new_player().start()
    expect(player.part("tickets")).to_be_visible()
    assert player.page.evaluate("document.getAnimations().length") == 0
    player.page.emulate_media(reduced_motion="no-preference")
    assert player.page.evaluate("document.getAnimations().length") > 0


def test_axe_finds_no_fault_on_any_page(new_player, tmp_path):
    """One player is on a light desktop and one on a dark phone. The site is new, so its boards are empty."""
    auditor = Auditor()
    audit = auditor.audit
    with Site(tmp_path, TURINGGAME_TIME_SCALE=0.5) as site:
        desk, phone = new_player(site), new_player(site, color_scheme="dark", **PHONE)
        for path in ("/", "/about", "/signup", "/join/lapsed"):
            audit(phone, path)
        for path in ("/", "/signin", "/nowhere", re.search(r"/setup/[\w-]+", site.output)[0]):
            audit(desk, path)
        desk.fill_credentials("Grace", "correct horse")
        expect(desk.heading("Site status")).to_be_visible()
        audit(desk)
        desk.page.goto("/leaderboard")
        expect(desk.heading("The top spot is free")).to_be_visible()
        audit(desk)

        desk.start("Invite a friend")
        expect(desk.button("Copy the link")).to_be_visible()
        audit(desk)
        audit(phone, desk.part("link").input_value())

        for player in (desk.start(formats=["Three-party"]), phone.start(formats=["Three-party"])):
            player.say("hello, who is there?")
        judge = desk if desk.page.locator(".pane").count() == 2 else phone
        judge.choose("Witness A")
        for player in (desk, phone):
            audit(player)
        judge.decide("Witness A", reason="a hunch")
        for player in (desk, phone):
            expect(player.part("verdicts")).to_contain_text("a hunch")
            audit(player)
            player.page.get_by_role("link", name="See the leaderboard").click()
            expect(player.part("boards")).to_be_visible()
            audit(player)
        for path in ("/me", "/signout"):
            audit(phone, path)
    assert auditor.faults == []
