"""Voice rounds, with recordings of real people as the microphones."""

import json
import re

from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import AI_CALL, LONG, PHONE, SOURCED_SCORE
from tests.browser.speakers import SILENCE, customer, reader
from tests.support.site import eventually

# As iOS does: only a tap on a clip's own button may start one.
REFUSE_AUTOPLAY = """{
    const {play} = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
        if (window.event?.target?.closest?.(".clip-button")) return play.call(this);
        return Promise.reject(new DOMException("The user did not ask for it.", "NotAllowedError"));
    };
}"""


def test_two_people_hear_each_other_and_play_to_the_reveal(new_speaker):
    auditor = Auditor()
    judge, witness = new_speaker(reader(), color_scheme="dark", **PHONE), new_speaker(customer())
    code = judge.take_ticket(format="three_party", medium="voice", invite=True, seconds=LONG)["invite"]
    witness.page.goto(f"/join/{code}")
    witness.button("Agree and join").click()
    witness.pass_check("Join the round")

    expect(judge.talk_button).to_have_text("Hold to talk")
    with judge.touching():
        judge.speak_for(3)
    witness.await_sound("ended.length > 0")
    witness.page.get_by_role("switch", name="Hands-free").check()
    expect(judge.part("panes")).to_contain_text("brown sugar")
    witness.page.get_by_role("switch", name="Hands-free").uncheck()

    expect(judge.page.locator(".bench[data-ready]")).to_be_visible()
    judge.await_sound("ended.length > 0")
    eventually(lambda: judge.has_played(customer()), what="the witness's voice")
    assert (witness.has_played(reader()), witness.has_played(customer())) == (True, False)
    assert not judge.has_played(reader())
    started, ended = judge.sound("started"), judge.sound("ended")
    assert started == sorted(started, key=lambda path: int(path.rpartition("/")[2]))
    assert ended[0] == started[0]
    auditor.audit(judge)

    judge.decide("Witness A", reason="a hunch")
    expect(witness.button("Play again")).to_be_visible()
    assert (judge.has_microphone_on, witness.has_microphone_on) == (False, False)
    auditor.audit(witness)
    witness.turns("judge").first.get_by_role("button", name="Play the turn of the judge").click()
    witness.await_sound("started.length === 2")

    # The site's own Celery worker gives these, and a push brings them.
    expect(witness.ai_judge("Trait judge")).to_contain_text(AI_CALL)
    expect(witness.chart).to_contain_text(SOURCED_SCORE)
    expect(witness.chart).to_contain_text("not measured")
    moment = witness.part("explanation").locator(".moment-button").first
    moment.click()
    witness.await_sound("started.length === 3")
    expect(moment).to_have_text(re.compile(r"Play \d\.\d s of turn"))
    auditor.audit(witness)

    witness.button("Play again").click()
    expect(witness.check).to_contain_text("Your microphone is on.")
    witness.button("Join the round").click()
    expect(witness.part("tickets")).to_contain_text("Three-party voice invite")
    witness.withdraw()
    assert auditor.faults == []


def test_the_local_cascade_answers_what_was_said(new_speaker):
    """The turn's first connection is cut half way, and the browser is one that refuses to play by itself."""
    player, connections = new_speaker(customer()), []

    def relay(page_side):
        server_side, sounds = page_side.connect_to_server(), []
        connections.append(sounds)

        def up(frame):
            if isinstance(frame, bytes):
                sounds.append(frame)
            if len(connections) == 1 and len(sounds) == 60:
                page_side.close()
            else:
                server_side.send(frame)

        page_side.on_message(up)

    player.page.route_web_socket("**/ws/v1/rounds/*", relay)
    player.context.add_init_script(REFUSE_AUTOPLAY)
    player.practise_aloud()
    with player.holding_space():
        player.speak_for(5)

    expect(player.turns("you")).to_contain_text(re.compile("I want .* coffee", re.IGNORECASE))
    assert connections[1][:60] == connections[0][:60]
    # ELIZA answers "I want" by asking why you want that, or what is stopping you.
    fitting = re.compile("coffee|brown sugar|stopping", re.IGNORECASE)
    expect(player.turns("partner").last).to_contain_text(fitting)

    assert player.sound("started") == []
    player.page.get_by_role("button", name="Tap to play").click()
    player.await_sound("ended.length > 0")
    assert not player.has_played(customer())
    player.choose("Machine")
    player.page.keyboard.type("too keen")
    expect(player.page.get_by_label("What gave it away?")).to_have_value("too keen")
    expect(player.talk_button).to_have_text("Hold to talk")
    player.button("Lock it in").click()
    expect(player.heading("You called it!")).to_be_visible()
    expect(player.turns("partner").last).to_contain_text(fitting)


def test_only_a_whole_turn_with_a_voice_in_it_is_sent(new_speaker):
    player, frames = new_speaker(SILENCE), []

    def note(frame):
        if isinstance(frame, str) and (kind := json.loads(frame)["type"]) != "ping":
            frames.append(kind)

    player.page.on("websocket", lambda socket: socket.on("framesent", note))
    player.practise_aloud()
    with player.holding_space():
        player.speak_for(3)
    expect(player.part("refusal")).to_contain_text("we heard only silence")

    player.talk_button.click()
    expect(player.talk_button).to_contain_text("Tap to send")
    player.page.keyboard.press("Escape")
    expect(player.part("turn-note")).to_contain_text("Cancelled")
    with player.holding_space():
        player.page.evaluate("dispatchEvent(new Event('blur'))")
        expect(player.part("refusal")).to_contain_text("we heard only silence")
    assert frames == ["speak", "speak_end", "speak", "speak_cancel", "speak", "speak_end"]

    with player.holding_space():
        player.page.reload()
    expect(player.part("refusal")).to_contain_text("reloaded before your last turn got through")
    expect(player.talk_button).to_have_text("Hold to talk")
    player.page.evaluate("sound.tracks.at(-1).dispatchEvent(new Event('ended'))")
    expect(player.part("trouble")).to_contain_text("unplugged")
    expect(player.talk_button).to_have_text("No microphone")
    player.button("Try again").click()
    expect(player.talk_button).to_have_text("Hold to talk")
    expect(player.page.locator('.message[data-from="you"]')).to_have_count(0)
    player.leave()
    assert not player.has_microphone_on
