"""The documented proxies, as they are written, in front of two processes of which one is down."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import yaml

from tests.conftest import missing
from tests.serving import Server, eventually

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reverse-proxy.md").read_text("utf-8")


def caddy(folder, port, upstreams):
    site = re.findall(r"```caddyfile\n(.*?)```", PAGE, re.DOTALL)[-1]
    site = site.replace("greffier.example.org {", f"http://127.0.0.1:{port} {{\n\tbind 127.0.0.1")
    site = site.replace("127.0.0.1:8765 127.0.0.1:8766", " ".join(upstreams))
    (folder / "Caddyfile").write_text("{\n\tadmin off\n}\n" + site)
    return ["caddy", "run", "--config", folder / "Caddyfile"]


def caddy_of_compose(folder, port, upstreams, ending):
    site = (ROOT / "Caddyfile").read_text("utf-8").replace("server:8765", *upstreams)
    (folder / "Caddyfile").write_text("{\n\tadmin off\n\tdefault_bind 127.0.0.1\n}\n" + site)
    command = yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]["caddy"]["command"]
    words = [word.replace("$$", "$").replace("/etc/caddy", str(folder)) for word in command]
    return ["env", f"GREFFIER_PUBLIC_URL=http://127.0.0.1:{port}{ending}", *words]


def nginx(folder, port, upstreams):
    [site] = re.findall(r"```nginx\n(.*?)```", PAGE, re.DOTALL)
    site = re.sub(r".*ssl_certificate.*\n", "", site).replace("443 ssl", f"127.0.0.1:{port}")
    site = re.sub(r"server 127.0.0.1:8765(.*\n)", lambda line: "".join(f"server {u}{line[1]}" for u in upstreams), site)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths} {site} }}")
    return ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


@contextmanager
def proxy(configure, folder, upstream_ports, **more):
    name = configure.__name__.partition("_")[0]
    if not shutil.which(name):
        missing(f"{name} is not on the PATH: apt-get install {name}")
    front = Server("")
    command = configure(folder, front.port, [f"127.0.0.1:{port}" for port in upstream_ports], **more)
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    with front.http, subprocess.Popen(command, env=os.environ | home) as process:
        try:
            eventually(lambda: process.poll() is not None or answers(front))
            yield front
        finally:
            process.terminate()


def answers(front):
    try:
        return front.http.get("/").is_success
    except httpx.TransportError:
        return False


@pytest.mark.parametrize("configure", [caddy, nginx])
def test_play_goes_on_when_one_process_of_two_dies(configure, new_store, tmp_path):
    store = new_store("sqlite")
    with Server(store) as one, Server(store) as other, proxy(configure, tmp_path, [one.port, other.port]) as front:
        gm = one.campaign("ardri").on(front)
        gm.state()
        other.kill()
        assert [gm.request("GET", "me").status_code for _ in range(20)] == [200] * 20
        # Caddy 2.6 loses the body of a POST that it tries again, so there commands rely on the health check.
        eventually(lambda: all(gm.send("roll", {"notation": "d6"}).is_success for _ in range(20)))
        with gm.socket() as socket:
            assert socket.receive("state")["seq"] > 20


@pytest.mark.parametrize("ending", ["", "/"])
def test_the_caddy_of_compose_passes_everything_on_however_its_address_ends(sqlite_server, tmp_path, ending):
    with proxy(caddy_of_compose, tmp_path, [sqlite_server.port], ending=ending) as front:
        assert (front.http.get("/healthz").json(), front.http.get("/metrics").status_code) == ({"status": "ok"}, 401)
        with sqlite_server.campaign("ardri").on(front).socket() as socket:
            assert socket.receive("state")["seq"] == 1
