"""Who sits on the bench. It is read from the database each time, so a change needs no restart."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.db import transaction

from games.bench.models import Member, Promotion
from games.bench.teaching import Taught
from judges import bench
from judges.learning import Learner
from judges.protocol import PROTOCOL_VERSION, Judge, is_stranded, taken_by
from judges.zeroshot.judge import ZeroShotJudge
from turinggame.core import sealing
from turinggame.core.errors import NotFound, SetupError
from turinggame.core.secrets import new_id


@dataclass(frozen=True)
class Seated:
    # On the weights that it ships with. It has the right name, and costs no file to ask.
    listed: Judge
    member: Member

    @property
    def is_outside(self) -> bool:
        return bool(self.member.base_url)

    def sits_for(self, challenge: str) -> bool:
        return not self.member.is_paused and self.can_judge(challenge)

    def can_judge(self, challenge: str) -> bool:
        """Promoted weights may take a task that the shipped ones do not."""
        judge = self.at_work()[0] if challenge in getattr(self.listed, "learns", ()) else self.listed
        return challenge in taken_by(judge) and not is_stranded(judge, challenge)

    def at_work(self) -> tuple[Judge, Taught]:
        """On its promoted weights if it has any, with what those have learnt from this site."""
        if self.member.weights_digest and isinstance(self.listed, Learner):
            return _promoted(self.listed, self.member.weights_digest)  # type: ignore[arg-type]
        return self.listed, Taught()


def everyone() -> list[Seated]:
    """The built-in judges, the strongest first, and then the operators' own. The paused are among them."""
    members = {member.slug: member for member in Member.objects.filter(is_removed=False).order_by("slug")}
    built_in = [
        Seated(judge, members.get(judge.slug) or Member(judge.slug))
        for judge in bench.strongest_first()
        if judge.protocol == PROTOCOL_VERSION and (not settings.JUDGES or judge.slug in settings.JUDGES)
    ]
    return built_in + [Seated(outside_judge(each), each) for each in members.values() if each.base_url]


def check_setting() -> None:
    known = [judge.slug for judge in bench.installed()]
    if unknown := next((slug for slug in settings.JUDGES if slug not in known), None):
        raise SetupError(f"TURINGGAME_JUDGES names {unknown!r}. The built-in judges are {', '.join(known)}.")


def find(slug: str) -> Seated | None:
    return next((seated for seated in everyone() if seated.member.slug == slug), None)


@transaction.atomic
def promote(slug: str, weights: bytes, taught: Taught) -> None:
    seated = find(slug)
    if seated is None or not isinstance(seated.listed, Learner):
        raise NotFound(f"No judge that can learn is named {slug!r}.")
    digest = hashlib.sha256(weights).hexdigest()
    Member.objects.update_or_create(slug=slug, defaults={"weights_digest": digest})
    fields = {"digest": digest, "taught": taught.as_json(), "weights": weights}
    Promotion.objects.update_or_create(member_id=slug, defaults=fields)
    _promoted.cache_clear()


@transaction.atomic
def demote(slug: str) -> None:
    """Back to the weights that it ships with."""
    Member.objects.filter(slug=slug).update(weights_digest="")
    Promotion.objects.filter(member=slug).delete()


def outside_judge(member: Member) -> ZeroShotJudge:
    return _outside_judge(
        member.slug, member.name, member.base_url, member.model, key_of(member), *member.senses
    )


def key_of(member: Member) -> str | None:
    """None where the site's secret key has changed since it was sealed."""
    return sealing.unseal(member.sealed_key, _use_of_key(member)) if member.sealed_key else ""


def seal_key(member: Member, key: str) -> str:
    return sealing.seal(key, _use_of_key(member)) if key else ""


def _use_of_key(member: Member) -> str:
    return f"key of judge {member.slug} for {member.base_url}"


@lru_cache(maxsize=32)
def _outside_judge(
    slug: str, name: str, base_url: str, model: str, key: str | None, *senses: str
) -> ZeroShotJudge:
    """Kept, since it learns what its server takes. Only operators add one, so it may be on their network."""
    return ZeroShotJudge(
        slug=slug,
        name=name,
        base_url=base_url,
        model=model,
        api_key=key or "",
        senses=frozenset(senses),
        allow_private=True,
    )


@lru_cache(maxsize=8)
def _promoted(shipped: Learner, digest: str) -> tuple[Judge, Taught]:
    """`digest` only tells the cache that there are new weights."""
    promotion = Promotion.objects.filter(member=shipped.slug).first()
    if promotion is None:
        return shipped, Taught()
    return shipped.with_weights(_as_file(promotion)), Taught.from_json(promotion.taught)


def _as_file(promotion: Promotion) -> Path:
    path = settings.HOME / "judges" / f"{promotion.member_id}-{promotion.digest[:16]}.npz"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        # Another process may be writing it too.
        partial = path.with_suffix(f".{new_id()}")
        partial.write_bytes(promotion.weights)
        partial.replace(path)
    return path
