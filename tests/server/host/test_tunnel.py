"""Going online, against a stand-in for `cloudflared`."""

import signal
import sys

import pytest

from greffier_domain import limits
from greffier_server.hosting import cloudflared, tunnel
from tests.hosting import HOST, Controls, through
from tests.serving import ADMIN_KEY, Server, eventually, greffier

AT = "2026-08-20T19:00:00Z"


@pytest.mark.parametrize(
    ("line", "news"),
    [
        (f"{AT} INF |  https://owl-lake-iron-fig.trycloudflare.com          |", "address"),
        (f"{AT} INF Requesting new quick Tunnel on trycloudflare.com...", None),
        (f"{AT} INF terms (https://www.cloudflare.com/website-terms/), and https://developers.cloudflare.com/a", None),
        ('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host', "error"),
        (f"{AT} INF Registered tunnel connection connIndex=0 location=cdg01 protocol=quic", "connected"),
        (f"{AT} INF Unregistered tunnel connection connIndex=0", "dropped"),
        (f"{AT} INF Lost connection with the edge connIndex=0", "dropped"),
        (f'{AT} ERR Connection terminated error="timeout" connIndex=0', "dropped"),
        (f'{AT} ERR Register tunnel error from server side error="Unauthorized: Tunnel not found"', "refused"),
        (f'{AT} ERR Request failed error="Unable to reach the origin service" dest=https://a.example/', "error"),
        # Anyone chooses the path of a request, which is logged when it fails.
        (f"{AT} ERR Request failed dest=https://a.example/| https://evil.example | Retrying connection", "error"),
        ("", None),
    ],
)
def test_each_kind_of_line_is_understood(line, news):
    assert (found.news if (found := cloudflared.read(line)) else None) == news


@pytest.mark.parametrize(
    ("system", "processor", "tool", "file", "command"),
    [
        ("win32", "AMD64", None, "windows-amd64.msi", "winget install"),
        ("darwin", "arm64", None, "cloudflared-arm64.pkg", "brew install"),
        ("linux", "x86_64", "dpkg", "linux-amd64.deb", "dpkg -i"),
        ("linux", "aarch64", "rpm", "linux-aarch64.rpm", "rpm -U"),
        ("linux", "x86_64", "pacman", "", "pacman -S"),
    ],
)
def test_the_installer_is_the_one_of_this_system(monkeypatch, system, processor, tool, file, command):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr("platform.machine", lambda: processor)
    monkeypatch.setattr("shutil.which", lambda name: name == tool)
    found = cloudflared.installer()
    assert (found.get("file", "").endswith(file), command in found["command"]) == (True, True)


@pytest.fixture
def opened(machine, monkeypatch):
    monkeypatch.setattr(tunnel, "_FIRST_PAUSE_SECONDS", 0.01)
    program, tunnels = str(machine.install_cloudflared().path / "cloudflared"), []

    def open_tunnel(network):
        machine.set_network(network)
        tunnels.append(tunnel.Tunnel(program, "http://127.0.0.1:9", lambda *_: None))
        tunnels[-1].open()
        return tunnels[-1]

    yield open_tunnel
    for each in tunnels:
        each.close()
    assert machine.tunnels_alive() == 0


def until(opened, state):
    return eventually(lambda: (status := opened.status).state == state and status)


def test_a_tunnel_that_drops_keeps_its_address_and_one_that_is_lost_gets_another(opened, machine, monkeypatch):
    first = until(kept := opened("up"), "online")
    machine.set_network("down")
    assert until(kept, "dropped").address == first.address
    machine.set_network("up")
    assert (until(kept, "online"), len(machine.runs())) == (first, 1)

    machine.set_network("crash")
    second = eventually(lambda: (status := kept.status).state == "online" and status.has_moved and status)
    assert second.address != first.address

    monkeypatch.setattr(limits, "TUNNEL_START_SECONDS", 0)
    machine.set_network("forgotten")
    eventually(lambda: kept.status.address != second.address)
    monkeypatch.setattr(limits, "TUNNEL_START_SECONDS", 60)
    machine.set_network("crash")
    assert until(kept, "online").address not in (first.address, second.address)


def test_with_no_internet_it_says_why_and_keeps_trying(opened, machine):
    waiting = opened("down")
    eventually(lambda: len(machine.runs()) > 1)
    assert (waiting.status.state, waiting.status.address) == ("connecting", None)
    assert "no such host" in waiting.status.cause
    machine.set_network("up")
    assert until(waiting, "online")._replace(address=None) == tunnel.Status("online")


def test_a_network_that_blocks_udp_is_tried_over_tcp(opened, machine, monkeypatch):
    monkeypatch.setattr(limits, "TUNNEL_START_SECONDS", 1.5)
    until(opened("no udp"), "online")
    assert ["http2" in run["args"] for run in machine.runs()][-2:] == [False, True]


def test_serve_online_says_how_to_install_what_is_missing(machine, monkeypatch, new_store):
    monkeypatch.setenv("PATH", str(machine.path))
    if cloudflared.find():
        pytest.skip("The real cloudflared is installed, and no test may start it.")
    run = greffier("serve", "--online", "--port", 0, "--database", new_store("sqlite"))
    assert (run.returncode, "cloudflared-linux-" in run.stderr, "Traceback" in run.stderr) == (1, True, False)


def test_serve_online_gives_links_under_the_address_and_stops_the_tunnel(machine, monkeypatch, new_store):
    monkeypatch.setenv("PATH", str(machine.install_cloudflared().path))
    with Server(new_store("sqlite"), online=1) as server:
        gm, controls = server.campaign("ardri"), Controls(server.url)
        invites = gm.get("invites")
        address = controls.until("online", "online")["address"]
        assert (invites["invites"]["player"]["link"].startswith(f"{address}/c/"), invites["local"]) == (True, False)
        assert f"Online at {address}" in server.output()
        assert machine.runs()[0]["args"] == ["tunnel", "--no-autoupdate", "--config=", "--url", server.url]
        assert greffier("link", gm.campaign, "--database", server.database).stdout.startswith(f"MJ: {address}/c/")
        printed = greffier("admin-link", "--database", server.database, admin_key=ADMIN_KEY).stdout
        assert printed.startswith(f"{server.url}/#admin=")

        with through(address) as phone:
            joined = phone.post(f"{gm.path}/members", json={"invite": gm.invites["player"], "name": "Ana"})
            assert joined.json()["link"].startswith(address)
            refused = phone.post(f"{HOST}/quit", headers={"Authorization": f"Bearer {ADMIN_KEY}"})
            assert (refused.status_code, refused.json()["code"]) == (403, "not_at_the_host")

        machine.set_network("crash")
        eventually(lambda: "That is a new address" in server.output())
        assert "The tunnel has dropped" in server.output()
        assert controls.do("online", on=False)["public_url"] is None
        assert machine.tunnels_alive() == 0
        controls.do("online", on=True)
        controls.until("online", "online")
        server.kill()
        server.start()
        controls.until("online", "online")
        eventually(lambda: machine.tunnels_alive() == 1)
        assert (server.stop(signal.SIGTERM), machine.tunnels_alive()) == (0, 0)
        assert f"MJ: {server.url}/c/" in greffier("link", gm.campaign, "--database", server.database).stdout
