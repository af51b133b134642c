"""An entry in parts: each die with its own verdict, rows of what changed, rankings and moments."""

from typing import Any

import pytest

from greffier_domain.support.merge import Json
from greffier_games import ardri, arthurian, aube, aventures, custom
from greffier_kit import Tabletop

SEVEN = {"force": 7, "esprit": 5, "intention": 5}
BRAWL = {
    "title": "Brawl",
    "stats": [{"name": "Might", "default": 2}],
    "gauges": [{"name": "HP", "max": 20}, {"name": "Luck", "max": 3}, {"name": "Breath", "max": 3}],
    "tests": [
        {
            "name": "Strike",
            "roll": "1d20",
            "outcomes": [
                {
                    "name": "Hit",
                    "success": True,
                    "effects": [{"gauge": "HP", "change": "-max(1,1d8+@might)", "on": "opponent"}],
                }
            ],
        },
        {
            "name": "Rest",
            "roll": "1d6",
            "outcomes": [{"name": "Rested", "effects": [{"gauge": g, "change": 3} for g in ("HP", "Luck", "Breath")]}],
        },
    ],
}


def verdicts(entry: Json) -> list[tuple[int, str | None]]:
    return [(die["face"], die.get("verdict")) for part in entry["parts"] for die in part.get("dice", ())]


def rows(entry: Json, kind: str = "changes") -> list[Json]:
    return [row for part in entry["parts"] if part["kind"] == kind for row in part["rows"]]


@pytest.fixture
def brawl() -> tuple[Tabletop, str, str]:
    table = Tabletop(custom.SYSTEM)
    table.play("custom.define", {"game": BRAWL})
    return table, table.create("Brienne", {}), table.create("Ogre", {})


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ([7, 12, 2], ["hit", "missed", "hit"]),
        ([8, 9, 1], ["missed", "missed", "hit"]),
        ([12, 12, 12], ["missed"] * 3),
    ],
)
def test_each_die_of_ardri_hits_or_misses_by_itself(dice: list[int], expected: list[str]) -> None:
    table = Tabletop(ardri.SYSTEM)
    entry = table.play("ardri.act", {"character": table.create("A", SEVEN), "characteristic": "force"}, dice=dice)
    assert verdicts(entry) == list(zip(dice, expected, strict=True))


def test_a_hidden_threshold_does_not_show_in_the_dice() -> None:
    table = Tabletop(ardri.SYSTEM)
    ana, ogre = table.join("ana"), table.create("Ogre", SEVEN, hidden=True)
    entry = table.play("ardri.act", {"character": ogre, "characteristic": "force"}, dice=[7, 8, 2])
    assert verdicts(table.entry(entry["seq"], ana)) == [(7, None), (8, None), (2, None)]


def test_a_failed_risk_die_misses_in_an_action_that_succeeds() -> None:
    table = Tabletop(arthurian.SYSTEM)
    args = {"character": table.pregens()[0], "gift": "Prouesse", "bonus": 3, "risk": 3}
    entry = table.play("arthurian.act", args, dice=[1, 2, 5])
    assert [(die["label"], die["verdict"]) for die in entry["parts"][0]["dice"]] == [
        ("Prouesse", "spare"),
        ("Bonus die", "hit"),
        ("Risk die", "missed"),
    ]
    assert [(row["label"], row["to"]) for row in rows(entry)] == [("Prouesse", "−1")]


@pytest.mark.parametrize(
    ("notation", "dice", "expected"),
    [
        ("3d6kh2", [1, 5, 4], ["dropped", "counted", "counted"]),
        ("3d10cs>=8", [8, 2, 10], ["hit", "missed", "hit"]),
        ("2d10cs>=8", [7, 2], ["missed", "missed"]),
        ("d100<=40", [41], ["missed"]),
        ("1d20+5>=15", [12], ["counted"]),
    ],
)
def test_the_notation_judges_the_dice_of_a_free_roll(notation: str, dice: list[int], expected: list[str]) -> None:
    entry = Tabletop(ardri.SYSTEM).play("roll", {"notation": notation}, dice=dice)
    assert verdicts(entry) == list(zip(dice, expected, strict=True))


def test_a_custom_test_names_its_target_and_what_changed_with_no_formula(brawl: Any) -> None:
    table, brienne, ogre = brawl
    entry = table.play("custom.test", {"character": brienne, "test": "Strike", "opponent": ogre}, dice=[15, 4])
    hit, amount = {"sides": 20, "face": 15, "verdict": "hit"}, {"sides": 8, "face": 4, "verdict": "counted"}
    assert entry["parts"] == [
        {"kind": "roll", "who": "Brienne", "what": "Strike", "target": "Ogre", "dice": [hit]}
        | {"verdict": "Hit", "success": True},
        {"kind": "dice", "who": "Ogre", "what": "HP", "dice": [amount], "verdict": "-6"},
        {"kind": "changes", "rows": [{"subject": "Ogre", "label": "HP", "from": "20", "to": "14"}]},
    ]
    assert (
        entry["text"]
        == "Brienne — Strike, facing Ogre: 15 → Hit; Ogre — HP: 4 → -6; Ogre: HP -6 (dice entered by hand)"
    )


