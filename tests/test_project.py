"""What keeps the manual and the schema in step with the code."""

import re

import pytest
from django.core.management import call_command

from tests.support.shared import PROJECT

PACKAGES = ["turinggame", "agents", "judges", "games", "frontend"]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_every_setting_is_documented_and_every_documented_one_is_read():
    name = r"((?:TURINGGAME|OPENAI)_[A-Z_]+|DATABASE_URL|REDIS_URL)"
    source = "".join(path.read_text() for package in PACKAGES for path in (PROJECT / package).rglob("*.py"))
    documented = set(re.findall(f"`{name}`", (PROJECT / "docs" / "settings.md").read_text()))
    assert set(re.findall(f'"{name}"', source)) == documented


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_in_the_manual_leads_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], (
                target
            )


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
