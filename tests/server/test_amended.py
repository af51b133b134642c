"""Every exit agrees with the sheets after an amendment, and keeps the GM's secrets."""

import pytest

from greffier_domain.support.merge import merge
from tests.games.aventures.fighter import SHEET
from tests.server.exits import everything_read_by, showing
from tests.serving import greffier


def amend(gm, type, entry, **more):
    args = {"entry": entry, "reason": "Revu", **more}
    return gm.play(type, {**args, "drop": gm.preview(type, args)["drop"]})


def log(member, **params):
    return member.request("GET", "log", params={"lang": "en", **params}).text


def wound(gm, character, pv, **envelope):
    return gm.play("aventures.wound", {"character": character, "pv": pv}, **envelope)["seq"]


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aventures", permalinks=True)


def test_no_exit_keeps_a_stale_total_and_a_socket_is_told_which_entries_to_read_again(server, tmp_path):
    gm = server.campaign("aventures", permalinks=True)
    ana, hero = gm.invite("Ana"), gm.create("aventures", "Alix", SHEET)
    session = gm.play("session.start", {"title": "Veillée"})["result"]["session"]
    first, second = wound(gm, hero, 3), wound(gm, hero, 2)
    gm.play("session.end")
    with ana.socket() as socket:
        socket.receive("state")
        undo = amend(gm, "undo", first)
        assert socket.receive("entry")["entry"]["changed"] == [first, second]
    read = everything_read_by(ana, characters=[hero], game="aventures")
    as_first_told = ("entries", "export", "socket")
    assert [path for path in showing(read, "PV restants : 5", "PV left: 5") if not path.startswith(as_first_told)] == []
    assert {f"e/{second}", "log?format=bbcode", f"characters/{hero}/history"} <= set(
        showing(read, "PV restants : 8", "PV left: 8")
    )
    assert ana.get("entries", at=second, after=first)["entries"][0]["text"].endswith("PV left: 5")

    report = log(ana, session=session)
    assert f"#{undo['seq']} " in report
    assert "PV 10 → 8" in report
    (file := tmp_path / "campaign.jsonl").write_bytes(gm.request("GET", "export").content)
    assert greffier("replay", file, "--session", session, "--lang", "en", "--tz", "UTC").stdout == report


def test_a_duels_permalink_and_last_turn_show_its_amendments(sqlite_server):
    gm = sqlite_server.campaign("aube", permalinks=True)
    ana, fighters = gm.invite("Ana"), [gm.create("aube", name) for name in ("Kael", "Dhorr")]
    duel = gm.play("aube.start_duel", {"characters": fighters, "first": fighters[0]})["result"]["duel"]
    move = {"duel": duel, "character": fighters[0], "weapon": "Sabre laser"}
    attack = gm.play("aube.attack", move, dice=[20])["seq"]
    correction = amend(gm, "correct", attack, args={"modifier": 5})["seq"]
    assert f"corrige l’entrée n° {attack}" in sqlite_server.http.get(f"/c/{gm.campaign}/d/{duel}").text
    amend(gm, "undo", correction)
    undo = amend(gm, "undo", attack)["seq"]
    paste = log(ana, duel=duel, **ana.get(f"duels/{duel}/turns")["turns"][-1])
    assert f"#{undo} " in paste
    assert "To move: Dhorr → Kael" in paste


def test_a_sheets_history_follows_an_item_and_not_its_place(gm):
    skills = [{"name": "Pistage", "bonus": 10}, {"name": "Cuisine", "bonus": 5}]
    hero = gm.create("aventures", "Alix", {**SHEET, "skills": skills})
    edits = [[{**skills[0], "bonus": 20}, skills[1]], [skills[1]], [{**skills[1], "bonus": 15}]]
    seqs = [gm.play("character.edit", {"character": hero, "patch": {"skills": each}})["seq"] for each in edits]

    def values(field, **more):
        history = gm.get(f"characters/{hero}/history", field=field, **more)["history"]
        return [(change.get("before"), change.get("after")) for item in history for change in item["changes"]]

    assert values("skills.0.bonus") == values("skills.Cuisine.bonus") == [(5, 15), (None, 5)]
    assert values("skills.0.bonus", at=seqs[0], before=seqs[0] + 1) == [(10, 20), (None, 10)]


def test_sessions_follow_the_entries_that_stand(gm):
    first, _, second, roll = [
        gm.play(*command)
        for title in ("Une", "Deux")
        for command in (("session.start", {"title": title}), ("roll", {"notation": "d6"}))
    ]
    amend(gm, "undo", second["seq"])
    amend(gm, "correct", first["seq"], args={"title": "Veillée"})
    [session] = gm.get("sessions")["sessions"]
    assert (session["title"], session["first"], session["last"]) == ("Veillée", first["seq"], roll["seq"] + 2)
    assert f"#{roll['seq']} " in log(gm, session=session["id"])
    assert gm.get("statistics", session=session["id"])["members"][0]["dice"][0]["count"] == 2


def test_no_exit_gives_a_player_or_the_players_version_a_secret(sqlite_server, tmp_path):
    gm = sqlite_server.campaign("aube", permalinks=True)
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    hero = ana.create("aube", "Kael")
    with ana.socket() as socket:
        state, frames = socket.receive("state")["state"], []
        gm.play("session.start", {"title": "Veillée"})
        villain, masked = gm.create("aube", "Morgane", offstage=True), gm.create("aube", "Mordred", alias="Ombre")
        duels = [
            gm.play("aube.start_duel", {"characters": pair, "first": pair[0]})["result"]["duel"]
            for pair in ([villain, gm.create("aube", "Sbire")], [masked, hero])
        ]
        amend(gm, "undo", gm.play("aube.pass", {"duel": duels[1], "character": masked})["seq"])
        gm.play("request", {"command": {"type": "roll", "args": {"notation": "d6", "character": villain}}})
        last = gm.play("note", {"text": "Chuchoté"}, visibility="private", to=[bob.id])["seq"]
        while not frames or frames[-1]["entry"]["seq"] < last:
            frames.append(socket.receive("entry"))
            state = merge(state, frames[-1]["patch"])
    secrets = ("Morgane", "Mordred", "Chuchoté")
    read = everything_read_by(ana, characters=[hero, masked], duels=[duels[1]], game="aube") | {"live": str(frames)}
    assert (state, showing(read, *secrets, villain, duels[0])) == (ana.state(), [])
    assert {"state", "live", f"d/{duels[1]}", "log?format=csv"} <= set(showing(read, "Ombre"))
    unknown = (f"characters/{villain}/history", f"duels/{duels[0]}", f"duels/{duels[0]}/turns", f"log?duel={duels[0]}")
    assert [ana.request("GET", path).status_code for path in unknown] == [404] * len(unknown)
    assert [ana.get("entries", text=word)["entries"] for word in secrets] == [[]] * len(secrets)
    assert "Chuchoté" in log(bob)

    assert log(gm, view="players") == log(gm.invite("Zoé", "spectator"), before=last + 1)
    (file := tmp_path / "campaign.jsonl").write_bytes(gm.request("GET", "export").content)
    for_the_group = {
        "log": log(gm, view="players"),
        "roster": gm.request("GET", "characters/export?view=players").text,
        "replay": greffier("replay", file, "--view", "players").stdout,
    }
    assert (showing(for_the_group, *secrets), showing(for_the_group, "Kael")) == ([], list(for_the_group))
    assert all(word in log(gm) for word in secrets)
