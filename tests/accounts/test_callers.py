"""Who is at a socket's handshake, and which browser and address a request comes from."""

import pytest
from django.http import HttpResponse, JsonResponse

from tests.accounts.helpers import PASSWORD
from turinggame.accounts import services
from turinggame.accounts.authentication import socket_user
from turinggame.accounts.visitors import BROWSER_COOKIE, address_of, browser_cookie, visitor_of

HOST = "localhost:8000"


def handshake(**headers):
    pairs = [(name.encode(), value.encode("latin-1")) for name, value in {"host": HOST, **headers}.items()]
    return socket_user({"headers": pairs})


@pytest.fixture
def ada(db):
    return services.create_account("Ada", PASSWORD, operator=False)


@pytest.fixture
def cookie(ada, client, settings):
    client.force_login(ada)
    return f"other=1; {settings.SESSION_COOKIE_NAME}={client.session.session_key}"


@pytest.mark.parametrize("scheme", ["Bearer", "bearer"])
def test_a_token_opens_a_socket_from_anywhere(ada, scheme):
    token = services.issue_token(ada)
    assert handshake(authorization=f"{scheme} {token}", origin="https://elsewhere.example") == ada


def test_a_cookie_opens_a_socket_from_our_own_page(ada, cookie):
    assert handshake(cookie=cookie, origin=f"http://{HOST}") == ada


def test_a_cookie_opens_a_socket_from_the_public_address_behind_a_proxy(ada, cookie, settings):
    settings.PUBLIC_URL = "https://game.example"
    assert handshake(cookie=cookie, origin="https://game.example") == ada


@pytest.mark.parametrize(
    "origin",
    ["", "null", "https://elsewhere.example", "http://localhost:8001", f"http://{HOST}.example", "http://["],
)
def test_a_cookie_from_another_page_opens_nothing(cookie, origin):
    assert handshake(cookie=cookie, origin=origin) is None


def test_a_cookie_with_no_origin_or_no_host_opens_nothing(cookie):
    assert handshake(cookie=cookie) is None
    assert handshake(cookie=cookie, origin="null", host="") is None


def test_a_wrong_token_does_not_fall_back_on_the_cookie(cookie):
    assert handshake(authorization="Bearer wrong", cookie=cookie, origin=f"http://{HOST}") is None


@pytest.mark.parametrize("junk", ["", "turinggame_session=", "turinggame_session=nosuchsession", '\xff";;='])
def test_an_unknown_cookie_is_nobody(db, junk):
    assert handshake(cookie=junk, origin=f"http://{HOST}") is None


def test_a_reset_ends_both_cookies_and_tokens(ada, cookie):
    token = services.issue_token(ada)
    services.reset_password(ada, "quite another phrase")
    assert handshake(cookie=cookie, origin=f"http://{HOST}") is None
    assert handshake(authorization=f"Bearer {token}") is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
    ],
)
def test_an_address_stands_for_a_household(rf, one, other, same):
    hashes = [address_of(rf.get("/", REMOTE_ADDR=address)) for address in (one, other)]
    assert (hashes[0] == hashes[1]) is same


def test_an_address_cannot_be_recomputed_without_the_secret_key(rf, settings):
    before = address_of(rf.get("/"))
    settings.SECRET_KEY = "another site's key"
    assert address_of(rf.get("/")) != before


def test_a_page_marks_a_browser_once_and_a_program_never(rf):
    page = browser_cookie(lambda request: HttpResponse())
    mark = page(rf.get("/")).cookies[BROWSER_COOKIE]
    assert mark["httponly"]
    again = rf.get("/", HTTP_COOKIE=f"{BROWSER_COOKIE}={mark.value}")
    assert not page(again).cookies
    assert visitor_of(again).browser not in ("", mark.value)
    assert not browser_cookie(lambda request: JsonResponse({}))(rf.get("/")).cookies
    assert visitor_of(rf.get("/")).browser == ""
