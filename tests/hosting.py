"""The host's machine in a test: its controls, its browser, and a stand-in for `cloudflared` on its PATH."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.serving import ADMIN_KEY, eventually

HOST = "/api/v1/host"


class Machine:
    """`path` must be the server's whole PATH, so that no real `cloudflared` can be found."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "bin"
        self.path.mkdir(parents=True)
        self._program("browser", f'echo "$1" >> {shlex.quote(str(folder / "opened"))}')
        self.environment = {"PATH": str(self.path), "BROWSER": str(self.path / "browser")}

    def install_cloudflared(self):
        pem, script = self.folder / "tunnel.pem", Path(__file__).with_name("cloudflared.py")
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
        openssl = [shutil.which("openssl"), *request.split(), "-keyout", pem, "-out", pem]
        subprocess.run(openssl, check=True, capture_output=True)
        self._program("cloudflared", f'exec {shlex.join([sys.executable, "-I", str(script), str(self.folder)])} "$@"')
        return self

    def set_network(self, state):
        """`up`, `down`, `no udp`, `forgotten` by Cloudflare, or `crash` once."""
        (self.folder / "next").write_text(state)
        (self.folder / "next").replace(self.folder / "network")

    def runs(self):
        return [json.loads(line) for line in self._lines("runs")]

    def tunnels_alive(self):
        alive = 0
        for run in self.runs():
            with suppress(psutil.NoSuchProcess):
                alive += psutil.Process(run["pid"]).status() != psutil.STATUS_ZOMBIE
        return alive

    def opened(self, count):
        """The link that the browser was given that time."""
        return eventually(lambda: self._lines("opened")[count - 1 : count], 60)[0]

    def _lines(self, name):
        return (self.folder / name).read_text().splitlines() if (self.folder / name).exists() else []

    def _program(self, name, script):
        (self.path / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.path / name).chmod(0o755)


class Controls:
    def __init__(self, url, key=ADMIN_KEY):
        # A connection that is kept would be closed under a request, when the server starts again.
        headers = {"Authorization": f"Bearer {key}", "Accept-Language": "en", "Connection": "close"}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)

    def status(self):
        def read():
            with suppress(httpx.TransportError):
                return self.http.get(HOST).raise_for_status().json()

        return eventually(read, 60)

    def until(self, part, state):
        return eventually(lambda: (found := self.status()[part])["state"] == state and found)

    def send(self, method, path, **more):
        return self.http.request(method, f"{self.status()['controls']}{HOST}/{path}", **more)

    def do(self, path, **body):
        reply = self.send("POST", path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def do_and_wait(self, path, **body):
        """For what makes the server start again."""
        before = self.do(path, **body)["controls"]
        return eventually(lambda: (found := self.status())["controls"] != before and found, 60)

    def backups(self):
        return self.send("GET", "backups").json()["backups"]


def through(address):
    """A client of the stand-in's address."""
    host = httpx.URL(address).netloc.decode()
    base = f"https://127.0.0.1:{httpx.URL(address).port}"
    return httpx.Client(base_url=base, headers={"Host": host}, timeout=30, trust_env=False, verify=False)
