"""Playing alone on a site with nothing but what it ships."""

import re

from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import PHONE
from tests.browser.test_accessibility import tab_to
from tests.support.site import Site

PASTE = "box => box.dispatchEvent(new ClipboardEvent('paste', {bubbles: true}))"
COMPOSING_ENTER = {"key": "Enter", "isComposing": True}


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_one_set_puts_a_lone_newcomer_on_the_board(new_soloist, tmp_path):
    auditor = Auditor()
    with Site(tmp_path, TURINGGAME_TIME_SCALE=0.1) as site:
        player = new_soloist(site, color_scheme="dark", **PHONE).start("Play alone")
        expect(player.heading("Who is talking?")).to_be_focused()
        assert player.part("exhibit").locator(".message p").all_inner_texts() == [
            message["text"] for message in player.set["trial"]["answer"]
        ]
        player.rate(2)
        expect(player.part("rate-status")).to_have_text("1 of 6 saved")
        auditor.audit(player)
        player.judge()
        expect(player.ai_verdict).to_have_attribute("data-state", re.compile("given|abstained"))
        expect(player.chart).to_contain_text("You, players' ratings: 2.0 of 5")
        expect(player.part("sources").get_by_role("listitem")).to_have_text(
            [re.compile("first to judge")] * 2
        )
        expect(player.part("small-print")).to_contain_text("Licence: ")
        auditor.audit(player)
        player.finish_set()

        right = sum(map(sum, player.set["results"]))
        expect(player.part("score")).to_have_text(f"Right in {right} of 10 calls.")
        expect(player.part("rank")).to_have_text("#1")
        expect(player.part("place")).to_have_text(f"Right in {right} of 10 in all, provisional.")
        expect(player.link("Take the survey")).to_be_visible()
        auditor.audit(player)
        player.button("No thanks").click()
        player.page.reload()
        expect(player.part("rank")).to_have_text("#1")
        expect(player.part("survey")).to_have_count(0)
        player.link("See the whole board").click()
        expect(player.part("judges").get_by_role("row")).to_have_text([re.compile("You.*provisional")])
        auditor.audit(player)

        player.link("Solo").click()
        expect(player.tile("caption")).to_contain_text("Nothing to judge yet.")
        expect(player.tile("caption").get_by_role("link")).to_have_text(["Be the human"])
        expect(player.tile("caption").get_by_role("link")).to_have_attribute("href", "/solo/human/caption")
        expect(player.tile("caption").get_by_role("button")).to_have_count(0)
        auditor.audit(player)
        player.page.goto(re.search(r"/setup/[\w-]+", site.output)[0])
        player.fill_credentials("Grace", "correct horse")
        player.link("Solo").click()
        expect(player.tile("caption").get_by_text("Install a pack")).to_have_attribute(
            "href", "/operator/packs"
        )
    assert auditor.faults == []


def test_reloads_double_clicks_and_lost_replies_cost_nothing(new_soloist):
    player = new_soloist().start("Play alone")
    page, chat = player.page, player.part("exhibit").locator(".message p")
    player.button("Lock it in").click()
    expect(player.part("problem")).to_have_text("Choose human or machine for A and B first.")
    said = chat.all_inner_texts()
    player.call("Machine")
    page.get_by_role("slider").fill("90")
    page.reload()
    expect(chat).to_have_text(said)
    expect(page.get_by_role("radio", name="Machine", checked=True)).to_have_count(2)
    expect(page.get_by_role("slider")).to_have_value("90")

    page.route("**/verdict", lose_the_reply, times=1)
    player.button("Lock it in").click()
    expect(player.part("problem")).to_contain_text("cannot be reached")
    player.button("Lock it in").dblclick()
    truth = player.part("truth").inner_text()
    page.reload()
    expect(player.part("truth")).to_have_text(truth)
    expect(chat).to_have_text(said)
    assert (len(player.set["results"]), player.set["trial"]) == (1, None)

    page.route("**/next", lose_the_reply, times=1)
    player.button("Next").click()
    expect(player.part("problem")).to_contain_text("cannot be reached")
    opened = player.set["trial"]
    player.button("Next").dblclick()
    expect(player.part("reveal")).to_have_count(0)
    assert player.set["trial"]["id"] == opened["id"]

    page.goto("/solo/sets/unknown")
    expect(player.heading("No such set")).to_be_visible()


