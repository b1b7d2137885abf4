import json

import pytest
from django.conf import settings
from django.contrib.auth import get_user
from django.core import serializers
from django.db import OperationalError
from django.test import Client, override_settings
from hypothesis import given
from hypothesis import strategies as st

from tests.accounts.helpers import PASSWORD, new_guest, post, refusal, sign_in, sign_up
from turinggame.accounts import consent, services
from turinggame.accounts.models import Token, User

pytestmark = pytest.mark.django_db
PATHS = ["guests", "accounts", "tokens"]


def owner(response):
    assert response.status_code == 201, response.content
    assert set(response.json()) == {"token", "name"}
    user = services.user_with_token(response.json()["token"])
    assert user.name == response.json()["name"]
    return user


def test_one_call_makes_a_guest_who_has_consented_to_play_alone():
    guest = owner(new_guest())
    assert guest.is_guest
    assert not guest.is_operator
    assert not guest.has_usable_password()
    assert consent.standing(guest) == {"play": 1}


@pytest.mark.parametrize("path", ["guests", "accounts"])
@pytest.mark.parametrize(
    "answer", [{}, *({"consent": value} for value in (False, None, "no", 0, [], "maybe"))]
)
def test_nobody_is_made_without_a_yes(path, answer):
    response = post(path, {"username": "Ada", "password": PASSWORD, **answer})
    assert "consent" in refusal(response, 400, "invalid")
    assert not User.objects.exists()


def test_a_no_is_told_what_it_refused():
    assert "18 or over" in refusal(post("guests", {"consent": False}), 400, "invalid")


def test_an_account_signs_in_again_with_a_new_token():
    made, again = sign_up(), sign_in()
    assert owner(made) == owner(again)
    assert made.json()["token"] != again.json()["token"]
    assert not owner(made).is_guest
    assert consent.standing(owner(made)) == {"play": 1}


def test_a_body_cannot_ask_to_be_an_operator():
    body = {"username": "Ada", "password": PASSWORD, "consent": True, "is_operator": True, "operator": True}
    assert not owner(post("accounts", body)).is_operator


def test_neither_tokens_nor_passwords_are_stored_as_given():
    token = sign_up().json()["token"]
    stored = serializers.serialize("json", [*User.objects.all(), *Token.objects.all()])
    assert token not in stored
    assert PASSWORD not in stored
    assert services.user_with_token(Token.objects.get().digest) is None


@pytest.mark.parametrize("twin", ["Ada", "ADA", "  ada ", "Ａｄａ", "A\u200bda"])
def test_names_that_look_alike_are_one_account(twin):
    ada = owner(sign_up("Ada"))
    refusal(sign_up(twin), 409, "username_taken")
    assert owner(sign_in(twin)) == ada


@pytest.mark.parametrize(
    "name", ["O’Neil", "Ada — L", "wait…", "Zoe\u0308", "李雷", "<b>x</b>", "a'; --", "*x*"]
)
def test_a_name_signs_in_as_it_was_typed_and_as_it_is_shown(name):
    user = owner(sign_up(name))
    assert owner(sign_in(name)) == owner(sign_in(user.name)) == user


@pytest.mark.parametrize("name", ["x" * 31, "\u200b\u200b"])
def test_a_bad_username_is_refused(name):
    refusal(sign_up(name), 400, "bad_username")
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("password", "cause"), [("tiny", "short"), ("password", "common"), ("x" * 201, "200")]
)
def test_a_bad_password_is_refused_with_its_cause(password, cause):
    assert cause in refusal(sign_up(password=password), 400, "bad_password")
    assert not User.objects.exists()


def test_spaces_around_a_password_count():
    sign_up(password=f" {PASSWORD} ")
    refusal(sign_in(password=PASSWORD), 400, "wrong_password")
    assert sign_in(password=f" {PASSWORD} ").status_code == 201


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer():
    sign_up()
    guest = new_guest().json()["name"]
    answers = [sign_in("Ada", "not this one"), sign_in("Nobody"), sign_in(guest), sign_in("\u200b")]
    assert len({refusal(answer, 400, "wrong_password") for answer in answers}) == 1


