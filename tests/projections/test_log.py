import pytest

from greffier_kit.histories import HIDDEN_NOTES, histories
from greffier_projections.reports import FORMATS
from greffier_projections.reports.log import Line, Throw
from greffier_projections.reports.sheet_tables import Row, sheet_tables
from tests.games.aube.conftest import Arena
from tests.games.test_laws import PLAYTESTS
from tests.installed import GAMES
from tests.pastes import Page, from_bbcode, from_csv, from_markdown
from tests.projections.reading import lines, written
from tests.tabletop import GM, Tabletop

SERVER = "server’s word"
ENTERED = "dice entered by hand"


@pytest.fixture
def arena():
    arena = Arena()
    arena.start()
    return arena


def line_of(table, entry, by=GM):
    return lines(table, by)[entry["seq"] - 1]


def test_a_line_has_character_test_dice_threshold_verdict_and_effects(arena):
    attack = arena.attack(arena.a, 42, by="ana")
    assert written(arena, "text", language="fr", after=attack["seq"] - 1) == (
        "Test\n\n1er janvier 2026 (UTC)\n"
        "n° 7 · 20:00 · ana · A — Attaque, Sabre (Habileté) : 42 contre 60 → réussite ; B doit se défendre"
        " [dés saisis à la main]\n"
    )