def test_an_item_can_be_judged_by_keyboard_alone(new_soloist):
    player = new_soloist(reduced_motion="no-preference")
    keys = player.page.keyboard
    player.page.goto("/")
    tab_to(player, player.button("Play alone"))
    keys.press("Enter")
    expect(player.button("Lock it in")).to_be_enabled()
    with player.page.expect_request("**/verdict") as sent:
        for key in ("Tab", "Space", "Tab", "ArrowRight", "Tab", "End", "Tab", "Enter"):
            keys.press(key)
    assert sent.value.post_data_json == {"speakers": {"A": True, "B": False}, "confidence": 100}
    expect(player.part("headline")).to_be_focused()
    keys.press("Tab")
    keys.press("Enter")
    expect(player.part("question")).to_be_focused()


def test_someone_in_the_queue_plays_is_matched_and_resumes(new_soloist):
    player = new_soloist().start()
    expect(player.part("tickets")).to_be_visible()
    player.button("Play alone").click()
    player.judge()
    player.move_on()
    expect(player.part("strip")).to_contain_text("still in the queue")
    before = player.set

    other = new_soloist().start()
    for each in (player, other):
        expect(each.heading("Your partner")).to_be_visible()
    player.leave()
    other.leave()
    player.button("Resume your set").click()
    expect(player.part("progress")).to_be_visible()
    assert [player.set[key] for key in ("id", "results")] == [before["id"], before["results"]]


def test_a_typed_answer_is_kept_and_a_pasted_one_held_back(new_soloist):
    auditor, player = Auditor(), new_soloist().be_the_human("word")
    box, cue = player.page.get_by_label("Your word"), player.page.locator(".cue b")
    asked = cue.inner_text()
    box.press_sequentially("<b>x</b>")
    box.dispatch_event("keydown", COMPOSING_ENTER)
    player.page.reload()
    expect(cue).to_have_text(asked)
    expect(box).to_have_value("<b>x</b>")
    assert player.get("answers")["answers"] == []
    box.press("Enter")
    expect(player.part("receipt")).to_contain_text("once a machine has answered")

    expect(box).to_be_empty()
    box.evaluate(PASTE)
    box.fill("borrowed")
    expect(player.part("pasted")).to_contain_text("stay out of the pool")
    auditor.audit(player)
    player.answer()
    expect(player.part("receipt")).to_contain_text("it was pasted")

    player.page.goto("/me")
    player.link("Your answers").click()
    expect(player.part("answers").locator(".saying")).to_have_text(["borrowed", "<b>x</b>"])
    expect(player.part("answers").locator(".tag")).to_have_text(["Pasted", "Waiting"])
    auditor.audit(player)
    assert auditor.faults == []


def test_a_refusal_stands_alone_and_typing_over_a_paste_forgives_it(new_soloist):
    player = new_soloist().be_the_human("word")
    box = player.page.get_by_label("Your word")
    player.answer("marmalade")
    expect(box).to_be_empty()
    box.fill(player.page.locator(".cue b").inner_text())
    box.press("Enter")
    expect(player.part("refusal")).to_contain_text("the cue itself")
    expect(player.part("receipt")).to_have_count(0)

    box.evaluate(PASTE)
    box.press_sequentially("s")
    expect(player.part("pasted")).to_be_visible()
    box.select_text()
    box.press_sequentially("mine")
    player.answer()
    assert [answer["state"] for answer in player.get("answers")["answers"]] == ["waiting"] * 2


def test_a_chat_becomes_an_answer_unless_it_was_pasted_into(new_soloist):
    players = typist, paster = new_soloist(), new_soloist()
    for player in players:
        player.page.goto("/solo/human/conversation")
        player.button("Agree and chat with a machine").click()
        expect(player.draft).to_be_visible()
    paster.draft.evaluate(PASTE)
    expect(paster.part("pasted")).to_be_visible()
    for player in players:
        player.say("i miss my dog")
    for player in players:
        expect(player.lines("partner").first).to_be_visible()
        player.say("he was a beagle")
        player.decide("Machine")
        player.link("Your answers").click()
    for player, state in ((typist, "In play"), (paster, "Pasted")):
        expect(player.part("answers").locator(".tag")).to_have_text([state])
        expect(player.part("answers")).to_contain_text("i miss my dog")


def test_the_survey_can_be_saved_and_erased(new_soloist):
    auditor, player = Auditor(), new_soloist().sign_up("Surveyed")
    player.link("an optional survey").click()
    player.page.get_by_label("Country").fill("Chile")
    player.page.get_by_label("How often you use AI").select_option("weekly")
    player.page.reload()
    player.button("Save").click()
    expect(player.part("saved")).to_contain_text("Saved")
    auditor.audit(player)
    given = {question: answer for question, answer in player.get("survey")["answers"].items() if answer}
    assert given == {"country": "Chile", "ai_use": "weekly"}
    player.button("Erase my answers").click()
    expect(player.page.get_by_label("Country")).to_be_empty()
    assert (player.get("survey")["taken"], auditor.faults) == (False, [])
