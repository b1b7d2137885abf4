"""The address rule and the tidying of URLs. Both are pure, so nothing here opens a connection."""

import subprocess
import sys
from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turinggame.core.errors import Invalid
from turinggame.core.outbound import allows, base_url
from turinggame.core.outbound.addresses import refusal

GLOBAL = "8.8.8.8 100.63.255.255 100.128.0.0 172.32.0.1 223.255.255.254 2606:4700::1111 ::ffff:8.8.8.8"
PRIVATE = "127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.31.0.1 192.168.1.1 100.64.0.0 100.127.0.1 ::1 :: fd12::1"
NEVER = (
    "169.254.0.1 0.1.2.3 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255 192.0.0.9 192.0.2.1 100.100.100.200"
    " fe80::1 fe80::1%eth0 fec0::1 ff02::1 ff0e::1 2001:db8::1 ::8.8.8.8 64:ff9b:1::808:808 fd00:ec2::254"
)


@pytest.mark.parametrize(
    ("addresses", "allowed"), [(GLOBAL, [True, True]), (PRIVATE, [False, True]), (NEVER, [False, False])]
)
def test_the_address_rule(addresses, allowed):
    for address in addresses.split():
        assert [allows(address, "global"), allows(address, "private")] == allowed, address


@given(st.ip_addresses(v=4) | st.sampled_from(["127.0.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1"]))
def test_ipv4_inside_ipv6_is_judged_as_itself(address):
    inner, public = int(IPv6Address(f"::{address}")), 0x08080808
    wrapped = [
        0xFFFF << 32 | inner,
        0x64FF9B << 96 | inner,
        0x2002 << 112 | inner << 80 | 1,
        0x20010000 << 96 | public << 64 | inner ^ 0xFFFFFFFF,
        0x20010000 << 96 | inner << 64 | public ^ 0xFFFFFFFF,
    ]
    for reach in ("global", "private"):
        assert {allows(IPv6Address(number), reach) for number in wrapped} == {allows(address, reach)}


@given(st.ip_addresses(v=4))
def test_it_is_no_looser_than_the_standard_library(address):
    assert not allows(address, "global") or (address.is_global and not address.is_multicast)


def test_one_address_out_of_reach_refuses_the_host():
    assert refusal(["8.8.8.8"], "global") is None
    assert "TURINGGAME_ALLOW_PRIVATE_ENDPOINTS=1" in refusal(["8.8.8.8", "10.0.0.1"], "global")
    assert "no agent may" in refusal(["10.0.0.1", "fe80::1"], "private")


@pytest.mark.parametrize(
    ("pasted", "tidy"),
    [
        (" https://api.example.com/v1/ \n", "https://api.example.com/v1"),
        ("\ufeff'HTTPS://API.Example.com.:443/V1'\xa0", "https://api.example.com/V1"),
        ("https://example.com//api/v1/chat/completions/", "https://example.com/api/v1"),
        ("https://example.com/v1/models", "https://example.com/v1"),
        ("http://example.com:08000", "http://example.com:8000"),
        ("https://bücher.example/ü/%20", "https://xn--bcher-kva.example/%C3%BC/%20"),
        ("http://[0:0::1]:11434/v1", "http://[::1]:11434/v1"),
        ("http://127.1/v1", "http://127.0.0.1/v1"),
        ("http://my_model:8000/v1", "http://my_model:8000/v1"),
    ],
)
def test_a_pasted_url_is_tidied(pasted, tidy):
    assert base_url(pasted, "private") == tidy


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (" ", "empty"),
        ("localhost:11434/v1", "must start with http"),
        ("sk-SECRET", "must start with http"),
        ("file:///SECRET", "must start with http"),
        ("https://me:SECRET@example.com/v1", "user name or password"),
        ("https://example.com/v1?key=SECRET", "query"),
        ("https://example.com/v1#SECRET", "fragment"),
        ("https://example.com:SECRET/v1", "port"),
        ("https://example.com:0", "port"),
        ("https://example.com:65536", "port"),
        ("https://example.com/v1\r\nX: SECRET", "control character"),
        ("https://example.com/\ud800", "control character"),
        ("https://example.com\\SECRET", "backslash"),
        ("https:///v1", "no host"),
        ("https://a..b/v1", "not a valid name"),
        ("https://1.2.3.999/v1", "not a valid name"),
        ("http://::1/v1", "brackets"),
        ("http://[fe80::1%25eth0]/v1", "not a valid name"),
        ("https://example.com/" + "a" * 481, "500 characters"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(pasted, cause):
    with pytest.raises(Invalid, match=cause) as caught:
        base_url(pasted, "private")
    assert (caught.value.code, "SECRET" in caught.value.message) == ("invalid", False)


@pytest.mark.parametrize(
    "host",
    [
        *["localhost", "LOCALHOST.", "a.localhost", "127.0.0.1.", "127.1", "0x7f.0.0.1", "0177.0.0.1"],
        *["2130706433", "0", "１２７。０。０。１", "10.1", "[::1]", "[::ffff:127.0.0.1]"],
    ],
)
def test_a_private_host_in_any_spelling_needs_the_private_reach(host):
    with pytest.raises(Invalid, match=r"operator's own.*ENDPOINTS=1.*dial-out") as caught:
        base_url(f"http://{host}:8080/v1", "global")
    assert caught.value.code == "private_address"
    assert base_url(f"http://{host}:8080/v1", "private").endswith(":8080/v1")


PIECES = ["a", ".", ":", "/", "[", "]", "::1", "80", "0x", "%", "'", "/v1", "/models", "/chat/completions"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_is_refused_or_tidied_for_good(rest):
    try:
        url = base_url(f"http://{rest}", "private")
    except Invalid:
        return
    assert url.isascii()
    assert base_url(url, "private") == url


def test_an_owners_agent_loads_no_slow_library():
    slow = "{'django', 'openai', 'httpx2'} & set(sys.modules)"
    code = f"import sys, turinggame.core.outbound, agents.adapters.chat; print({slow})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
