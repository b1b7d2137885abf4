"""Agents whose owner's program connects to the site. docs/dial-out.md has the protocol."""
