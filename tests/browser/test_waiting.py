import re

from playwright.sync_api import expect

COUNT_TONES = """{
    const start = OscillatorNode.prototype.start;
    window.tones = 0;
    OscillatorNode.prototype.start = function (...when) { window.tones++; start.apply(this, when); };
}"""


def test_someone_alone_practises_until_a_match_chimes(new_player):
    player = new_player()
    player.context.add_init_script(COUNT_TONES)
    player.start(formats=("Two-party", "Three-party"))
    tickets = player.part("tickets").locator("b")
    expect(tickets).to_have_count(2)
    expect(player.heading("Nobody else is here yet")).to_be_visible()
    expect(player.part("tip")).to_contain_text("second, private window")
    expect(player.button("Make an invite link")).to_be_visible()

    player.page.reload()
    expect(tickets).to_have_count(2)
    player.button("Start practice").click()
    expect(player.heading("ELIZA")).to_be_visible()
    expect(player.part("strip")).to_contain_text("still in the queue")
    assert player.page.evaluate("tones") == 0

    player.draft.fill("half a thought")
    other = new_player().start(formats=("Two-party", "Three-party"))
    expect(player.heading("Your partner")).to_be_visible()
    assert player.page.evaluate("tones") > 0
    expect(player.draft).to_be_empty()
    expect(player.draft).not_to_be_focused()
    expect(player.part("cut-in")).to_contain_text("You have a match")
    expect(other.draft).to_be_visible()
    expect(other.part("strip")).to_have_count(0)


def test_an_invite_link_brings_a_friend_once(new_player):
    host, friend = new_player().start("Invite a friend"), new_player()
    expect(host.heading("Waiting for your friend")).to_be_visible()
    link = host.page.get_by_label("Your two-party link").input_value()

    # A hidden tab's timers may all but stop, so a match must not wait for one.
    host.page.evaluate("() => { setTimeout = setInterval = requestAnimationFrame = () => 0; }")
    friend.page.goto(link)
    friend.button("Agree and join").click()
    for player in (host, friend):
        expect(player.part("label")).to_have_text("Two-party · private")
    assert host.page.url != friend.page.url
    assert friend.page.goto(host.page.url).status == 404

    friend.page.goto(link)
    expect(friend.heading("This invite is over")).to_be_visible()
    friend.page.get_by_role("link", name="Go to it").click()
    expect(friend.draft).to_be_visible()


def test_tickets_can_be_added_and_withdrawn(new_player):
    player = new_player().start()
    player.button("Also queue for three-party").click()
    player.button("Cancel Two-party").click()
    expect(player.part("tickets").locator("b")).to_have_text(["Three-party"])
    player.button("Stop waiting").click()
    expect(player.button("Agree and play")).to_be_enabled()
    assert player.context.request.get("/api/v1/me").json()["tickets"] == []


def test_an_agent_that_is_loading_or_has_failed_is_shown(new_player):
    player = new_player()
    agent = {"slug": "small", "name": "Small", "state": "loading", "detail": None, "progress": 0.4}
    player.page.route("**/practice", lambda route: route.fulfill(json={"best": None, "agents": [agent]}))
    player.page.goto("/")
    expect(player.page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    agent.update(state="failed", detail="The disk is full.")
    expect(player.part("agent-status")).to_have_text(re.compile("could not start. The disk is full."))


def test_an_invite_that_is_ones_own_or_has_just_gone_says_so(new_player):
    host, friend = new_player().start("Invite a friend"), new_player()
    link = host.page.get_by_label("Your two-party link").input_value()
    for player in (host, friend):
        player.page.goto(link)
    host.button("Agree and join").click()
    expect(host.heading("This is your own invite")).to_be_focused()
    host.withdraw()
    friend.button("Agree and join").click()
    expect(friend.heading("This invite is over")).to_be_focused()
