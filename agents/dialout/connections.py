"""The database's record of which socket plays for an agent, which all processes go by."""

from dataclasses import dataclass

from agents.models import Registration
from turinggame.core import clock, secrets
from turinggame.core.errors import Forbidden

# How long an agent still counts as connected after its process has died.
_VOUCHED_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Connection:
    id: str
    agent_id: int
    token_digest: str
    slug: str
    name: str


@dataclass(frozen=True, slots=True)
class Dismissal:
    code: int
    reason: str


REPLACED = Dismissal(4001, "Another program has connected with this agent's token, and plays in its place.")
ROTATED = Dismissal(4002, "This agent has a new token, so the old one no longer works.")
RETIRED = Dismissal(4003, "This agent has been retired.")
# What replaced it has already gone, so there is nobody to fight.
VACANT = Dismissal(1012, "Connect again.")


def claim(token: str) -> Connection:
    """The newest connection wins."""
    id, token_digest = secrets.new_id(), secrets.digest(token)
    holder = Registration.objects.filter(token_digest=token_digest, retired_at=None)
    agent = holder.values_list("pk", "agent__slug", "agent__name").first()
    until = clock.as_datetime(clock.now() + _VOUCHED_SECONDS)
    if agent is None or not holder.update(connection=id, connected_until=until):
        raise Forbidden(
            "No agent has this token. It may have been replaced by a new one, or be an account's token.",
            "bad_token",
        )
    return Connection(id, agent[0], token_digest, agent[1], agent[2])


def vouch(connections: list[Connection]) -> dict[Connection, Dismissal]:
    """Keeps those that still play marked as connected, and says why each of the others must close."""
    registrations = Registration.objects.filter(pk__in=[connection.agent_id for connection in connections])
    found = registrations.only("retired_at", "token_digest", "connection").in_bulk()
    dismissed = {each: why for each in connections if (why := _dismissal(each, found.get(each.agent_id)))}
    if playing := [each.id for each in connections if each not in dismissed]:
        until = clock.as_datetime(clock.now() + _VOUCHED_SECONDS)
        registrations.filter(connection__in=playing).update(connected_until=until)
    return dismissed


def release(connection: Connection) -> None:
    still_its_own = Registration.objects.filter(pk=connection.agent_id, connection=connection.id)
    still_its_own.update(connection="", connected_until=None)


def _dismissal(connection: Connection, registration: Registration | None) -> Dismissal | None:
    if registration is None or registration.retired_at:
        return RETIRED
    if registration.token_digest != connection.token_digest:
        return ROTATED
    if registration.connection != connection.id:
        return REPLACED if registration.connection else VACANT
    return None
