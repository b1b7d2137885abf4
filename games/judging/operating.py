"""What an operator does to the bench: add, change, pause, cap and remove judges."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from agents.owned.configs import keep_key_out
from games.bench import roster
from games.bench.models import Member, Outage
from games.bench.roster import Seated
from games.judging import backfills
from games.judging.dockets import DOCKETS, rerank, wake_all
from games.recorded.packs.staging import batches
from turinggame.core import clock, outbound
from turinggame.core.db import exclusively
from turinggame.core.errors import Conflict, Invalid, NotFound
from turinggame.core.secrets import new_id

MOST_OUTSIDE_JUDGES = 10
USUAL_CAP = 200

_LOCK = "judges"
_OF_AN_OUTSIDE_JUDGE = ("name", "base_url", "model", "api_key", "senses")


def seated_as(slug: str) -> Seated:
    if seated := roster.find(slug):
        return seated
    raise NotFound("There is no such judge.")


def add(terms: Mapping[str, Any]) -> str:
    """Gives its slug."""
    with exclusively(_LOCK):
        if sum(seated.is_outside for seated in roster.everyone()) >= MOST_OUTSIDE_JUDGES:
            raise Conflict(
                f"A site may add {MOST_OUTSIDE_JUDGES} judges. Remove one first.", "too_many_judges"
            )
        member = Member(_new_slug(terms["name"]), daily_cap=USUAL_CAP, senses=["text"])
        _apply(member, terms)
        member.save(force_insert=True)
    return member.slug


def change(slug: str, terms: Mapping[str, Any]) -> None:
    with exclusively(_LOCK):
        seated = seated_as(slug)
        member, name = seated.member, seated.member.name
        if not seated.is_outside and (stray := next((n for n in _OF_AN_OUTSIDE_JUDGE if n in terms), None)):
            raise Invalid(f"{stray}: A built-in judge takes only paused and daily_cap.")
        before = _stored(member)
        _apply(member, terms)
        # Only what changed, since a promotion or an error may be written meanwhile.
        changed = {field: value for field, value in _stored(member).items() if value != before[field]}
        Member.objects.update_or_create(slug=slug, defaults=changed)
        if changed.keys() & {"base_url", "model", "sealed_key", "is_paused"}:
            try_again_now(slug)
    if member.name != name:
        _rename_verdicts(slug, member.name)
    wake_all()


def remove(slug: str) -> None:
    """Its verdicts stay on their reveals, and leave the boards."""
    with exclusively(_LOCK):
        seated = seated_as(slug)
        if not seated.is_outside:
            raise Conflict("A built-in judge cannot be removed. Pause it instead.", "built_in")
        Member.objects.filter(slug=slug).update(is_removed=True, sealed_key="")
        backfills.cancel(slug)
        for docket in DOCKETS:
            docket.waiting(judge=slug).delete()
    _rename_verdicts(slug, f"{seated.member.name} (removed)")


@transaction.atomic
def try_again_now(slug: str) -> None:
    """After a change or a check that may have ended an outage."""
    now = clock.utcnow()
    Outage.objects.filter(judge=slug).delete()
    for docket in DOCKETS:
        docket.waiting(judge=slug, claim="", times_queued=0, queue_at__gt=now).update(queue_at=now)
    transaction.on_commit(wake_all)


def _apply(member: Member, terms: Mapping[str, Any]) -> None:
    member.is_paused = terms.get("paused", member.is_paused)
    member.daily_cap = terms.get("daily_cap", member.daily_cap)
    if "name" in terms:
        _check_name(terms["name"], member.slug)
    member.name, member.model = terms.get("name", member.name), terms.get("model", member.model)
    member.senses = sorted(terms.get("senses", member.senses))
    key = terms.get("api_key")
    if "base_url" in terms and (address := _base_url(terms["base_url"])) != member.base_url:
        if member.sealed_key and key is None:
            raise Invalid("api_key: A key is kept for one address. Enter it again for the new one.")
        member.base_url = address
    if key is not None:
        member.sealed_key = roster.seal_key(member, key)
    keep_key_out(
        {name: getattr(member, name) for name in ("name", "base_url", "model")}, roster.key_of(member) or ""
    )


def _stored(member: Member) -> dict[str, Any]:
    return {field.name: getattr(member, field.name) for field in Member._meta.fields}


def _base_url(text: str) -> str:
    try:
        return outbound.base_url(text, "private")
    except Invalid as error:
        raise Invalid(f"base_url: {error.message}", error.code) from None


def _check_name(name: str, slug: str) -> None:
    if not _as_read(name):
        raise Invalid("name: It needs a letter or a digit.")
    for seated in roster.everyone():
        if seated.member.slug != slug and _as_read(seated.listed.name) == _as_read(name):
            raise Conflict(f"name: That is too like “{seated.listed.name}”. Choose another.", "name_taken")


def _as_read(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _new_slug(name: str) -> str:
    """No built-in judge's begins so."""
    slug = f"outside-{slugify(name)[:30] or 'judge'}"
    return f"{slug}-{new_id()[:8].lower()}" if Member.objects.filter(slug=slug).exists() else slug


def _rename_verdicts(slug: str, name: str) -> None:
    """A few at a time: SQLite has one write lock, and every live message waits for it."""
    for docket in DOCKETS:
        ids = list(docket.rows().filter(judge=slug).values_list("pk", flat=True))
        for batch in batches(ids, 500):
            docket.rows().filter(pk__in=batch).update(judge_name=name)
    rerank(slug)
