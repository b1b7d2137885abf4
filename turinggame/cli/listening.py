"""Opens the server's socket, and says where it can be reached."""

import argparse
import errno
import ipaddress
import os
import socket
from contextlib import suppress

from turinggame.core.errors import SetupError


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def bind(host: str, port: int) -> socket.socket:
    """Bound but not yet listening, so that a taken port is found before any slow step."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise SetupError(f"--host {host!r} is not an address or a name of this machine.") from None
    listener = socket.socket(family, kind, protocol)
    # On Windows this option would let two servers share the port.
    if os.name != "nt":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise refusal(error, host, port) from error
    return listener


def refusal(error: OSError, host: str, port: int) -> SetupError:
    if error.errno == errno.EADDRINUSE:
        other = port + 1 if port < 65535 else 8000
        return SetupError(f"Port {port} is already in use. Stop what is using it, or add --port {other}.")
    return SetupError(f"Cannot listen on {host} port {port}: {error.strerror}.")


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def urls(listener: socket.socket) -> list[str]:
    """This machine's own address first, and then its address on the network, if it listens there."""
    host, port = listener.getsockname()[:2]
    hosts = ["127.0.0.1", *_network_address()] if ipaddress.ip_address(host).is_unspecified else [host]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def _network_address() -> list[str]:
    """Connecting a UDP socket only consults the routing table. No packet is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return [probe.getsockname()[0]]
    return []
