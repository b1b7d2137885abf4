"""Chromium, and a player in a browser context of their own."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from judges.traits.catalogue import SOURCE_NAMES

PATIENCE_MS = 30_000
DESKTOP = {"viewport": {"width": 1200, "height": 760}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
# Whatever the time scale, a round this long outlasts its test.
LONG = 1800
# How a chart reads out one of the trait judge's scores.
SOURCED_SCORE = re.compile(rf"Trait judge, ({'|'.join(SOURCE_NAMES.values())}): \d\.\d of 5")
AI_CALL = re.compile(r"(Human|Machine), \d+% sure|Can't tell, leans (human|machine)")

FLAGS = ["--disable-gpu", "--disable-quic"]
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


class Player:
    def __init__(self, browser, site, **options):
        self.context = browser.new_context(base_url=site.url, **{**DESKTOP, **options})
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_policy_violation)

    def _note_policy_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def part(self, name):
        return self.page.locator(f'[data-part="{name}"]:visible')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def heading(self, name):
        return self.page.get_by_role("heading", name=name)

    def start(self, button="Agree and play", formats=("Two-party",)):
        """From the home page, as a newcomer would."""
        self.page.goto("/")
        expect(self.button(button)).to_be_enabled()
        for name in ("Two-party", "Three-party"):
            self.page.get_by_role("checkbox", name=name).set_checked(name in formats)
        self.button(button).click()
        return self

    def sign_up(self, username, password="correct horse"):
        self.page.goto("/signup")
        self.fill_credentials(username, password)
        expect(self.page).to_have_url(re.compile("/me$"))
        return self

    def fill_credentials(self, username, password):
        self.page.get_by_label("Username").fill(username)
        self.page.get_by_label("Password").fill(password)
        self.page.get_by_label("Password").press("Enter")

    def take_ticket(self, **ticket):
        """Through the API, for the choices that no page offers. Goes to the round or the waiting screen."""
        self.context.request.get("/")
        self.post("/enter")
        answer = self.post("/api/v1/tickets", ticket).json()
        self.page.goto(f"/rounds/{answer['round']}" if answer["round"] else "/play")
        return answer

    def post(self, path, body=None):
        answer = self.context.request.post(path, data=body, headers=self._csrf())
        assert answer.ok, answer.text()
        return answer

    def _csrf(self):
        cookies = {cookie["name"]: cookie["value"] for cookie in self.context.cookies()}
        return {"X-CSRFToken": cookies["turinggame_csrf"]}

    def withdraw(self):
        """A ticket stays present for a while after its page has closed, and could be paired."""
        for ticket in self.context.request.get("/api/v1/me").json().get("tickets", []):
            self.context.request.delete(f"/api/v1/tickets/{ticket['id']}", headers=self._csrf())

    def practise(self, seconds=LONG, agent="eliza"):
        self.take_ticket(format="two_party", agent=agent, seconds=seconds)
        expect(self.draft).to_be_visible()
        return self

    def invite(self, friend, format, **ticket):
        """Both end up at the table. In three-party play the inviter judges."""
        code = self.take_ticket(format=format, invite=True, **{"seconds": LONG, **ticket})["invite"]
        friend.page.goto(f"/join/{code}")
        friend.button("Agree and join").click()
        for player in (self, friend):
            expect(player.draft).to_be_visible()

    @property
    def draft(self):
        return self.page.get_by_label("Your message")

    def lines(self, speaker):
        """The stored messages of one speaker, in whichever panes show them."""
        return self.page.locator(f'.message[data-from="{speaker}"]:not([data-pending]) p')

    def send(self, text):
        self.draft.fill(text)
        self.draft.press("Enter")

    def say(self, text):
        self.send(text)
        expect(self.lines("you").last).to_have_text(text)

    def choose(self, call, reason=""):
        expect(self.page.locator(".bench[data-ready]")).to_be_visible()
        if self.button("Give your verdict").is_visible():
            self.button("Give your verdict").click()
        self.page.get_by_role("radio", name=call, exact=True).check()
        self.page.get_by_label("What gave it away?").fill(reason)

    def decide(self, call, reason=""):
        self.choose(call, reason)
        self.button("Lock it in").click()
        expect(self.button("Play again")).to_be_visible()

    def verdict_of(self, judge):
        return (
            self.part("verdicts").get_by_role("listitem").filter(has=self.page.get_by_text(judge, exact=True))
        )

    @property
    def ai_verdict(self):
        return self.page.locator('[data-judge="machine"]').first

    def ai_judge(self, name):
        return self.page.locator('[data-judge="machine"]', has_text=name)

    @property
    def chart(self):
        return self.page.get_by_role("figure", name="Traits")

    def rate(self, value, scale=0):
        """Gives that value's radio button."""
        if not self.part("scales").count():
            self.page.get_by_text("Rate three traits").click()
        radio = self.part("scales").get_by_role("radiogroup").nth(scale).get_by_role("radio", name=str(value))
        radio.click()
        return radio

    def leave(self):
        self.button("Leave").click()
        self.button("Leave the round").click()
        expect(self.heading("You left the round")).to_be_visible()
