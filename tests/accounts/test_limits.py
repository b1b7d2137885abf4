import pytest

from tests.accounts.helpers import new_guest, refusal, sign_in, sign_up
from turinggame.accounts import services
from turinggame.accounts.models import User
from turinggame.core import clock

pytestmark = pytest.mark.django_db


class StillClock(clock.Clock):
    time = 1_800_000_000.0

    def now(self):
        return self.time


@pytest.fixture(autouse=True)
def still(monkeypatch):
    monkeypatch.setattr(clock, "current", StillClock())
    return clock.current


def test_one_address_makes_only_so_many_players(settings, still):
    settings.RATE_FACTOR = 3 / services.NEW_PLAYERS.tries
    assert [made.status_code for made in (new_guest(), new_guest(), sign_up())] == [201] * 3
    assert "Try again in 600 s" in refusal(new_guest(), 429, "too_fast")
    refusal(sign_up("Grace"), 429, "too_fast")
    assert User.objects.count() == 3
    assert new_guest(REMOTE_ADDR="192.0.2.7").status_code == 201
    still.time += services.NEW_PLAYERS.seconds
    assert new_guest().status_code == 201


def test_a_forwarding_header_does_not_make_a_new_address(settings):
    settings.RATE_FACTOR = 1 / services.NEW_PLAYERS.tries
    new_guest()
    refusal(new_guest(HTTP_X_FORWARDED_FOR="192.0.2.7"), 429, "too_fast")


@pytest.mark.parametrize("factor", [1, 2])
def test_guessing_a_password_is_stopped_after_ten_tries_times_the_factor(settings, factor):
    settings.RATE_FACTOR = factor
    sign_up()
    for _ in range(10 * factor):
        refusal(sign_in("Ada", "a wrong guess"), 400, "wrong_password")
    refusal(sign_in("ADA"), 429, "too_fast")


def test_a_guesser_cannot_lock_the_owner_out():
    sign_up()
    for _ in range(11):
        sign_in("Ada", "a wrong guess", REMOTE_ADDR="192.0.2.7")
    assert sign_in().status_code == 201


def test_guessing_across_names_is_stopped_too(settings):
    settings.RATE_FACTOR = 0.1
    statuses = [sign_in(f"name {number}").status_code for number in range(31)]
    assert statuses == [400] * 30 + [429]
