"""The address rule. It has its own tables, since `is_global` differs between Python's releases."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Literal

Reach = Literal["global", "private"]
Address = IPv4Address | IPv6Address


def _networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    return tuple(map(ip_network, text.split()))


# 198.18/15 is where some VPNs and proxies put every name.
_PRIVATE = _networks(
    "0.0.0.0/32 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 198.18.0.0/15"
    " ::/128 ::1/128 fc00::/7"
)
# Link-local, multicast, documentation and reserved ranges.
_SPECIAL = _networks(
    "0.0.0.0/8 169.254.0.0/16 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.51.100.0/24 203.0.113.0/24"
    " 224.0.0.0/3 2001::/23 2001:db8::/32 3fff::/20"
)
# The services that hand a cloud machine its credentials, where they are not link-local.
_CLOUD = _networks("100.100.100.200/32 168.63.129.16/32 fd00:ec2::/32 fd20:ce::254/128")
_UNICAST_V6, _NAT64 = IPv6Network("2000::/3"), IPv6Network("64:ff9b::/96")

_ONLY_PRIVATE = (
    "That address is private. Only an operator's own agents may use one, unless the site sets"
    " TURINGGAME_ALLOW_PRIVATE_ENDPOINTS=1. A dial-out agent works from anywhere."
)
_NEVER = (
    "That address is link-local, multicast or reserved, and no agent may use one."
    " Give the server's ordinary address, or use a dial-out agent."
)


@lru_cache(maxsize=1024)
def allows(address: str | Address, reach: Reach) -> bool:
    """Global unicast addresses, and with the reach "private" also this machine and private networks."""
    return all(_allows_plain(plain, reach) for plain in _unwrapped(ip_address(address)))


def refusal(addresses: Iterable[str | Address], reach: Reach) -> str | None:
    """Why a host with these addresses may not be called, in words that name none of them."""
    refused = [address for address in addresses if not allows(address, reach)]
    if not refused:
        return None
    return _ONLY_PRIVATE if all(allows(address, "private") for address in refused) else _NEVER


def _unwrapped(address: Address) -> tuple[Address, ...]:
    """Where packets end up: several kinds of IPv6 address are carried to an IPv4 address inside them."""
    if isinstance(address, IPv4Address):
        return (address,)
    if address in _NAT64:
        return (IPv4Address(address.packed[-4:]),)
    if inner := address.ipv4_mapped or address.sixtofour:
        return (inner,)
    return address.teredo or (address,)


def _allows_plain(address: Address, reach: Reach) -> bool:
    if any(address in network for network in _CLOUD):
        return False
    if any(address in network for network in _PRIVATE):
        return reach == "private"
    if address.version == 6 and address not in _UNICAST_V6:
        return False
    return not any(address in network for network in _SPECIAL)
