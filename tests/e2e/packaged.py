"""An evening with the built app, on any system: `python -m tests.e2e.packaged ARCHIVE`, where it was built.

`.ci/app`, `.ci/windows` and the release workflow run it. It needs no test tool, and reaches nothing beyond loopback.
"""

import json
import secrets
import socket
import sys
import tempfile
import time
from base64 import urlsafe_b64decode
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from re import findall
from urllib.parse import unquote

import httpx
from websockets.sync.client import connect

from greffier_domain import limits
from greffier_domain.support.script import Cast
from greffier_kit import Tabletop
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.helper_process import Helper, Task
from greffier_server.application.demo import demos_of
from greffier_server.cli.index import COMMANDS
from greffier_server.installed import installed_games
from greffier_server.storage.queries.source_digest import source_digest
from tests.e2e.packaged_app import PATIENCE_SECONDS, WINDOWS, App, eventually

GAMES = installed_games()
PLAYER = "Éloïse Lecœur"


class Caller:
    """Whoever holds a token or a key, under the path that it opens."""

    def __init__(self, app, path, token):
        self.app, self.path, self.token = app, path, token

    def request(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.token}"}
        reply = self.app.http.request(method, f"{self.path}/{path}", headers=headers, **more)
        assert reply.is_success, (path, reply.status_code, reply.text)
        return reply

    def get(self, path, **params):
        return self.request("GET", path, params=params).json()

    def post(self, path, **body):
        return self.request("POST", path, json=body).json()

    def play(self, type, args, dice=None):
        return self.post("commands", **command(type, args, dice))["entry"]


def command(type, args, dice=None):
    return {"id": secrets.token_hex(8), "type": type, "args": args} | ({} if dice is None else {"dice": list(dice)})


