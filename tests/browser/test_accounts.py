import re

from playwright.sync_api import expect


def test_a_guest_signs_up_and_keeps_their_rounds_and_choices(new_player):
    player = new_player().practise()
    player.leave()
    player.page.goto("/me")
    training = player.page.get_by_role("switch", name="train")
    training.check()
    expect(player.part("saved")).to_have_text("Saved.")

    player.page.get_by_role("link", name="Sign up").click()
    player.fill_credentials("Ada", "short")
    expect(player.page.get_by_role("alert")).to_contain_text("too short")
    expect(player.page.get_by_label("Username")).to_have_value("Ada")
    player.fill_credentials("Ada", "correct horse")
    player.page.get_by_role("link", name="Sign out").click()
    player.button("Sign out").click()
    expect(player.button("Agree and play")).to_be_visible()

    player.page.goto("/me")
    player.fill_credentials("ada", "correct horse")
    expect(player.heading("Ada")).to_be_visible()
    expect(player.part("history")).to_contain_text("Two-party practice")
    expect(training).to_be_checked()
    assert player.page.goto("/operator").status == 403


def test_the_printed_link_makes_the_operator_once(new_player, site):
    link = re.search(r"/setup/[\w-]+", site.output)[0]
    player = new_player()
    player.page.goto(link)
    player.fill_credentials("Grace", "correct horse")
    expect(player.heading("Site status")).to_be_visible()
    expect(player.page.get_by_role("listitem").filter(has_text="ELIZA")).to_contain_text("Ready")
    assert player.page.goto(link).status == 404

    player.start("Practice with a machine")
    expect(player.draft).to_be_visible()
