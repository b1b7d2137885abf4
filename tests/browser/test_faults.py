"""Reloads, lost frames and a killed server."""

import json

from playwright.sync_api import expect


def test_a_reload_loses_nothing_in_any_phase(new_player):
    player = new_player().practise()
    player.draft.fill("not sent yet")
    player.page.reload()
    expect(player.draft).to_have_value("not sent yet")

    player.say("my head is full of bees")
    player.choose("Machine", reason="too calm")
    player.page.get_by_label("How sure?").fill("90")
    player.page.reload()
    expect(player.lines("you")).to_have_text(["my head is full of bees"])
    expect(player.draft).to_be_empty()
    expect(player.page.get_by_role("radio", name="Machine")).to_be_checked()

    player.part("verdict").evaluate("form => { form.requestSubmit(); form.requestSubmit(); }")
    expect(player.heading("You called it!")).to_be_visible()
    player.page.reload()
    expect(player.verdict_of("You")).to_contain_text("Said machine, 90% sure.too calm")
    expect(player.lines("you")).to_have_text(["my head is full of bees"])

    player.page.goto("/me")
    expect(player.part("history").get_by_role("listitem")).to_have_count(1)
    expect(player.page.get_by_text("Right in 1 of 1 verdict")).to_be_visible()


def test_a_round_goes_on_after_the_server_is_killed(new_player, site):
    judge, witness = new_player(), new_player()
    judge.invite(witness, "three_party")
    judge.say("before")
    witness.say("here")

    site.kill()
    try:
        expect(judge.part("offline")).to_contain_text("Reconnecting")
        judge.send("during")
        judge.send("and again")
        witness.send("still here")
    finally:
        site.start()

    expect(witness.lines("judge")).to_have_text(["before", "during", "and again"])
    expect(witness.lines("you")).to_have_text(["here", "still here"])
    expect(judge.page.get_by_text("Reconnecting")).to_have_count(0)
    judge.decide("Witness A")
    expect(witness.verdict_of("The judge")).to_contain_text("75% sure")


class LossyLine:
    """Stands between a page and its round, and drops the next frame that holds a given text."""

    def __init__(self, page):
        self.drop_up = self.drop_down = None
        self.urls, self.said = [], []
        # This many of the first connections pass nothing on, and do not close.
        self.silenced = 0
        page.route_web_socket("**/ws/v1/rounds/*", self._relay)

    def _relay(self, page_side):
        self.urls.append(page_side.url)
        number, server_side = len(self.urls), page_side.connect_to_server()

        def up(frame):
            if number <= self.silenced:
                return
            self.said.append(json.loads(frame).get("text"))
            if self.drop_up and self.drop_up in frame:
                self.drop_up = None
            else:
                server_side.send(frame)

        def down(frame):
            if number <= self.silenced:
                return
            if self.drop_down and self.drop_down in frame:
                self.drop_down = None
            else:
                page_side.send(frame)

        page_side.on_message(up)
        server_side.on_message(down)


def test_lost_frames_are_made_good_once(new_player):
    judge, witness = new_player(), new_player()
    line = LossyLine(witness.page)
    judge.invite(witness, "three_party")

    line.drop_down = "first"
    judge.say("first")
    judge.say("second")
    expect(witness.lines("judge")).to_have_text(["first", "second"])
    assert [url.split("?")[1] for url in line.urls] == ["after=0", "after=1"]

    line.drop_up = "answer"
    witness.send("answer")
    expect(witness.page.locator("[data-pending]")).to_contain_text("answer")
    witness.page.reload()
    expect(witness.lines("you")).to_have_text(["answer"])
    assert line.said.count("answer") == 2


def test_a_connection_that_has_gone_silent_is_replaced(new_player):
    player = new_player()
    player.page.clock.install()
    line = LossyLine(player.page)
    player.practise()

    line.silenced = len(line.urls)
    player.send("into the void")
    player.page.clock.run_for(20_000)
    expect(player.lines("you")).to_have_text(["into the void"])
    assert len(line.urls) > line.silenced


def test_a_start_that_fails_says_why_and_can_be_tried_again(new_player):
    player = new_player()
    player.page.route("**/tickets", lambda route: route.abort(), times=1)
    player.start("Practice with a machine")
    expect(player.page.get_by_role("alert")).to_contain_text("cannot be reached")
    player.button("Practice with a machine").click()
    expect(player.draft).to_be_visible()