def receive(live, wanted):
    while (message := json.loads(live.recv(PATIENCE_SECONDS)))["type"] != wanted:
        assert message["type"] != "error", message
    return message


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Evening:
    """Its steps, in order."""

    def __init__(self, app):
        self.app, self.gms = app, {}

    def open_it(self):
        self.process, self.admin_link = self.app.open()
        base, _, key = self.admin_link.partition("/#admin=")
        assert base == self.app.url, self.admin_link
        self.host = Caller(self.app, "/api/v1", unquote(key))
        assert self.host.get("campaigns") is not None
        assert (self.app.data / "greffier.sqlite3").exists()

    def open_it_twice(self):
        second, link = self.app.open()
        assert (second.wait(PATIENCE_SECONDS), link, self.process.poll()) == (0, self.admin_link, None)

    def load_the_table(self):
        page = self.app.http.get("/").raise_for_status()
        for name in (*findall(r'(?:src|href)="\./([^"]+)"', page.text), "service-worker.js", "openapi.json"):
            self.app.http.get(name).raise_for_status()
        licences = (self.app.folder / "LICENCES.txt").read_text("utf-8")
        assert [name for name in ("Python", "PyNaCl", "discord.py", "certifi", "preact") if name not in licences] == []

    def play_each_game(self):
        assert len(demos_of(GAMES)) > len(GAMES.systems) > 1  # With the ready games.
        for key, (game, demo) in demos_of(GAMES).items():
            options = {"permalinks": True}
            made = self.host.post("campaigns", name=f"Veillée d’été : {key}", systems=[game.key], options=options)
            gm = self.gms[key] = Caller(self.app, f"/api/v1/campaigns/{made['id']}", made["token"])
            gm.campaign, gm.link = made["id"], made["link"]
            player = gm.post("members", invite=made["invites"]["player"], name=PLAYER)
            with connect(f"ws://127.0.0.1:{self.app.port}{gm.path}/ws", proxy=None, max_queue=None) as live:
                live.send(json.dumps({"type": "hello", "token": player["token"], "waiting": True}))
                receive(live, "state")
                self._play(gm, game, demo)
                live.send(json.dumps({"type": "command", "command": command("roll", {"notation": "2d6"})}))
                roll = receive(live, "result")["seq"]
                undo = gm.play("undo", {"entry": roll, "reason": "Dé cassé"})
                assert receive(live, "entry")["entry"]["hash"] == undo["hash"]
            assert PLAYER in self.app.http.get(f"/c/{gm.campaign}/e/{roll}").raise_for_status().text
            assert undo["seq"] in [entry["seq"] for entry in gm.get("entries", text="cassé")["entries"]]
            assert gm.get("statistics")
        assert self.host.get("systems/custom/starters")

    def _play(self, gm, game, demo):
        cast = Cast()
        ready = [
            ("character.create", {"name": each.name, "system": game.key, "sheet": each.sheet}, None)
            for each in demo.pregens
        ]
        opening, moves = ([(move.type, move.args, move.dice) for move in part] for part in (demo.opening, demo.moves))
        for type, args, dice in (*opening, *ready, ("session.start", {"title": "Première veillée"}, None), *moves):
            args = cast.resolve(args)
            cast.learn(args, gm.play(type, args, dice)["result"])

    def find_indexes_marked_by_the_source(self):
        """Without its source, the app would take the indexes of an earlier release for its own."""
        digest, store = source_digest(GAMES).encode(), self.app.data / "greffier.sqlite3"
        eventually(lambda: any(digest in path.read_bytes() for path in (store, Path(f"{store}-wal"))))

    def make_the_key_of_notifications(self):
        """That loads the libraries of Web Push. Nobody subscribes, so nothing is sent."""
        assert len(urlsafe_b64decode(self.gms["ardri"].get("push")["key"] + "=")) == 65

    def load_every_command(self):
        assert self.app.run("--version") == f"greffier {version('greffier')}\n"
        for name in {place.partition(":")[0]: name for name, (place, _) in COMMANDS.items()}.values():
            assert f"greffier {name}" in self.app.run(name, "--help")
        # A token with a space is refused once the bot is loaded, and before it would reach for Discord.
        assert "Discord refuses" in self.app.run("discord", "bot", "--token", "no token", status=1)
        refusal = self.app.run("campaigns", "--database", f"postgresql://127.0.0.1:{self.app.port}/none", status=1)
        assert "PostgreSQL" in refusal, refusal

    def sign_rolls_whose_labels_stay_as_typed(self):
        gm = self.gms["ardri"]
        (self.app.home / "out.txt").touch()
        for label in ("out.*", "~", "50% ~ é %PATH%"):
            assert "Receipt:" in self.app.run("roll", "1d20", "--label", label, "--link", gm.link)
            entry = gm.get("entries", before=10**6, limit=1)["entries"][0]
            assert (entry["command"]["args"]["label"], "signature" in entry) == (label, True), entry

    def export_and_import_sheets(self):
        gm = self.gms["aube"]
        self.app.run("roster", "export", "héros.xlsx", "--link", gm.link)
        assert "Would import" in self.app.run("roster", "import", "héros.xlsx", "--preview", "--link", gm.link)
        sheet = gm.request("GET", "characters/template", params={"format": "csv", "lang": "fr"}).content
        from_excel = sheet.decode("utf-8-sig").encode("cp1252", errors="replace")
        assert gm.request("POST", "characters/import", content=from_excel).json()["characters"]

    def export_verify_and_replay(self):
        for key, gm in self.gms.items():
            (self.app.home / f"{key}.jsonl").write_bytes(gm.request("GET", "export").content)
            self.app.run("verify", "--strict", f"{key}.jsonl")
        self.app.run("export", self.gms["ardri"].campaign, "--output", "soirée.jsonl")
        self.app.run("replay", "soirée.jsonl", "--format", "html", "--tz", "Europe/Paris", "--output", "récit.html")
        assert PLAYER in (self.app.home / "récit.html").read_text("utf-8")
        missing = self.app.home / "absente.jsonl"
        assert self.app.run("verify", missing, status=1).startswith(f"greffier: cannot use {missing}: No such file")

    def audit_on_several_cores(self):
        table, path = Tabletop(GAMES.system("ardri")), self.app.home / "longue.jsonl"
        while table.world.seq < 2 * limits.ENTRIES_PER_AUDIT_PROCESS:
            table.record("gm", table.command("roll", {"notation": "1d6"}))
        path.write_bytes(table.export().read())
        self.app.run("verify", "--strict", path)
        # An audit makes up for a helper that fails, and says nothing. So one is started from here, as the app would.
        with path.open("rb") as raw:
            task = Task(path, CampaignFile(raw).header, {}, installed_games, 10, 600)
        with self.app.as_helper():
            helper = Helper(task)
        eventually(lambda: helper.collect() is not None and not helper.is_working)
        helper.stop()
        assert helper.vouched == task.last

    def write_onto_files_that_are_open(self):
        gm = self.gms["ardri"]
        self.app.run("backup", "copie d'été.backup")
        writers = {"copie d'été.backup": ["backup"], "soirée.jsonl": ["export", gm.campaign, "--output"]}
        for name, args in writers.items():
            earlier = (path := self.app.home / name).read_bytes()
            with path.open("rb") as held:
                said = self.app.run(*args, path, status=1 if WINDOWS else 0)
                assert held.read() == earlier
            assert not WINDOWS or said.startswith(f"greffier: cannot use {path}: it is in use"), said
        assert not list(self.app.home.glob(".*-*")), "a partial file is left"

    def restore_into_another_store(self):
        elsewhere = ["--database", "ailleurs é.sqlite3"]
        assert f"Restored {len(self.gms)} campaigns" in self.app.run("restore", "copie d'été.backup", *elsewhere)
        self.app.run("check", *elsewhere)

    def allow_phones_then_stop(self):
        for is_on in (True, False):
            lan = self._start_again("lan", on=is_on)["lan"]
            assert (lan["is_on"], bool(lan["urls"])) == (is_on, is_on), lan

    def go_online(self):
        gm = self.gms["ardri"]
        self.app.install_cloudflared()
        assert self._open_the_tunnel() in json.dumps(gm.get("invites"))
        url = f"https://127.0.0.1:{self.tunnel_port}{gm.path}/commands"
        with httpx.Client(verify=False, trust_env=False, timeout=PATIENCE_SECONDS) as phone:
            sent = {"json": command("roll", {"notation": "1d8"}), "headers": {"Authorization": f"Bearer {gm.token}"}}
            roll = phone.post(url, **sent).raise_for_status().json()["entry"]
        assert gm.get("state")["hash"] == roll["hash"]

    def back_up_and_restore_from_the_page(self):
        gm = self.gms["aventures"]
        saved, backup = gm.get("state")["seq"], self._controls().post("backups")["backups"][0]["name"]
        gm.play("roll", {"notation": "1d100", "label": "Oubliée"})
        restored = self._start_again("restore", backup=backup, campaigns=[gm.campaign])["restored"]
        assert [(each["entries"], each["lost"]) for each in restored.get("campaigns", [])] == [(saved, 1)], restored
        assert "Oubliée" not in gm.request("GET", "export").text
        assert gm.play("roll", {"notation": "1d100"})["seq"] > saved

    def kill_and_reopen(self):
        gm = self.gms["omnivers"]
        last = gm.play("roll", {"notation": "1d100"})
        self.process.kill()
        self.process.wait()
        self.process, link = self.app.open()
        eventually(lambda: not is_listening(self.tunnel_port))
        assert (link, gm.get("state")["hash"]) == (self.admin_link, last["hash"])

    def quit(self):
        self._open_the_tunnel()
        self._controls().post("quit")
        assert self.process.wait(PATIENCE_SECONDS) == 0
        assert not (self.app.data / "greffier.sqlite3-wal").exists()
        eventually(lambda: not is_listening(self.tunnel_port))
        self.app.run("check")

    def _open_the_tunnel(self):
        self._controls().post("online", on=True)
        address = eventually(lambda: (found := self._status()["online"])["state"] == "online" and found["address"])
        assert httpx.URL(address).host.endswith(".tunnel.test")
        self.tunnel_port = httpx.URL(address).port
        return address

    def _status(self):
        def read():
            with suppress(httpx.TransportError):
                return self.host.get("host")

        return eventually(read)

    def _controls(self):
        return Caller(self.app, f"{self._status()['controls']}/api/v1/host", self.host.token)

    def _start_again(self, path, **body):
        before = self._controls().post(path, **body)["controls"]
        return eventually(lambda: (found := self._status())["controls"] != before and found)

    def find_no_error_in_its_log(self):
        assert "Listening on" in (output := self.app.output())
        assert "Traceback" not in output
        assert self.host.token not in output

    def say_why_it_cannot_start(self):
        with socket.create_server(("127.0.0.1", self.app.port)):
            process, link = self.app.open()
            assert f"port {self.app.port}" in self.app.http.get(link).text
            assert process.wait(PATIENCE_SECONDS) == 1


def main(archive):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        App(archive, Path(scratch).resolve()) as app,
    ):
        evening = Evening(app)
        for name in (name for name in vars(Evening) if not name.startswith("_")):
            began = time.monotonic()
            getattr(evening, name)()
            print(f"{time.monotonic() - began:6.1f} s  {name.replace('_', ' ')}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
