import re

from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import PHONE
from tests.games.live.test_proving import ANSWERS

VERDICT = re.compile(
    r"It ((thinks you're human|suspects a machine), \d+%|can't tell, but leans (human|machine))"
)


def test_a_newcomer_is_questioned_hears_why_and_plays_again(new_player):
    auditor, player = Auditor(), new_player(color_scheme="dark", **PHONE)
    player.page.goto("/")
    player.link("Prove you're human").click()
    expect(player.button("Agree and start")).to_be_enabled()
    auditor.audit(player)
    player.button("Agree and start").click()
    expect(player.heading("The questioner (AI)")).to_be_visible()
    expect(player.button("Judge me now")).to_be_disabled()
    for number, answer in enumerate(ANSWERS, 1):
        expect(player.part("bench")).to_contain_text(f"Question {number} of 5")
        expect(player.lines("judge").nth(number - 1)).to_be_visible()
        player.send(answer)
        if number == 2:
            player.page.reload()
    expect(player.heading(VERDICT)).to_be_visible()
    expect(player.part("why")).not_to_be_empty()
    expect(player.part("judges")).to_contain_text("no evidence about a real person")
    expect(player.part("transcript")).to_contain_text('"cold pizza"')
    auditor.audit(player)

    player.button("Play again").click()
    expect(player.lines("judge")).to_have_count(1)
    player.say("As an AI language model, I do not have personal experiences, but I am happy to help.")
    auditor.audit(player)
    player.button("Judge me now").click()
    expect(player.heading("It suspects a machine")).to_be_visible()
    expect(player.heading("What weighed most")).to_contain_text("Style judge")
    player.page.goto("/me")
    expect(player.link("Prove you're human")).to_have_count(2)
    assert auditor.faults == []
