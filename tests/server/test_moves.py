"""Moves over HTTP and the socket, and rehearsals."""

from unittest.mock import ANY

import pytest

from greffier_domain import limits
from tests.games.aventures.fighter import SHEET
from tests.serving import Server


class Fight:
    """A goblin has hit Ana's hero."""

    def __init__(self, server):
        self.gm = server.campaign("aventures")
        self.ana, self.bob = self.gm.invite("Ana"), self.gm.invite("Bob")
        self.hero = self.ana.create("aventures", "Alix", SHEET | {"posture": "defensive"})
        self.goblin = self.gm.create("aventures", "Goblin", SHEET, hidden=True)
        self.hit = self.gm.play("aventures.attack", {"character": self.goblin, "opponent": self.hero}, dice=[30])


@pytest.fixture
def fight(sqlite_server):
    return Fight(sqlite_server)


def moves_frame(member):
    return {"type": "waiting"} | member.get("waiting")


def test_a_move_comes_with_ready_commands_and_the_gm_sees_whom_it_waits_for(server):
    fight = Fight(server)
    facing = {"character": fight.hero, "attacker": fight.goblin}
    defences = [
        {
            "label": name.title(),
            "command": {"type": "aventures.defend", "args": facing | {"defence": name}},
            "may_add": ["skill"],
        }
        for name in ("parry", "dodge")
    ]
    move = {
        "id": ANY,
        "character": fight.hero,
        "prompt": "Goblin hits Alix: which defence?",
        "since": fight.hit["seq"],
        "at": fight.hit["at"],
        "choices": [*defences, {"label": "Take the hit", "command": {"type": "aventures.take_hit", "args": facing}}],
    }
    nothing = {"moves": []}
    assert [member.get("waiting") for member in (fight.ana, fight.bob, fight.gm)] == [
        nothing | {"moves": [move]},
        nothing,
        nothing | {"others": [move | {"secret": True}]},
    ]
    assert fight.ana.get("waiting", lang="fr")["moves"][0]["prompt"] == "Goblin touche Alix : quelle défense ?"


def test_a_socket_that_asks_gets_its_moves_at_the_start_and_only_when_they_change(fight):
    def types(socket, count):
        return [socket.receive()["type"] for _ in range(count)]

    with fight.ana.socket(waiting=True) as ana, fight.gm.socket(waiting=True) as gm, fight.ana.socket() as plain:
        assert [ana.receive()["type"], ana.receive()] == ["state", moves_frame(fight.ana)]
        assert gm.receive("waiting") == moves_frame(fight.gm)
        assert types(plain, 1) == ["state"]
        fight.bob.play("note", {"text": "Courage !"})
        taken = fight.ana.play("aventures.take_hit", {"character": fight.hero})
        assert [*types(ana, 2), ana.receive()] == ["entry", "entry", {"type": "waiting", "moves": []}]
        assert [move["prompt"] for move in gm.receive("waiting")["moves"]] == ["Goblin hits Alix"]
        fight.gm.play("undo", {"entry": taken["seq"], "reason": "A slip"})
        assert [move["prompt"] for move in ana.receive("waiting")["moves"]] == ["Goblin hits Alix: which defence?"]
        assert types(plain, 3) == ["entry"] * 3


def test_a_restart_gives_the_same_moves_from_the_same_entry(new_store):
    with Server(new_store("sqlite")) as server:
        fight = Fight(server)
        before, last = moves_frame(fight.ana), fight.bob.play("note", {"text": "Courage !"})
        server.kill()
        server.start()
        with fight.ana.socket(waiting=True, after=last["seq"], hash=last["hash"]) as socket:
            assert socket.receive("waiting") == before
            fight.ana.play(**before["moves"][0]["choices"][-1]["command"])
            assert socket.receive("waiting") == {"type": "waiting", "moves": []}


def test_the_server_logs_the_lapse_of_a_request(fight):
    fight.gm.play("request", {"command": {"type": "roll", "args": {"notation": "d6", "character": fight.hero}}})
    fight.gm.play("character.retire", {"character": fight.hero})
    assert [entry["command"]["type"] for entry in fight.ana.entries()[-2:]] == ["character.retire", "request.lapse"]
    assert fight.ana.get("waiting") == {"moves": []}


def rehearse(member, type, *variants):
    return member.request("POST", "rehearsal", json={"type": type, "variants": variants})


def test_a_rehearsal_says_which_variants_its_sender_could_play_and_stores_nothing(fight):
    variants = [{"character": fight.hero, "defence": "dodge"}, {"character": fight.goblin}, {"defence": 3}]
    assert rehearse(fight.ana, "aventures.defend", *variants).json() == {"accepted": [True, False, False]}
    assert rehearse(fight.bob, "aventures.defend", *variants).json() == {"accepted": [False] * 3}
    assert fight.gm.get("state")["seq"] == fight.hit["seq"]
    assert rehearse(fight.gm.invite("Eye", "spectator"), "roll", {"notation": "d6"}).json() == {"accepted": [False]}


def test_a_rehearsal_is_refused_past_its_limit_and_for_what_it_cannot_try(fight):
    replies = [
        rehearse(fight.gm, "roll", *[{"notation": "d6"}] * (limits.REHEARSALS + 1)),
        rehearse(fight.gm, "undo", {"entry": fight.hit["seq"], "reason": "A slip"}),
        rehearse(fight.gm, "member.join", {}),
    ]
    assert [(reply.status_code, reply.json()["code"]) for reply in replies] == [
        (422, "wrong_length"),
        (422, "not_rehearsed"),
        (422, "unknown_command"),
    ]
