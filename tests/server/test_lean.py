"""The lean state of a crowded campaign, and the compression of what the browser waits for."""

from contextlib import ExitStack

import pytest

from greffier_domain import limits
from greffier_domain.support.merge import merge
from tests.installed import GAMES

SHEET = GAMES.system("aube").pregens[0].sheet


def add_crowd(gm, count, **more):
    listed = [{"name": f"Figurant {number}", "sheet": SHEET} for number in range(count)]
    return gm.play("character.import", {"system": "aube", "characters": listed, **more})["result"]["characters"]


def start_duel(gm, *characters):
    return gm.play("aube.start_duel", {"characters": list(characters), "first": characters[0]})["result"]["duel"]


def in_full(state):
    return {key for part in ("characters", "duels") for key, view in state[part].items() if not view.get("brief")}


class Follower:
    """It keeps every detail that it has fetched until the server calls it stale."""

    def __init__(self, member, socket):
        self.member, self.socket, self.details = member, socket, {}
        self.state = socket.receive()["state"]

    def hear(self):
        message = self.socket.receive("entry")
        self.state = merge(self.state, message["patch"])
        self.details = {key: view for key, view in self.details.items() if key not in message.get("stale", ())}

    def whole(self):
        briefs = [key for part in ("characters", "duels") for key, view in self.state[part].items() if "brief" in view]
        self.details = {key: self.details[key] for key in briefs if key in self.details}
        missing = [key for key in briefs if key not in self.details]
        for first in range(0, len(missing), limits.DETAILS_AT_ONCE):
            found = self.member.get("state/details", of=missing[first : first + limits.DETAILS_AT_ONCE])["state"]
            self.details |= found["characters"] | found["duels"]
        return self.state | {
            part: {key: self.details.get(key, view) for key, view in self.state[part].items()}
            for part in ("characters", "duels")
        }


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube")


def test_a_crowd_is_in_brief_but_for_ones_characters_their_duels_and_their_opponents(gm):
    player = gm.invite("Élodie")
    own, spare = player.create("aube", "Ysolde"), player.create("aube", "Brune")
    rival, one, other, *_ = add_crowd(gm, limits.CHARACTERS_IN_FULL - 2)
    duel, far = start_duel(gm, own, rival), start_duel(gm, one, other)
    assert player.state(lean=True) == player.state()

    seq = gm.play("character.create", {"name": "One too many", "system": "aube", "sheet": SHEET})["seq"]
    lean = player.state(lean=True)
    assert in_full(lean) == {own, spare, rival, duel}
    assert lean["characters"][one] == {"name": "Figurant 1", "system": "aube", "brief": True}
    waits = {"turn": one, "expects": "attack", "brief": True}
    assert lean["duels"][far] == {"system": "aube", "characters": [one, other], "status": "open", **waits}
    assert in_full(gm.state(lean=True)) == set()
    assert len(in_full(player.state())) == limits.CHARACTERS_IN_FULL + 3

    gm.play("aube.end_duel", {"duel": far})
    assert (player.state(lean=True, at=seq), player.state(lean=True, at=seq - 1)) == (lean, player.state(at=seq - 1))
    then = {"characters": {}, "duels": {far: player.state(at=seq)["duels"][far]}}
    assert player.get("state/details", of=far, at=seq)["state"] == then
    assert (
        player.request("GET", "state/details", params={"of": [one] * (limits.DETAILS_AT_ONCE + 1)}).status_code == 422
    )


def test_nothing_in_a_lean_state_betrays_a_secret(gm):
    player = gm.invite("Élodie")
    ghost = add_crowd(gm, limits.CHARACTERS_IN_FULL + 1, offstage=True)[0]
    masked = gm.create("aube", "Mordred", hidden=True, alias="Le chevalier noir")
    assert player.state(lean=True) == player.state()

    rival = add_crowd(gm, limits.CHARACTERS_IN_FULL)[0]
    gm.play("character.update", {"character": ghost, "owner": player.id})
    duel = start_duel(gm, ghost, rival)
    lean = player.state(lean=True)
    assert (in_full(lean), lean["duels"], ghost in lean["characters"]) == (set(), {}, False)
    shown = {"characters": {masked: {"name": "Le chevalier noir", "system": "aube", "hidden": True}}, "duels": {}}
    assert player.get("state/details", of=[ghost, masked, duel])["state"] == shown
    with player.socket(lean=True) as socket:
        socket.receive("state")
        gm.play("character.edit", {"character": masked, "patch": {"pv": 1}})
        message = socket.receive("entry")
        assert (message["patch"], message.get("stale")) == ({}, None)