def test_a_csv_row_is_one_roll_with_its_own_effects(arena):
    arena.play("aube.standing_defence", arena.args(arena.b, against_weapons="esquiver"), by="bob")
    attack = arena.attack(arena.a, 42, 30, by="ana")
    rows = from_csv(written(arena, "csv", after=attack["seq"] - 1))
    assert [[row[c] for c in ("character", "test", "dice", "threshold", "verdict", "effects")] for row in rows] == [
        ["A", "Attack, Sabre (Habileté)", "42", "60", "success", "B must defend"],
        ["B", "Esquiver (Habileté)", "30", "60", "success", " | ".join(attack["effects"][1:])],
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_entered_dice_gm_edits_and_acting_for_someone_are_labelled_in_every_format(arena, format):
    arena.attack(arena.a, 42)
    arena.play("character.edit", {"character": arena.b, "patch": {"pv": 3}})
    log = written(arena, format, by="bob")
    assert [log.count(label) for label in (ENTERED, "MJ acts for ana", "GM edit")] == [1, 1, 1]
    assert "verif" not in log.lower()


def test_a_players_own_moves_with_the_servers_dice_carry_only_their_word(arena):
    moves = [
        arena.play("aube.attack", arena.args(arena.a, weapon="Sabre"), by="ana"),
        arena.play("character.edit", {"character": arena.a, "patch": {"notes": "x"}}, by="ana"),
    ]
    assert [line_of(arena, move).labels for move in moves] == [[SERVER], []]


def test_a_gms_overruling_is_labelled(arena):
    moves = [
        arena.play("aube.give_turn", arena.args(arena.b)),
        arena.play("aube.attack", arena.args(arena.b, weapon="Sabre", automatic=True)),
    ]
    assert [line_of(arena, move).labels for move in moves] == [
        ["GM’s ruling"],
        ["set by the GM: Automatic success", "MJ acts for bob"],
    ]


def test_a_bot_is_shown_acting_for_its_member(arena):
    roll = arena.play("roll", {"notation": "d6"}, by=arena.join("robot", sponsor="ana"))
    assert line_of(arena, roll).labels == [SERVER, "robot acts for ana"]


def test_a_gm_acts_for_whoever_played_the_character_at_the_time(arena):
    def roll():
        return arena.play("roll", {"notation": "d6", "character": arena.a})

    rolls = [roll()]
    handover = arena.play("character.update", {"character": arena.a, "owner": "bob"})
    rolls.append(roll())
    arena.amend("undo", handover["seq"])
    rolls.append(roll())
    assert [line_of(arena, each).labels for each in rolls] == [
        [SERVER, f"MJ acts for {who}"] for who in ("ana", "bob", "ana")
    ]


def test_an_undone_entry_says_who_struck_it_why_and_what_replaced_it(arena):
    attack, defence = arena.attack(arena.a, 42), arena.defend(arena.b, "esquiver", 30)
    arena.amend("reroll", attack["seq"], dice=[70], reason="cocked die")
    note = arena.play("note", {"text": "Oops"})
    arena.amend("undo", note["seq"], reason="wrong table")
    assert [line_of(arena, entry, "ana").fate for entry in (attack, defence, note)] == [
        "rerolled by MJ (cocked die), replaced by entry 9: failure",
        "undone by MJ along with entry 7 (cocked die), see entry 9",
        "undone by MJ (wrong table), see entry 11",
    ]


@pytest.mark.parametrize(
    ("format", "read", "tag"),
    [("bbcode", from_bbcode, "span"), ("markdown", from_markdown, "s"), ("html", Page, "del")],
)
def test_only_undone_entries_are_struck_out(arena, format, read, tag):
    arena.amend("undo", arena.play("note", {"text": "Oops (sorry)"})["seq"])
    assert read(written(arena, format)).texts(tag) == ["✗ " * (format == "bbcode") + "MJ: Oops (sorry)"]


def test_a_correction_tells_what_it_carried_over():
    arena = Arena()
    weapons = [{"name": "Sabre", "damage": 10}, {"name": "Dague", "damage": 4}]
    arena.start(attacker := arena.fighter("C", {"weapons": weapons}), arena.b)
    attack, defence = arena.attack(attacker, 42), arena.defend(arena.b, "encaisser", 70, by="bob")
    correction = arena.amend("correct", attack["seq"], args={"weapon": "Dague"})
    assert line_of(arena, attack).fate == "corrected by MJ (disputed), replaced by entry 10: success"
    assert line_of(arena, defence).labels == [ENTERED, "worked out again after entry 10"]
    assert line_of(arena, correction).labels[-1] == "plays again with the same dice: entry 9"
    assert line_of(arena, defence).parts[-1] == correction["carried"][0]["text"].split("; ")[-1]


def test_an_entry_that_comes_back_is_no_longer_struck_out(arena):
    note = arena.play("note", {"text": "Oops"})
    undo = arena.amend("undo", note["seq"])
    arena.amend("undo", undo["seq"])
    assert [line_of(arena, entry).fate for entry in (note, undo)] == ["", "undone by MJ (disputed), see entry 9"]


def test_an_open_contest_is_shown_on_its_entry(arena):
    roll = arena.play("roll", {"notation": "d6"}, by="ana")
    arena.play("contest", {"entry": roll["seq"], "reason": "too soon"}, by="bob")
    assert line_of(arena, roll, "ana").labels == [SERVER, "contested by bob: too soon"]


def test_a_blind_roll_is_a_bare_placeholder_until_it_is_revealed(arena):
    roll = arena.play("roll", {"notation": "d6"}, by="ana", visibility="blind", dice=[4])
    assert line_of(arena, roll, "ana") == Line(roll["seq"], roll["hash"], ["A hidden entry"])
    assert line_of(arena, roll).labels == [ENTERED, "blind"]
    arena.play("reveal", {"entry": roll["seq"]})
    shown = line_of(arena, roll, "ana")
    assert (shown.parts, shown.labels) == (
        [Throw("ana", "d6", [4], "", "total 4")],
        [ENTERED, "revealed afterwards: 1 hidden roll by its author in that session"],
    )


def test_a_hidden_characters_roll_shows_no_weapon_or_threshold():
    arena = Arena()
    arena.start(shadow := arena.fighter("Ombre", hidden=True), arena.a)
    assert line_of(arena, arena.attack(shadow, 42), "ana").parts == [
        Throw("Ombre", "Attack (Habileté)", [42], "", "success", success=True),
        "A must defend",
    ]


def test_sheets_are_listed_in_dictionary_order_and_without_the_hidden():
    arena = Arena()
    for name in ("Zoé", "Eudes", "Élodie"):
        arena.fighter(name)
    arena.fighter("Ombre", hidden=True)
    tables = sheet_tables(arena.world, arena.world, arena.viewer("ana"), "fr")
    assert [table.name for table in tables] == ["A", "B", "Élodie", "Eudes", "Zoé"]


def test_a_changed_value_of_a_group_gets_its_own_row():
    table = Tabletop("arthurian")
    knight, before = table.pregens()[0], table.world
    table.play("character.edit", {"character": knight, "patch": {"gifts": {"combat": 4}}})
    [sheet] = [s for s in sheet_tables(before, table.world, table.viewer(GM), "fr") if s.character == knight]
    others = "Arts 2, Esprit 3, Nature 3, Prouesse 4, Savoir 2, Statut 3"
    assert sheet.rows[:2] == [Row("Dons", others, others), Row("Dons › Combat", "5", "4")]


def test_a_sheet_of_a_defined_game_has_its_gauges_with_their_maximum_and_its_lists_by_name():
    table = Tabletop("custom")
    gear = {
        "name": "Gear",
        "counted": True,
        "stats": [{"name": "Harm", "type": "dice"}, {"name": "Keen", "type": "flag"}],
    }
    stats = [{"name": "Might", "default": 2}, {"name": "Bulk", "formula": "@might*4", "hidden": True}]
    game = {"title": "A", "stats": stats, "gauges": [{"name": "HP", "max": "@bulk"}], "lists": [gear]}
    table.play("custom.define", {"game": game})
    darts = {"Dart": {"dice": {"Harm": "1d4"}, "flags": {"Keen": True}, "quantity": 3}}
    table.play("character.create", {"system": "custom", "name": "Bo", "sheet": {"lists": {"Gear": darts}}})
    [sheet] = sheet_tables(table.world, table.world, table.viewer(GM), "en")
    assert [(row.field, row.after) for row in sheet.rows] == [
        ("Stats", "Might 2"),
        ("Gauges", "HP 8/8"),
        ("Gear", "Dart 1d4 (Keen, × 3)"),
    ]


def about_ombre(history):
    ombre = next(entry.result["character"] for entry in history.entries if HIDDEN_NOTES in str(entry.command.args))
    return str([entry.command.args for entry in history.entries if ombre in entry.names])


@pytest.mark.parametrize("game", GAMES.systems)
def test_every_games_log_tells_each_roll_that_the_viewer_sees_and_no_secret(game):
    table = next(
        history for history in histories(PLAYTESTS[game]) if "'hidden': False" not in about_ombre(history)
    ).table
    views = [table.entry(seq, "ana") for seq in range(1, table.world.seq + 1)]
    verdicts = [roll["verdict"] for view in views for roll in view.get("rolls", ())]
    sheets = sheet_tables(table.journal.world(0), table.world, table.viewer("ana"), "en")
    logs = {format: written(table, format, by="ana", sheets=sheets) for format in FORMATS}
    assert [row["verdict"].lstrip("'") for row in from_csv(logs["csv"]) if row["kind"] == "roll"] == verdicts
    assert Page(logs["html"]).texts("strong", "verdict") == list(filter(None, verdicts))
    names = [sheet.name for sheet in sheets]
    assert from_markdown(logs["markdown"]).texts("strong") == [*filter(None, verdicts), *names]
    assert [format for format, log in logs.items() if HIDDEN_NOTES in log] == []


@pytest.mark.parametrize(("amendment", "more"), [("reroll", {"dice": [4]}), ("correct", {"args": {}})])
def test_a_free_roll_that_the_gm_amends_is_still_its_players(arena, amendment, more):
    roll = arena.play("roll", {"notation": "d6"}, by="ana")
    assert [throw["name"] for throw in arena.amend(amendment, roll["seq"], **more)["rolls"]] == ["ana"]


def test_a_retired_character_is_not_told_by_its_id():
    table = Tabletop("ardri")
    pair = [table.create(name, {"force": 5, "esprit": 5, "intention": 5}) for name in ("A", "B")]
    command = {"type": "ardri.compete", "args": {"rolls": [{"character": c, "domain": "foi"} for c in pair]}}
    request = table.play("request", {"command": command})["result"]
    answer = table.play("answer", request, dice=[1, 2, 9])
    table.play("character.retire", {"character": pair[0]})
    table.play("answer", request, dice=[7, 8, 9])
    assert table.entry(table.world.seq)["text"] == "Ranking: a retired character, B"
    assert table.amend("correct", answer["seq"], args={"other": 1})["rolls"][0]["name"] == "a retired character"


def test_a_long_import_is_told_by_its_first_characters_and_a_count():
    roster = [{"name": f"N{number}", "sheet": {"dominant": "harmonie"}} for number in range(100)]
    entry = Tabletop("omnivers").play("character.import", {"system": "omnivers", "characters": roster})
    assert entry["effects"] == [*(f"N{number} enters play" for number in range(20)), "and 80 more"]
