"""How the pages spell the game's values."""

from django import template

from judges.protocol import NO_EVIDENCE

register = template.Library()


@register.simple_tag
def no_evidence() -> str:
    return NO_EVIDENCE


@register.filter
def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    parts = ((minutes, "minute"), (rest, "second"))
    return " ".join(f"{count} {unit}{'' if count == 1 else 's'}" for count, unit in parts if count)


@register.filter
def format_name(name: str) -> str:
    return name.replace("_", "-").capitalize()
