import pytest

from greffier_games.omnivers import offers, provocation
from tests.tabletop import Tabletop

SHEET = {"dominant": "harmonie", "modules": [{"name": "Rapière", "rank": 3}]}
DARING = {"substrate": "harmonie", "disposable": "style"}


@pytest.fixture
def table():
    return Tabletop("omnivers", "ardri")


@pytest.fixture
def hero(table):
    return table.create("A", SHEET, by=table.join("ana"))


def provoke(table, character, face, **envelope):
    return table.play("omnivers.provoke", {"character": character, **DARING}, dice=[face], **envelope)


def shared(table, by="gm"):
    return table.state(by)["systems"]["omnivers"]


def test_a_character_of_another_game_provokes_with_no_dominant_substrate(table):
    guest = table.pregens("ardri")[0]
    table.play("ardri.act", {"character": guest, "domain": "nature"}, dice=[1, 2, 3])
    sheet, entry = table.sheet(guest), provoke(table, guest, 12)
    assert entry["result"] == {"rank": 4, "track": 1, "reacted": False}
    assert [(event["type"], event["on"], event["data"]["character"]) for event in entry["events"]] == [
        ("ModuleUsed", f"character:{guest}", guest),
        ("OmniversMoved", "campaign", guest),
        ("QuintessenceRolled", f"character:{guest}", guest),
    ]
    assert table.sheet(guest) == sheet
    assert table.play("ardri.bank", {"character": guest})["result"] == {"value": 1}
    unmatched = {"character": guest, "substrate": "controle", "disposable": "style"}
    assert table.play("omnivers.provoke", unmatched, dice=[12])["result"]["rank"] == 3
    assert table.refused("omnivers.act", unmatched).code == "other_game"


def test_undoing_a_module_keeps_the_later_ones_whose_outcome_is_the_same(table, hero):
    first, *_ = [provoke(table, hero, 12) for _ in range(3)]
    assert table.amend("undo", first["seq"])["result"] == {"undone": [first["seq"]]}
    assert shared(table)["track"] == 2


def test_undoing_a_module_takes_away_the_reaction_that_needed_it_and_its_wound(table, hero):
    without = table.fork()
    provoke(without, hero, 2)
    first, _ = provoke(table, hero, 12)["seq"], provoke(table, hero, 2)
    narration = table.play("omnivers.narrate", {"consequence": "legere"})["seq"]
    assert table.amend("undo", first)["result"] == {"undone": [first, narration]}
    assert (table.state(), shared(table)["track"]) == (without.state(), 1)


def test_undoing_a_reaction_puts_the_token_back(table, hero):
    table.play("omnivers.set_track", {"track": 6})
    table.amend("undo", provoke(table, hero, 1)["seq"])
    assert shared(table) == {"track": 6, "offers": {}, "reactions": []}


def test_correcting_a_forgotten_module_keeps_the_action_die_and_draws_the_d12(table, hero):
    entry = table.play("omnivers.act", {"character": hero, "substrate": "harmonie", "difficulty": 10}, dice=[6])
    corrected = table.amend("correct", entry["seq"], args={"disposable": "style"}, dice=[9])
    assert [(die["purpose"], die["face"]) for die in corrected["dice"]] == [("action", 6), ("quintessence", 9)]
    assert (corrected["result"]["score"], corrected["result"]["success"], shared(table)["track"]) == (11, True, 1)


def test_a_requested_roll_uses_the_module_that_the_player_accepted(table, hero):
    asked = {"type": "omnivers.act", "args": {"character": hero, "substrate": "harmonie"}}
    request = table.play("request", {"command": asked})["result"]
    offer = {"character": hero, "disposable": "heroisme"}
    assert table.refused("omnivers.offer", offer, by="ana").code == "gm_only"
    table.play("omnivers.offer", offer)
    assert table.refused("omnivers.accept", {"character": hero}, by=table.join("bob")).code == "not_your_character"
    table.play("omnivers.accept", {"character": hero}, by="ana")
    answer = table.play("answer", request, by="ana")
    assert answer["result"]["score"] == answer["dice"][0]["face"] + 4


def test_a_reaction_kills_a_non_player_character_but_never_a_players(table, hero):
    ally, spare = table.create("PNJ", SHEET), table.create("Libre", SHEET, offered=True)
    provoke(table, hero, 1)
    for victim in ({}, {"character": spare}):
        refused = table.refused("omnivers.narrate", {"consequence": "mort", **victim})
        assert refused.code == "reaction_kills_no_player_character"
    table.play("omnivers.narrate", {"consequence": "mort", "character": ally})
    assert set(table.state()["characters"]) == {hero, spare}


def test_the_oldest_reactions_give_way_when_nobody_narrates(table, hero, monkeypatch):
    monkeypatch.setattr(provocation, "LIST_ITEMS", 2)
    for track in (0, 2, 4):
        table.play("omnivers.set_track", {"track": track})
        provoke(table, hero, 1)
    waiting = [(reaction["intensity"], reaction["hint"]) for reaction in shared(table)["reactions"]]
    assert waiting == [("mineur", "hint_mineur"), ("important", "hint_important")]


def test_offers_are_limited_but_one_can_always_be_replaced(table, hero, monkeypatch):
    monkeypatch.setattr(offers, "LIST_ITEMS", 1)
    for disposable in ("style", "assurance"):
        table.play("omnivers.offer", {"character": hero, "disposable": disposable})
    assert shared(table)["offers"][hero]["disposable"] == "assurance"
    other = {"character": table.create("B", SHEET), "disposable": "style"}
    assert table.refused("omnivers.offer", other).code == "limit_reached"


def test_secret_entries_show_their_effect_but_not_who_provoked_or_why(table, hero):
    provoke(table, hero, 1, visibility="blind")
    table.play("omnivers.offer", {"character": hero, "disposable": "style", "note": "Un piège"}, visibility="private")
    seen = shared(table, "ana")
    assert (seen["reactions"], len(shared(table)["reactions"])) == ([], 1)
    assert set(seen["offers"][hero]) == {"id", "disposable", "accepted"}
    assert table.refused("omnivers.narrate", {"consequence": "grave"}).code == "missing_field"


def test_a_hidden_character_shows_its_outcome_but_no_module_rank_or_score(table, hero):
    args = {"character": table.create("Ombre", SHEET, hidden=True), "modules": ["Rapière"], "difficulty": 9, **DARING}
    seen = table.entry(table.play("omnivers.act", args, dice=[4, 12])["seq"], "ana")
    assert seen["result"] == {"success": True, "track": 1, "reacted": False}
    assert seen["text"] == (
        "Ombre uses the disposable Module Style; the token moves up one square; "
        "Ombre — Action (Harmonie): 4 → success; Ombre — Quintessence Omniverselle: 12 → no reaction; "
        "Quintessence at 1 (dice entered by hand)"
    )
