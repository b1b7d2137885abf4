"""Names for guests."""

import secrets

_MOODS = (
    "Amber Bold Brisk Calm Clever Curious Dapper Eager Gentle Glad Hardy Jolly Keen Lively Lucky Mellow "
    "Merry Nimble Patient Plucky Quiet Rapid Shrewd Sly Steady Sunny Swift Tidy Vivid Wary Wily Witty"
)
_ANIMALS = (
    "Badger Bison Crane Dingo Egret Falcon Ferret Finch Gecko Heron Ibis Jackal Koala Lemur Lynx Magpie "
    "Marten Moose Newt Ocelot Otter Panda Puffin Quail Raven Robin Seal Stoat Tapir Vole Walrus Wren"
)


def guest_name() -> str:
    mood, animal = secrets.choice(_MOODS.split()), secrets.choice(_ANIMALS.split())
    return f"{mood} {animal} {10 + secrets.randbelow(90)}"
