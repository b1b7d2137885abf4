"""Calls to addresses that users give us: the rule on where they may lead, and the client that keeps it.

Free of Django. The client is in `outbound.client`, and is not imported from here.
"""

from turinggame.core.outbound.addresses import Reach, allows
from turinggame.core.outbound.urls import base_url

__all__ = ["Reach", "allows", "base_url"]
