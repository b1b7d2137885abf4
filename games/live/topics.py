"""The hub's topics for live play."""

from turinggame.core.hub import hub

# Chores that can be nudged
MATCHMAKING = "matchmaking"
HOSTING = "hosting"
JUDGING = "judging"

# Frames for every open /ws/v1/me
EVERYONE = "everyone"


def writer(round_id: int) -> str:
    return f"writer.{round_id}"


def seat(seat_id: str) -> str:
    return f"seat.{seat_id}"


def user(user_id: int) -> str:
    return f"user.{user_id}"


def tell_tickets_changed(user_id: int) -> None:
    hub.notify(user(user_id), {"type": "me"})


def tell_result_changed(user_id: int, seat_id: str) -> None:
    hub.notify(user(user_id), {"type": "round", "id": seat_id})
