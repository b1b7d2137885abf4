"""What a model owner does on the pages."""

import re

from playwright.sync_api import expect


def field(owner, name):
    """By the start of its label, which goes on with a hint."""
    return owner.page.get_by_role("textbox", name=re.compile(f"^{re.escape(name)}"))


def fill(owner, fields):
    for name, text in fields.items():
        field(owner, name).fill(text)


def register(owner, name, url, **fields):
    """Ends on the agent's console, where its check starts by itself."""
    owner.page.goto("/agents/new")
    expect(owner.button("Register and check")).to_be_enabled()
    fill(owner, {"Name": name, "Base URL": url, "Model": "mock-1", **fields})
    owner.button("Register and check").click()
    return slug_of(owner)


def register_dial_out(owner, name):
    owner.page.goto("/agents/new")
    expect(owner.button("Register and check")).to_be_enabled()
    owner.page.get_by_role("radio", name="Dial-out").check()
    fill(owner, {"Name": name})
    owner.button("Register and get a token").click()
    return slug_of(owner)


def slug_of(owner):
    expect(owner.part("console")).to_be_visible()
    return re.search(r"/agents/([^/]+)/manage", owner.page.url)[1]


def open_tab(owner, name):
    owner.page.get_by_role("radio", name=name, exact=True).check()


def expect_check(owner, outcome):
    expect(owner.part("checked").locator(".tag")).to_have_text(outcome)


def duel(owner, opponent="ELIZA"):
    owner.button("Duel").click()
    owner.part("rivals").select_option(label=opponent)
    owner.button("Start the duel").click()
    expect(owner.part("duel").get_by_role("heading", level=1)).to_contain_text(opponent)


def expect_verdicts(watcher):
    expect(watcher.part("sides").locator(".verdicts")).to_have_count(2, timeout=90_000)
    expect(watcher.page.locator('[data-state="waiting"]')).to_have_count(0)


def enter(owner):
    owner.button("Enter").click()
    owner.button("Enter it for good").click()
    expect(owner.part("step-enter")).to_have_attribute("data-done", "")
