"""The links that people open. Secrets travel in the fragment, which browsers send to no server."""

import re
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

import segno


def member_link(base: str, campaign: str, token: str) -> str:
    return f"{base.rstrip('/')}/c/{campaign}#token={token}"


def invite_link(base: str, campaign: str, invite: str) -> str:
    return f"{base.rstrip('/')}/c/{campaign}#invite={invite}"


def admin_link(base: str, key: str) -> str:
    return f"{base.rstrip('/')}/#admin={quote(key, safe='')}"


def tidy_address(typed: str) -> str | None:
    """An address as people paste it, for links to start with. None if it is not one."""
    address = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    found = re.fullmatch(r"(?i)(https?)://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?((?:/[\w.~%-]+)*)/*", address)
    return found and f"{found[1]}://{found[2]}".lower() + (found[3] or "") + found[4]


def organiser_link(base: str, key: str) -> str:
    return f"{base.rstrip('/')}/#organiser={key}"


def qr_code(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(scale=6, light="#fff")


def is_quick_tunnel(address: str | None) -> bool:
    """One has another address each time."""
    return bool(address and address.endswith(".trycloudflare.com"))


def is_local(base: str) -> bool:
    """Whether a link under this address would only work on the server's own machine."""
    host = urlsplit(base).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