def test_a_lean_follower_always_has_the_state_of_a_fresh_lean_load(gm):
    first, second = gm.invite("Élodie"), gm.invite("Eudes")
    own, theirs = first.create("aube", "Ysolde"), second.create("aube", "Tristan")
    rival, one, other, *_ = add_crowd(gm, limits.CHARACTERS_IN_FULL - 2)
    with ExitStack() as stack:
        followers = [Follower(each, stack.enter_context(each.socket(lean=True))) for each in (first, second, gm)]
        plain = Follower(first, stack.enter_context(first.socket()))

        def play(type, by=gm, **args):
            entry = by.play(type, args)
            for follower in followers:
                follower.hear()
                assert follower.state == follower.member.state(lean=True), type
                assert follower.whole() == follower.member.state(), type
            plain.hear()
            assert plain.state == first.state(), type
            return entry

        extra = play("character.create", name="Gros mot", system="aube", sheet=SHEET)
        assert in_full(followers[0].state) == {own}
        far = play("aube.start_duel", characters=[one, other], first=one)["result"]["duel"]
        play("aube.pass", duel=far, character=one)
        near = play("aube.start_duel", characters=[own, rival], first=own)["result"]["duel"]
        edit = play("character.edit", character=rival, patch={"pv": 3})
        play("contest", by=first, entry=edit["seq"], reason="Trop sévère")
        play("character.update", character=one, owner=second.id)
        play("character.update", character=other, hidden=True, alias="L’inconnu")
        play("character.update", character=rival, offstage=True)
        play("character.update", character=rival, offstage=False)
        ending = play("aube.end_duel", duel=near, winner=own)
        play("undo", entry=ending["seq"], reason="Trop tôt")
        play("mask", entry=extra["seq"], reason="Insulte")
        play("erase", entry=extra["seq"], reason="Insulte")
        play("character.update", character=one, owner=None)
        play("character.retire", character=theirs)
        assert followers[0].state == first.state()


def test_a_client_that_holds_the_state_is_sent_it_again_only_if_the_table_has_moved(gm):
    add_crowd(gm, limits.CHARACTERS_IN_FULL + 1)
    held = gm.get("state", lean=True)
    hello = {"lean": True, "has_state": True, "after": held["seq"], "hash": held["hash"]}
    with gm.socket(**hello) as socket:
        assert socket.receive() == {"type": "state", "seq": held["seq"], "hash": held["hash"]}
    with gm.socket(**hello | {"hash": "0" * 64}) as socket:
        assert [socket.receive()["type"], socket.receive()] == ["reset", {"type": "state", **held}]
    missed = gm.play("note", {"text": "Bonsoir"})
    with gm.socket(**hello) as socket:
        assert socket.receive()["entry"] == missed
        assert socket.receive() == {"type": "state", **gm.get("state", lean=True)}


def test_large_replies_are_compressed_for_whoever_accepts_it_but_never_the_plain_state(gm):
    add_crowd(gm, 10)
    paths = ["/static/licences.txt", "/api/v1/systems", f"{gm.path}/entries", f"{gm.path}/state?lean=true"]
    for path in [*paths, f"{gm.path}/state"]:
        replies = [
            gm.server.http.get(path, headers={"Authorization": f"Bearer {gm.token}", "Accept-Encoding": accepted})
            for accepted in ("br, gzip;q=0.5", "gzip;q=0", "identity")
        ]
        assert [reply.headers.get("content-encoding") for reply in replies] == [
            "gzip" if path in paths else None,
            None,
            None,
        ]
        assert len({reply.content for reply in replies}) == 1
