"""The state at any moment, pages of entries, a sheet's history, and what each keeps secret."""

import pytest

ROLL = {"notation": "1d20"}
FIGHTER = {"habilete": 60, "vigueur": 60, "intelligence": 60, "volonte": 60, "pv_max": 3}
ARMED = {**FIGHTER, "weapons": [{"name": "Sabre", "damage": 10}]}


@pytest.fixture
def table(server):
    gm = server.campaign("ardri", "aube")
    return gm, gm.invite("Ana")


def seqs(page):
    return [entry["seq"] for entry in page["entries"]], page["more"]


def test_a_replay_is_what_each_viewer_saw_at_the_time_whatever_was_undone_or_revealed_since(table):
    gm, player = table
    seen = {}

    def note():
        now = {viewer.id: viewer.get("state") for viewer in table}
        seen[now[gm.id]["seq"]] = now

    ghost = gm.create("ardri", "Ghost", hidden=True)
    for round_ in range(70):  # Past the first snapshots.
        edit = gm.play("character.edit", {"character": ghost, "patch": {"xp": round_}})
        if round_ % 23 == 0:
            note()
            gm.play("undo", {"entry": edit["seq"], "reason": "no"})
            note()
    gm.play("character.update", {"character": ghost, "hidden": False})
    assert {seq: {viewer.id: viewer.get("state", at=seq) for viewer in table} for seq in seen} == seen
    assert all("sheet" not in then[player.id]["state"]["characters"][ghost] for then in seen.values())
    assert player.state()["characters"][ghost]["sheet"]["xp"] == 68


def test_pages_go_forwards_from_after_and_backwards_from_before(table):
    gm, _ = table
    for _ in range(8):
        gm.play("roll", ROLL)
    assert seqs(gm.get("entries", after=2, limit=3)) == ([3, 4, 5], True)
    assert seqs(gm.get("entries", after=7, limit=3)) == ([8, 9, 10], False)
    assert seqs(gm.get("entries", before=10, limit=3)) == ([7, 8, 9], True)
    assert seqs(gm.get("entries", before=3)) == ([1, 2], False)
    assert seqs(gm.get("entries", after=3, before=6)) == ([4, 5], False)
    assert [gm.request("GET", path).status_code for path in ("entries/11", "state?at=11", "entries?limit=0")] == [
        404,
        404,
        422,
    ]


def test_filters_run_after_redaction(table):
    gm, player = table
    hero = player.create("ardri")
    session = gm.play("session.start", {"title": "Un"})["result"]["session"]
    blind = player.play("roll", {**ROLL, "label": "Épreuve", "character": hero}, visibility="blind")["seq"]
    gm.play("session.start", {"title": "Deux"})
    shown = player.play("roll", {**ROLL, "label": "Épreuve", "character": hero})["seq"]
    for filters in ({"text": "epreuve"}, {"type": "DiceRolled"}, {"type": "roll", "character": hero}):
        assert seqs(gm.get("entries", **filters)) == ([blind, shown], False)
        assert seqs(player.get("entries", **filters)) == ([shown], False)
    assert seqs(gm.get("entries", session=session)) == ([blind - 1, blind], False)
    assert [(s["title"], s["first"], s["last"]) for s in player.get("sessions")["sessions"]] == [
        ("Un", blind - 1, blind),
        ("Deux", blind + 1, shown),
    ]


def test_a_blind_roll_is_a_placeholder_until_it_is_revealed(table):
    gm, player = table
    placeholder = player.play("roll", ROLL, visibility="blind")
    seq, full = placeholder["seq"], gm.entries()[-1]
    assert placeholder == {"seq": seq, "hash": full["hash"], "hidden": True, "next_commitment": full["next_commitment"]}
    assert gm.play("reveal", {"entry": seq})["changed"] == [seq]
    assert player.get(f"entries/{seq}")["entry"] == {**full, "revealed": True, "hidden_rolls": 1}
    assert player.get("entries", after=seq - 1, at=seq)["entries"] == [placeholder]


def test_undoing_a_killing_blow_gives_back_exactly_the_pv_lost_and_the_history_says_so(table):
    gm, player = table
    a, b = gm.create("aube", "A", ARMED), player.create("aube", "B", FIGHTER)
    duel = gm.play("aube.start_duel", {"characters": [a, b], "first": a})["result"]["duel"]
    blow = gm.play("aube.attack", {"duel": duel, "character": a, "weapon": "sabre"}, dice=[5])
    assert {key: player.get(f"duels/{duel}").get(key) for key in ("status", "winner")} == {
        "status": "ended",
        "winner": a,
    }
    assert player.state()["duels"] == {}

    undo = gm.play("undo", {"entry": blow["seq"], "reason": "Hors de portée"})
    assert {key: player.get(f"duels/{duel}").get(key) for key in ("status", "turn")} == {"status": "open", "turn": a}
    history = player.get(f"characters/{b}/history", field="pv")["history"]
    assert [(item["seq"], item["author_name"], item.get("reason"), item["changes"]) for item in history[:2]] == [
        (undo["seq"], "MJ", "Hors de portée", [{"field": "pv", "before": 0, "after": 3}]),
        (blow["seq"], "MJ", None, [{"field": "pv", "before": 3, "after": 0}]),
    ]
    gm.play("aube.attack", {"duel": duel, "character": a, "weapon": "sabre"}, dice=[70])
    assert player.get(f"duels/{duel}")["turn"] == b


def test_a_hidden_characters_history_shows_a_player_no_value(table):
    gm, player = table
    ghost = gm.create("aube", "Ghost", FIGHTER, hidden=True)
    gm.play("character.edit", {"character": ghost, "patch": {"habilete": 77}, "reason": "77 suits it"})
    history = player.get(f"characters/{ghost}/history")["history"]
    assert [(item["text"], item["changes"], item.get("reason")) for item in history] == [
        ("MJ edits Ghost’s sheet", [], None),
        ("Ghost enters play", [], None),
    ]


def test_a_long_history_is_read_whole_across_its_windows(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    hero = gm.create("ardri")
    for xp in range(1, 251):
        gm.play("character.edit", {"character": hero, "patch": {"xp": xp}})
    page = gm.get(f"characters/{hero}/history", field="xp", limit=249, before=252)
    assert [item["changes"] for item in page["history"]] == [
        [{"field": "xp", "before": xp - 1, "after": xp}] for xp in range(249, 0, -1)
    ]
    assert page["more"]


def test_no_token_or_unused_seed_is_in_the_export(table):
    gm, player = table
    exported = gm.request("GET", "export").text
    next_seed = player.play("roll", ROLL)["proof"]["seed"]
    assert [secret for secret in (gm.token, player.token, *gm.invites.values(), next_seed) if secret in exported] == []
