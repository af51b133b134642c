"""Real `greffier serve` processes on loopback, and thin clients of the public protocol."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx
import orjson
from websockets.sync.client import connect

from tests.forking import Fork
from tests.installed import GAMES

ADMIN_KEY = "admin-key-of-the-tests"
GREFFIER = [sys.executable, "-m", "greffier_server"]


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GREFFIER_")}
    settings = {"devices": os.environ.get("GREFFIER_DEVICES", ""), **settings}
    return inherited | {f"GREFFIER_{name.upper()}": str(value) for name, value in settings.items()}


def greffier(*args, **settings):
    """Run the command line to its end."""
    with (
        tempfile.NamedTemporaryFile("r", encoding="utf-8") as out,
        tempfile.NamedTemporaryFile("r", encoding="utf-8") as err,
    ):
        status = Fork([*map(str, args)], environment(**settings), out, err).wait(120)
        return subprocess.CompletedProcess(args, status, out.read(), err.read())


@contextmanager
def running(*command, link):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    # A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, env=environment(link=link) | {"PYTHONUTF8": "1"}, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=20):
    """The first true value of `check`."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return found


class Server:
    """Settings go in as GREFFIER_* variables. Rates of play are not limited unless `rate_limit` is given."""

    def __init__(self, database, **settings):
        self.database, self.port = str(database), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        # It speaks no TLS, and loading the certificates would take 50 ms.
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False, verify=False)
        self._settings = {"admin_key": ADMIN_KEY, "rate_limit": 0, **settings}
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        self._output.close()

    def start(self):
        args = ["serve", "--port", str(self.port), "--database", self.database]
        self.process = self._launch(args, env=environment(**self._settings), stdout=self._output, stderr=self._output)
        eventually(self._answers, 60)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)

    def output(self):
        return os.pread(self._output.fileno(), 1 << 24, 0).decode()

    def campaign(self, *systems, **options):
        """A new campaign's GM."""
        body = {"name": "Test", "systems": list(systems), "options": options}
        reply = self.http.post("/api/v1/campaigns", json=body, headers={"Authorization": f"Bearer {ADMIN_KEY}"})
        assert reply.status_code == 201, reply.text
        founded = reply.json()
        return Member(self, founded["id"], founded["member"], founded["token"], founded["invites"])

    def _launch(self, args, **options):
        return Fork(args, **options)

    def _answers(self):
        assert self.process.poll() is None, self.output()
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False


class FreshServer(Server):
    """In an interpreter of its own, so that its memory and timings are a user's."""

    def _launch(self, args, **options):
        return subprocess.Popen([*GREFFIER, *args], **options)


@contextmanager
def shared_servers(new_store, **settings):
    """Gives the one server of a kind of store, which starts when it is first asked for. None may log a traceback."""
    running = {}

    def server(kind):
        if kind not in running:
            running[kind] = Server(new_store(kind), **settings).__enter__()
        return running[kind]

    yield server
    for each in running.values():
        output = each.output()
        each.__exit__()
        assert "Traceback" not in output, output


class Member:
    def __init__(self, server, campaign, id, token, invites):
        self.server, self.campaign, self.id, self.token, self.invites = server, campaign, id, token, invites
        self.path = f"/api/v1/campaigns/{campaign}"

    @property
    def link(self):
        return f"{self.server.url}/c/{self.campaign}#token={self.token}"

    def on(self, server):
        """The same member, through another process."""
        return Member(server, self.campaign, self.id, self.token, self.invites)

    def invite(self, name, role="player"):
        reply = self.server.http.post(f"{self.path}/members", json={"invite": self.invites[role], "name": name})
        assert reply.status_code == 201, reply.text
        return Member(self.server, self.campaign, reply.json()["id"], reply.json()["token"], self.invites)

    def request(self, method, path, headers=None, **more):
        headers = {"Authorization": f"Bearer {self.token}", "Accept-Language": "en", **(headers or {})}
        return self.server.http.request(method, f"{self.path}/{path}", headers=headers, **more)

    def get(self, path, **params):
        reply = self.request("GET", path, params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def send(self, type, args=None, *, route="commands", **envelope):
        """The raw reply to a command."""
        return self.request(
            "POST", route, json={"id": secrets.token_hex(8), "type": type, "args": args or {}, **envelope}
        )

    def play(self, type, args=None, **envelope):
        reply = self.send(type, args, **envelope)
        assert reply.status_code == 200, reply.text
        return reply.json()["entry"]

    def preview(self, type, args=None, **envelope):
        reply = self.send(type, args, route="preview", **envelope)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def create(self, system, name=None, sheet=None, **more):
        """A character's id. By default it is the game's first ready character."""
        pregen = GAMES.system(system).pregens[0]
        args = {"name": name or pregen.name, "system": system, "sheet": sheet or pregen.sheet, **more}
        return self.play("character.create", args)["result"]["character"]

    def approve(self, character):
        """Its sheet as it now reads."""
        submission = self.state()["characters"][character]["review"].get("submission")
        return self.play("character.approve", {"character": character, "submission": submission})

    def state(self, **params):
        return self.get("state", **params)["state"]

    def entries(self):
        entries, more = [], True
        while more:
            page = self.get("entries", after=len(entries), limit=1000)
            entries, more = entries + page["entries"], page["more"]
        return entries

    def socket(self, **hello):
        opened = Socket(f"ws://127.0.0.1:{self.server.port}{self.path}/ws")
        opened.send({"type": "hello", "token": self.token, "lang": "en", **hello})
        return opened


class Socket:
    def __init__(self, url, **options):
        self.raw = connect(url, proxy=None, max_size=None, **{"max_queue": None, **options}).__enter__()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.raw.close()

    def send(self, message):
        self.raw.send(orjson.dumps(message).decode())

    def receive(self, *types):
        """The next message of one of those types; by default, of any but presence and heartbeat."""
        deadline = time.monotonic() + 20
        while True:
            message = orjson.loads(self.raw.recv(deadline - time.monotonic()))
            if message["type"] in types if types else message["type"] not in ("presence", "heartbeat"):
                return message
