import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import Auditor
from tests.browser.players import PHONE
from tests.games.judging.making import SAYS_MACHINE
from tests.support.endpoints import MockServer, refusal
from tests.support.site import TURINGGAME, Site

MARKUP = "<b>Paid & Co"


@pytest.fixture
def site(browser, tmp_path):
    """On a shared one, other tests' rounds would spend the judge's cap."""
    with Site(tmp_path, TURINGGAME_JUDGES="ngram") as started:
        yield started


def test_the_operator_adds_tries_caps_runs_pauses_and_removes_a_judge(new_player, site):
    create = [*TURINGGAME, "admin", "create", "Clerk", "--operator", "--password-stdin"]
    subprocess.run(create, input=b"correct horse", env=site.env, check=True)
    auditor, operator = Auditor(), new_player(**PHONE)
    page = operator.page
    card = page.locator('[data-judge^="outside-"]')
    page.goto("/operator/judges")
    operator.fill_credentials("Clerk", "correct horse")

    with MockServer(lambda request: refusal(401, "Incorrect API key provided.")) as model:
        operator.button("Add a judge").click()
        for label, text in {"Name": MARKUP, "Base URL": "models", "API key": "sk-0123456789"}.items():
            page.get_by_label(label, exact=True).fill(text)
        page.get_by_label("Model", exact=True).fill("mock")
        page.get_by_label("Verdicts a day").fill("6")
        operator.button("Save").click()
        expect(page.get_by_role("dialog")).to_contain_text("must start with http")
        auditor.audit(operator)
        page.get_by_label("Base URL").fill(model.url)
        operator.button("Save").click()
        expect(card.get_by_role("status")).to_contain_text("Failed")

        model.always(SAYS_MACHINE)
        card.get_by_role("button", name="Try it").click()
        expect(card.get_by_role("status")).to_contain_text("Too tidy.")
        card.get_by_role("button", name="Judge past rounds and items").click()
        expect(card).to_contain_text("Past rounds and items: 3 of", timeout=30_000)
        expect(card).to_contain_text("3 of 6 verdicts today")
        auditor.audit(operator)
        card.get_by_role("button", name="Stop the run").click()
        expect(card).to_contain_text("stopped at 3")
        card.get_by_role("button", name="Pause").click()
        expect(card.get_by_role("button", name="Resume")).to_be_focused()

    operator.link("The public page").click()
    expect(page.locator("li", has=operator.heading(MARKUP))).to_contain_text("Paused")
    auditor.audit(operator)
    operator.link("Manage them").click()
    card.get_by_role("button", name="Remove").click()
    operator.button("Remove it").click()
    expect(card).to_have_count(0)
    assert auditor.faults == []
