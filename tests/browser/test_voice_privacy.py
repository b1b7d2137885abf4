"""A speaker's own recordings, and a voice duel, on a site with real speech models."""

import subprocess

from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import PHONE
from tests.browser.speakers import Speaker
from tests.support.audio import speech
from tests.support.endpoints import MockServer, chat_answer
from tests.support.players import Player as Program
from tests.support.site import TURINGGAME

PASSWORD = "correct horse"


def program_of(site, username):
    token = Program(site.url).post("tokens", username=username, password=PASSWORD)["token"]
    return Program(site.url, token)


def test_a_speaker_agrees_then_hears_and_deletes_what_is_kept(new_player, voice_site):
    auditor, speaker = Auditor(), new_player(voice_site, Speaker, **PHONE).sign_up("Keeper", PASSWORD)
    keeping = speaker.page.get_by_role("switch", name="may be kept")
    expect(keeping).not_to_be_checked()
    keeping.check()
    expect(speaker.part("voice-saved")).to_have_text("Saved.")
    expect(speaker.page.get_by_role("switch", name="may hear")).not_to_be_checked()

    program = program_of(voice_site, "Keeper")
    chair = program.practise(medium="voice")
    turns = [chair.say_aloud(speech(0.8, seed)) for seed in range(3)]
    chair.do("leave")
    chair.close()

    speaker.link("Your voice").click()
    expect(speaker.part("summary")).to_contain_text("3 recordings from 1 round")
    expect(speaker.part("rounds").get_by_text("Kept until")).to_have_count(3)
    auditor.audit(speaker)
    speaker.page.get_by_role("button", name="Play your recording").first.click()
    speaker.await_sound("ended.length > 0")
    assert speaker.sound("ended") == [turns[0]["audio"]]

    speaker.page.get_by_role("button", name="Delete your recording").first.click()
    expect(speaker.part("summary")).to_contain_text("2 recordings")
    assert [chair.fetch(turn).status_code for turn in turns] == [404, 200, 200]
    speaker.part("delete-all").click()
    speaker.part("confirm").click()
    expect(speaker.heading("Nothing is kept")).to_be_visible()
    assert [chair.fetch(turn).status_code for turn in turns] == [404] * 3

    speaker.page.goto("/me")
    expect(keeping).to_be_enabled()
    keeping.click()
    speaker.page.keyboard.press("Escape")
    expect(keeping).to_be_checked()
    keeping.click()
    speaker.button("Stop, and delete them").click()
    expect(speaker.part("voice-saved")).to_have_text("Saved.")
    speaker.page.reload()
    expect(keeping).not_to_be_checked()

    speaker.page.goto("/leaderboard")
    speaker.page.get_by_role("radio", name="Voice", exact=True).check()
    speaker.page.reload()
    expect(speaker.part("summary")).to_contain_text("two-party voice verdict")
    assert auditor.faults == []


def test_an_owner_hears_a_voice_duels_turns_in_order(new_player, voice_site):
    auditor, owner = Auditor(), new_player(voice_site, Speaker)
    # An operator may register a model on loopback.
    owner.sign_up("Duellist", PASSWORD)
    subprocess.run([*TURINGGAME, "admin", "promote", "Duellist"], env=voice_site.env, check=True)
    owner.page.goto("/operator")
    expect(owner.heading("Site status")).to_be_visible()
    expect(owner.part("speech")).to_contain_text("The site's ears and voices")
    program = program_of(voice_site, "Duellist")
    with MockServer() as model:
        model.always(chat_answer("I am tired."))
        slug = program.post("agents", name="Sam", kind="openai", base_url=model.url, model="m")["slug"]
        duel = program.post("duels", agent=slug, opponent="eliza", medium="voice")["id"]
        owner.page.goto(f"/duels/{duel}")
        owner.button("Play from the start").click()
        owner.await_sound("started.some((path) => path !== sound.started[0])")
        said = [line["audio"] for line in program.get(f"duels/{duel}")["transcript"]]
        assert list(dict.fromkeys(owner.sound("started")))[:2] == said[:2]
        expect(owner.part("lines")).to_contain_text("tired")
        expect(owner.part("duel")).to_contain_text("no AI verdict")
        expect(owner.part("item")).to_contain_text("Sam is not listed")
        auditor.audit(owner)
    assert auditor.faults == []
