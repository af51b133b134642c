"""The only places that the server posts to, and how it names itself to them."""

import re

_KNOWN = re.compile(
    r"https://("
    r"fcm\.googleapis\.com|jmt\d{1,3}\.google\.com(?=/fcm/send/)"  # Chrome, and most browsers built on it.
    r"|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]{1,63}\.push\.apple\.com"
    r"|[a-z0-9-]{1,63}\.notify\.windows\.com"  # Edge.
    r")(?=/)",
    re.ASCII,
)
_PATH = re.compile(r"(/(?!\.)[\w.~%:?=&+-]*)+", re.ASCII)
_SITE = re.compile(r"(https://(?:[a-z0-9-]{1,63}\.){1,8}([a-z][a-z0-9-]{1,62}))(?::\d+)?(?:/.*)?", re.ASCII)
_PRIVATE_DOMAINS = {"arpa", "example", "home", "internal", "invalid", "lan", "local", "localhost", "test"}


def service_of(endpoint: str, stand_in: str | None = None) -> str | None:
    """The origin of a subscription's address, if that is a known service's. A stand-in replaces them all."""
    found = re.match(re.escape(stand_in), endpoint) if stand_in else _KNOWN.match(endpoint)
    return found[0] if found and _PATH.fullmatch(endpoint, found.end()) else None


def needs_a_contact(service: str) -> bool:
    """Apple refuses a sender whose contact is on no public domain."""
    return service.endswith(".push.apple.com")


def public_site(*addresses: str) -> str | None:
    """The first that is https on a public domain, without its port or its path."""
    sites = filter(None, (_SITE.fullmatch(address.lower()) for address in addresses))
    return next((site[1] for site in sites if site[2] not in _PRIVATE_DOMAINS), None)
