"""Cloudflare's `cloudflared`: where it is, how it is installed and started, and what its lines mean.

The lines are those of its version 2026.8.
"""

import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from greffier_domain.support.merge import Json

News = Literal["address", "connected", "dropped", "refused", "error"]

_RELEASE = "https://github.com/cloudflare/cloudflared/releases/latest/download"
_LEVEL = r"^(?:(?:\S+ )?[A-Z]{3} )?"
"""Only what starts a line counts, since the rest may quote a stranger's request."""
_LINES: dict[News, re.Pattern[str]] = {
    # It is alone in a box. Other lines name Cloudflare's own pages.
    "address": re.compile(_LEVEL + r"\| +(https://[A-Za-z0-9.-]+(?::[0-9]+)?) +\|"),
    "connected": re.compile(_LEVEL + "(Registered tunnel connection)"),
    "refused": re.compile(_LEVEL + "(Register tunnel error from server side.*)"),
    "dropped": re.compile(
        _LEVEL
        + "(Retrying connection|Lost connection with the edge|Connection terminated|Unregistered tunnel connection)"
    ),
    # What it dies of has no time and no level.
    "error": re.compile(r"^(?:\S+ (?:ERR|FTL) |(?![0-9]{4}-))(.+)"),
}


class Line(NamedTuple):
    news: News
    text: str


def read(line: str) -> Line | None:
    return next((Line(news, found[1]) for news, form in _LINES.items() if (found := form.search(line))), None)


def find() -> str | None:
    """An app that was opened by a click lacks the shell's PATH, and any change that an installer has just made."""
    installed: list[Path] = []
    if sys.platform == "win32":
        programs = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES")))
        installed = [Path(folder, "cloudflared") for folder in programs]
    elif sys.platform == "darwin":
        installed = [Path("/usr/local/bin"), Path("/opt/homebrew/bin")]
    return shutil.which("cloudflared", path=os.pathsep.join([*os.get_exec_path(), *map(str, installed)]))


def arguments(origin: str, *, over_tcp: bool) -> list[str]:
    """The host's own configuration is left unread: its rules would publish their other services instead."""
    # A quick tunnel never falls back from UDP by itself, and many networks block that.
    protocol = ["--protocol", "http2"] if over_tcp else []
    return ["tunnel", "--no-autoupdate", "--config=", *protocol, "--url", origin]


def installer() -> Json:
    """The `file` that installs it on this system when it is opened, and a `command` that does the same."""
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    if sys.platform == "win32":
        file, command = "cloudflared-windows-amd64.msi", "winget install --id Cloudflare.cloudflared"
    elif sys.platform == "darwin":
        file, command = f"cloudflared-{'arm64' if is_arm else 'amd64'}.pkg", "brew install cloudflared"
    elif shutil.which("pacman"):
        return {"command": "sudo pacman -S cloudflared"}
    elif shutil.which("dpkg") or not shutil.which("rpm"):
        file = f"cloudflared-linux-{'arm64' if is_arm else 'amd64'}.deb"
        command = f"curl -LO {_RELEASE}/{file} && sudo dpkg -i {file}"
    else:
        file = f"cloudflared-linux-{'aarch64' if is_arm else 'x86_64'}.rpm"
        command = f"sudo rpm -U {_RELEASE}/{file}"
    return {"file": f"{_RELEASE}/{file}", "command": command}


def how_to_install() -> str:
    found = installer()
    download = f"\nor download and open:\n\n    {found['file']}\n" if "file" in found else ""
    return (
        f"going online needs Cloudflare's free cloudflared. To install it, run:\n\n    {found['command']}\n{download}"
    )
