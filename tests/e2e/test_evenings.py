"""One scripted evening per game through a real server, and `greffier demo` as a newcomer starts it."""

import re
import subprocess

import httpx
import pytest

from greffier_domain.support.merge import merge
from greffier_domain.support.script import Cast
from tests.installed import GAMES
from tests.serving import GREFFIER, environment, greffier


@pytest.mark.parametrize("game", GAMES.systems.values(), ids=GAMES.systems)
def test_an_evening_reaches_a_players_socket_verifies_and_can_be_undone_to_its_start(sqlite_server, game, tmp_path):
    gm, cast = sqlite_server.campaign(game.key), Cast()
    player = gm.invite("Ana")
    for pregen in game.pregens:
        cast.learn({"name": pregen.name}, {"character": player.create(game.key, pregen.name, pregen.sheet)})
    with player.socket() as socket:
        start = socket.receive("state")
        state, played = start["state"], []
        for move in game.demo:
            args = cast.resolve(move.args)
            played.append(gm.play(move.type, args, dice=move.dice))
            cast.learn(args, played[-1]["result"])
            state = merge(state, socket.receive("entry")["patch"])
    assert state == player.state() != start["state"]

    for entry in played:
        if gm.get(f"entries/{entry['seq']}")["entry"]["status"] == "standing":
            undo = {"entry": entry["seq"], "reason": "It was all a dream"}
            gm.play("undo", {**undo, "drop": gm.preview("undo", undo)["drop"]})
    assert player.state() == start["state"]

    file = tmp_path / "evening.jsonl"
    file.write_bytes(gm.request("GET", "export").content)
    assert greffier("verify", file).stdout.startswith("Sound")


@pytest.mark.parametrize("game", GAMES.systems)
def test_the_demo_prints_links_that_work(game):
    command = [*GREFFIER, "demo", "--system", game, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment()) as demo:
        try:
            printed = "".join(iter(lambda: demo.stdout.readline() or None, "Press Ctrl+C to stop.\n"))
            roles = []
            for base, campaign, token in re.findall(r"(http://127\.0\.0\.1:\d+)/c/(\w+)#token=(\S+)", printed):
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=f"{base}/api/v1/campaigns/{campaign}", headers=headers, timeout=30) as http:
                    roles.append(http.get("/me").json()["role"])
                    state = http.get("/state").json()["state"]
        finally:
            demo.terminate()
    assert (roles, state["campaign"]["systems"], len(state["contests"])) == (["gm", "player"], [game], 1)