def test_a_rest_tells_only_the_gauges_that_moved(brawl: Any) -> None:
    table, brienne, _ = brawl
    spent = table.play("custom.gauge", {"character": brienne, "gauge": "Luck", "change": -2})
    assert spent["parts"] == [
        {"kind": "changes", "rows": [{"subject": "Brienne", "label": "Luck", "from": "3", "to": "1"}]}
    ]
    rest = table.play("custom.test", {"character": brienne, "test": "Rest"})
    assert (rest["effects"], rows(rest)) == (
        ["Brienne: Luck +2"],
        [{"subject": "Brienne", "label": "Luck", "from": "1", "to": "3"}],
    )


def test_a_request_names_the_test(brawl: Any) -> None:
    table, brienne, _ = brawl
    asked = table.play("request", {"command": {"type": "custom.test", "args": {"character": brienne, "test": "Rest"}}})
    assert asked["text"] == "MJ asks Brienne for a roll: Rest"


def test_a_ranking_gives_its_reasons_also_when_each_player_rolled_apart() -> None:
    table = Tabletop(ardri.SYSTEM)
    cast = [table.create(name, SEVEN | {"force": force}) for name, force in zip("ABCD", (6, 6, 5, 5), strict=True)]
    rolls = [{"character": each, "characteristic": "force"} for each in cast]
    asked = table.play("request", {"command": {"type": "ardri.compete", "args": {"rolls": rolls}}})["result"]
    for character, dice in zip(cast, ([3, 4, 9], [2, 6, 9], [1, 1, 9], [4, 5, 5]), strict=True):
        table.play("answer", {**asked, "character": character}, dice=dice)
    last_roll = table.entry(table.world.seq - 1)["text"]
    assert last_roll == "D — Force, group roll: 4, 5, 5 against 5 → 3 hits (dice entered by hand)"
    assert rows(table.entry(table.world.seq), "ranking") == [
        {"name": "D", "rank": 1, "reason": "3 hits"},
        {"name": "B", "rank": 2, "reason": "2 hits, lower dice"},
        {"name": "A", "rank": 3, "reason": "2 hits, threshold 6"},
        {"name": "C", "rank": 4, "reason": "2 hits, threshold 5"},
    ]


@pytest.mark.parametrize(("lowest_first", "expected"), [(False, "BCA"), (True, "ACB")])
def test_initiative_is_one_sorted_table(lowest_first: bool, expected: str) -> None:
    table = Tabletop(ardri.SYSTEM)
    args = {"characters": [table.create(name, SEVEN) for name in "ABC"], "lowest_first": lowest_first}
    entry = table.play("turns.roll", args, dice=[3, 18, 9])
    assert [part["kind"] for part in entry["parts"]] == ["ranking"]
    scores = {"A": 3, "B": 18, "C": 9}
    assert [(row["name"], row["score"]) for row in rows(entry, "ranking")] == [
        (each, scores[each]) for each in expected
    ]


def test_a_critical_and_a_won_duel_are_moments_and_a_plain_roll_is_not() -> None:
    table = Tabletop(aventures.SYSTEM, aube.SYSTEM)
    args = {"character": table.pregens()[0], "stat": "physique"}
    assert [table.play("aventures.test", args, dice=[face]).get("moment") for face in (1, 50, 100)] == [
        {"label": "Critical", "success": True},
        None,
        {"label": "Critical", "success": False},
    ]
    one, other = table.pregens("aube")[:2]
    duel = table.play("aube.start_duel", {"characters": [one, other]})["result"]["duel"]
    assert table.play("aube.forfeit", {"duel": duel, "character": other})["moment"] == {
        "label": "Ysane Korrel wins the duel"
    }


@pytest.mark.parametrize(
    ("language", "member", "character", "words"),
    [
        ("en", "A former member", "Nameless character", "[erased text]"),
        ("fr", "Un ancien membre", "Personnage sans nom", "[texte effacé]"),
    ],
)
def test_no_placeholder_of_an_erasure_is_shown(language: Any, member: str, character: str, words: str) -> None:
    table = Tabletop(ardri.SYSTEM)
    ana = table.join("ana")
    hero = table.create("Zoé", SEVEN, by=ana)
    note = table.play("note", {"text": "Mon adresse"}, by=ana)["seq"]
    table.play("member.erase", {"member": ana})
    table.play("ardri.act", {"character": hero, "characteristic": "force"})
    told = [table.entry(seq, language=language) for seq in range(1, table.world.seq + 1)]
    assert "[…" not in str([[each[name] for name in ("author_name", "text", "parts", "rolls")] for each in told])
    assert told[1]["text"].startswith(member)
    assert told[note - 1]["parts"] == [{"kind": "quote", "who": member, "text": words}]
    assert told[note - 1]["command"]["args"]["text"].startswith("[…")
    assert told[-1]["parts"][0]["who"] == character
