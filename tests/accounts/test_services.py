from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.accounts.helpers import PASSWORD
from turinggame.accounts import consent, services
from turinggame.accounts.models import MAX_NAME_CHARS, OperatorLink, Purpose, User
from turinggame.accounts.names import guest_name
from turinggame.core.errors import Conflict, GameError, Invalid, NotFound

pytestmark = pytest.mark.django_db


def test_the_operator_link_works_once():
    secret = services.issue_operator_link()
    assert secret not in OperatorLink.objects.get().digest
    assert services.operator_link_works(secret)
    assert services.claim_operator(secret, "Ada", PASSWORD).is_operator
    assert not services.operator_link_works(secret)
    with pytest.raises(NotFound):
        services.claim_operator(secret, "Grace", PASSWORD)
    assert services.issue_operator_link() is None
    assert User.objects.count() == 1


def test_the_link_of_any_start_works_until_one_is_used():
    first, second = services.issue_operator_link(), services.issue_operator_link()
    services.claim_operator(first, "Ada", PASSWORD)
    User.objects.all().delete()
    assert not services.operator_link_works(second)


def test_a_wrong_link_makes_nobody_and_spoils_nothing():
    secret = services.issue_operator_link()
    with pytest.raises(NotFound):
        services.claim_operator("guess", "Ada", PASSWORD)
    assert not User.objects.exists()
    assert services.operator_link_works(secret)


@pytest.mark.parametrize(
    ("name", "password", "error"), [("Ada", PASSWORD, Conflict), ("Grace", "x", Invalid)]
)
def test_a_claim_that_fails_leaves_the_link_usable(name, password, error):
    services.create_account("Ada", PASSWORD, operator=False)
    secret = services.issue_operator_link()
    with pytest.raises(error):
        services.claim_operator(secret, name, password)
    assert services.operator_link_works(secret)


def test_an_operator_made_another_way_ends_the_link():
    secret = services.issue_operator_link()
    services.promote(services.create_account("Ada", PASSWORD, operator=False))
    assert not services.operator_link_works(secret)


def test_a_guest_who_claims_the_link_keeps_their_history():
    guest = services.create_guest("here")
    assert services.claim_operator(services.issue_operator_link(), "Ada", PASSWORD, guest).pk == guest.pk


def winners(attempt):
    def one(number):
        try:
            return attempt(number)
        except GameError:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        return [user for user in pool.map(one, range(4)) if user]


@pytest.mark.django_db(transaction=True)
def test_of_claims_at_once_one_wins():
    secret = services.issue_operator_link()
    won = winners(lambda number: services.claim_operator(secret, f"Ada {number}", PASSWORD))
    assert won == [User.objects.get()]


@pytest.mark.django_db(transaction=True)
def test_of_sign_ups_for_one_name_at_once_one_wins():
    assert winners(lambda number: services.sign_up("Ada", PASSWORD, "here")) == [User.objects.get()]


def test_a_second_tab_cannot_overwrite_the_account_that_a_guest_became():
    guest = services.create_guest("here")
    services.sign_up("Ada", PASSWORD, "here", guest)
    with pytest.raises(Conflict):
        services.sign_up("Grace", PASSWORD, "here", guest)
    assert services.sign_in("Ada", PASSWORD, "here") == guest


def test_a_null_character_in_a_name_finds_nobody():
    with pytest.raises(Invalid):
        services.sign_in("A\0da", PASSWORD, "here")


def test_an_account_from_the_command_line_has_consented_to_nothing():
    assert consent.standing(services.create_account("Ada", PASSWORD, operator=True)) == {}


def test_consent_is_by_purpose_and_a_withdrawal_is_kept_on_record():
    user, other = services.create_guest("here"), services.create_guest("here")
    for player in (user, user, other):
        consent.give(player, Purpose.TRAIN)
    assert consent.standing(user) == {"play": 1, "train": 1}
    consent.withdraw(user, Purpose.TRAIN)
    assert consent.standing(user) == {"play": 1}
    assert "train" in consent.standing(other)
    consent.give(user, Purpose.TRAIN)
    rows = user.consents.filter(purpose="train").order_by("pk")
    assert [row.withdrawn_at is None for row in rows] == [False, True]


def test_a_new_wording_needs_a_new_yes(monkeypatch):
    user = services.create_guest("here")
    monkeypatch.setitem(consent.WORDINGS, Purpose.PLAY, consent.Wording(2, "New words."))
    assert consent.standing(user) == {"play": 1}
    consent.give(user, Purpose.PLAY)
    assert consent.standing(user) == {"play": 2}


def test_every_purpose_has_a_wording():
    assert set(consent.WORDINGS) == set(Purpose)


def test_guest_names_vary_and_fit():
    names = {guest_name() for _ in range(200)}
    assert len(names) > 150
    assert max(map(len, names)) <= MAX_NAME_CHARS
