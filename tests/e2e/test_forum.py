"""Play by post, as a forum's members do it: each comes alone, moves, pastes, and leaves."""

from itertools import cycle

import httpx
import pytest

from tests.games.aube.conftest import SHEET
from tests.pastes import Page, from_bbcode, from_markdown
from tests.serving import greffier

NOTHING = {"moves": []}


def paste(member, format="bbcode", **params):
    return member.request("GET", "log", params={"format": format, "lang": "fr", **params}).text


def duels_awaiting(member):
    return sorted(move["duel"] for move in member.get("waiting")["moves"] if "duel" in move and "optional" not in move)


def requests_awaiting(member):
    commands = (choice["command"] for move in member.get("waiting")["moves"] for choice in move["choices"])
    return sorted({command["args"]["request"] for command in commands if command["type"] == "answer"})


def visit(member, character):
    """Make every move that waits for this member, and give their entries."""
    moves = []
    while waiting := duels_awaiting(member):
        type, args = {
            "acceptance": ("aube.accept", {}),
            "attack": ("aube.attack", {"weapon": "Sabre"}),
            "defence": ("aube.defend", {"defence": "encaisser"}),
        }[member.get(f"duels/{waiting[0]}")["expects"]]
        seq = member.play(type, {"duel": waiting[0], "character": character, **args})["seq"]
        moves.append(member.get(f"entries/{seq}", lang="fr")["entry"])
    return moves


def verdicts(entries):
    return [roll["verdict"] for entry in entries for roll in entry["rolls"]]


def test_a_whole_duel_is_played_by_two_members_who_never_meet_and_pasted_on_a_forum(server, tmp_path):
    gm = server.campaign("aube", permalinks=True)
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    names = {ana: "Ysane [b]la Brave[/b]", bob: "Dhorr @everyone"}
    fighters = {member: member.create("aube", name, SHEET) for member, name in names.items()}
    challenge = ana.play("aube.start_duel", {"characters": list(fighters.values())})
    duel, table = challenge["result"]["duel"], f"{server.url}/c/{gm.campaign}"

    posts = [[challenge]]
    for member, other in cycle([(bob, ana), (ana, bob)]):
        assert [other.get("waiting"), gm.get("waiting")] == [NOTHING, NOTHING]
        if not (moves := visit(member, fighters[member])):
            break
        posts.append(moves)
        turn = from_bbcode(paste(member, duel=duel, **member.get(f"duels/{duel}/turns")["turns"][-1]))
        assert turn.links == [f"{table}/d/{duel}", *(f"{table}/e/{move['seq']}" for move in moves)]
        assert turn.texts("strong")[1:] == verdicts(moves)
        gm.play("note", {"text": "Pendant ce temps, ailleurs."})

    entries = [entry for post in posts for entry in post]
    turns = [{"after": post[0]["seq"] - 1, "before": post[-1]["seq"] + 1} for post in posts]
    assert gm.get(f"duels/{duel}/turns") == {"turns": turns, "hidden": []}

    whole = from_bbcode(paste(ana, duel=duel))
    assert whole.texts("strong")[1:] == from_markdown(paste(ana, "markdown", duel=duel)).texts("strong")
    assert whole.texts("strong")[1:] == verdicts(entries)
    assert "@everyone" not in whole.text
    assert len(paste(ana, "markdown", duel=duel, short=True)) <= 2000

    winner = next(names[m] for m, fighter in fighters.items() if fighter == gm.get(f"duels/{duel}")["winner"])
    with httpx.Client(trust_env=False) as stranger:
        pages = [Page(stranger.get(link).text) for link in (whole.links[0], whole.links[-1])]
    assert pages[0].texts("p", "status") == [f"Duel terminé : {winner} l’emporte."]
    assert pages[0].texts("strong", "verdict") == verdicts(entries)
    assert entries[-1]["proof"]["seed"] in pages[1].texts("code")

    receipt = whole.texts("em")[-1].removeprefix("Reçu ")
    assert receipt == f"{entries[-1]['seq']}:{entries[-1]['hash']}"
    (file := tmp_path / "campaign.jsonl").write_bytes(gm.request("GET", "export").content)
    assert greffier("verify", file, "--receipt", receipt).returncode == 0


@pytest.fixture
def forum(sqlite_server):
    gm = sqlite_server.campaign("aube")
    return gm, gm.invite("Ana"), gm.invite("Bob"), gm.invite("Œil", "spectator")


def test_a_gm_is_waited_for_where_no_member_plays_the_character(forum):
    gm, ana, bob, _ = forum
    hero = ana.create("aube", "Héroïne")
    duels = [
        ana.play("aube.start_duel", {"characters": [hero, rival]})["result"]["duel"]
        for rival in (gm.create("aube", "Ombre", hidden=True), bob.create("aube", "Rival"))
    ]
    assert [duels_awaiting(member) for member in forum] == [duels[:1], [], duels[1:], []]
    gm.play("member.remove", {"member": bob.id})
    assert duels_awaiting(gm) == sorted(duels)


def test_a_request_waits_for_whoever_it_asks_until_it_is_answered(forum):
    gm, ana, _, _ = forum

    def ask(visibility, **args):
        command = {"type": "roll", "args": {"notation": "d6", **args}}
        return gm.play("request", {"command": command}, visibility=visibility)["result"]["request"]

    hers, anyones = ask("blind", character=ana.create("aube")), ask("public")
    assert [requests_awaiting(member) for member in forum] == [[], sorted([hers, anyones]), [anyones], []]
    ana.play("answer", {"request": hers})
    assert requests_awaiting(ana) == [anyones]
    ana.play("answer", {"request": anyones})
    assert [requests_awaiting(member) for member in forum] == [[], [], [anyones], []]


def test_a_hidden_move_counts_in_the_turns_as_it_does_in_the_log(forum):
    gm, ana, _, _ = forum
    one, other = (gm.create("aube", name) for name in "AB")
    start = gm.play("aube.start_duel", {"characters": [one, other], "first": one})
    duel, seq = start["result"]["duel"], start["seq"]
    gm.play("aube.pass", {"duel": duel, "character": one}, visibility="blind")
    turns = [{"after": seq - 1, "before": seq + 1}, {"after": seq, "before": seq + 2}]
    assert ana.get(f"duels/{duel}/turns") == {"turns": turns, "hidden": [seq + 1]}
    assert gm.get(f"duels/{duel}/turns") == {"turns": turns, "hidden": []}
