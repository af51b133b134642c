"""Where this machine listens, and under which addresses."""

import socket
from ipaddress import ip_address

import ifaddr

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def own_url(host: str, port: int) -> str:
    """How this machine reaches a server of its own."""
    host = {EVERYWHERE: LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def lan_addresses() -> list[str]:
    """The likeliest for a phone first. Containers and VPNs tend to use 172.16/12 and 10/8."""
    found = [ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = {str(address) for address in found if not (address.is_loopback or address.is_link_local)}
    return sorted(
        usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10."), address)
    )