def test_a_guest_who_signs_up_stays_the_same_player():
    made = new_guest()
    guest = owner(made)
    account = owner(sign_up(token=made.json()["token"]))
    assert (account.pk, account.name, account.is_guest) == (guest.pk, "Ada", False)
    assert services.user_with_token(made.json()["token"]) == account
    assert account.consents.count() == 1


def test_a_guest_whose_sign_up_fails_is_left_as_they_were():
    sign_up()
    made = new_guest()
    refusal(sign_up(token=made.json()["token"]), 409, "username_taken")
    assert owner(made).is_guest


def test_an_account_that_signs_up_again_makes_another_and_keeps_its_own():
    first = sign_up()
    assert owner(sign_up("Grace", token=first.json()["token"])) != owner(first)
    assert owner(sign_in()) == owner(first)


@pytest.mark.parametrize("token", ["unknown", " ", "é"])
def test_an_unknown_token_is_not_taken_for_no_token(token):
    response = sign_up(token=token)
    refusal(response, 401, "no_credentials")
    assert response["WWW-Authenticate"] == "Bearer"
    assert not User.objects.exists()


def test_a_stale_token_does_not_stand_in_the_way_of_a_new_one():
    sign_up()
    assert new_guest(token="stale").status_code == sign_in(token="stale").status_code == 201


@pytest.fixture
def browser():
    client = Client(enforce_csrf_checks=True)
    client.guest = services.create_guest("here")
    client.force_login(client.guest)
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    return client


@pytest.mark.parametrize(
    "headers",
    [{}, {"X-CSRFToken": "b" * 32}, {"X-CSRFToken": "a" * 32, "Origin": "https://elsewhere.example"}],
)
def test_a_cookie_needs_the_csrf_token_and_our_origin(browser, headers):
    assert "CSRF" in refusal(sign_up(client=browser, headers=headers), 403, "forbidden")
    assert User.objects.get().is_guest


def test_a_browser_that_signs_up_stays_signed_in(browser):
    assert owner(sign_up(client=browser, headers={"X-CSRFToken": "a" * 32})) == browser.guest
    assert get_user(browser) == browser.guest


def test_a_token_needs_no_csrf_token():
    token = new_guest().json()["token"]
    assert sign_up(client=Client(enforce_csrf_checks=True), token=token).status_code == 201


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b'"consent"',
        b"\xff\xfe",
        b'{"consent": NaN}',
        b'{"a": "\\ud800"}',
        b"[" * 5000,
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_body_that_is_not_a_json_object_is_refused(path, body):
    refusal(post(path, body), 400, "invalid")


@pytest.mark.parametrize("path", PATHS)
def test_a_form_is_told_to_send_json(client, path):
    assert "application/json" in refusal(client.post(f"/api/v1/{path}", {"consent": "true"}), 400, "invalid")


def test_a_byte_order_mark_and_a_charset_are_fine(client):
    body = b'\xef\xbb\xbf{"consent": true}\r\n'
    assert client.post("/api/v1/guests", body, "application/json; charset=utf-8").status_code == 201


@pytest.mark.parametrize("path", PATHS)
def test_another_method_gets_the_same_shape_of_error(client, path):
    refusal(client.get(f"/api/v1/{path}"), 405, "method_not_allowed")


values = st.text(max_size=40) | st.none() | st.booleans() | st.integers() | st.lists(st.text(), max_size=1)


@override_settings(RATE_FACTOR=1000)
@given(username=values, password=values | st.just(PASSWORD))
def test_any_credentials_make_an_account_that_can_sign_in_or_get_an_error(username, password):
    body = json.dumps({"username": username, "password": password, "consent": True})
    made, again = post("accounts", body), post("tokens", body)
    if made.status_code == 201:
        assert owner(again) == owner(made)
    else:
        assert made.status_code in (400, 409)
        assert again.status_code in (201, 400)
        assert set(made.json()["error"]) == {"code", "message"}


def test_a_database_that_is_away_is_a_503(monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("connection refused")

    monkeypatch.setattr(User, "save", fail)
    assert "database" in refusal(new_guest(), 503, "unavailable")
