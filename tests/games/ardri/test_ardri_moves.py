import pytest

from greffier_domain.refusals import Refused
from tests.games.offers import choice, offers, tap
from tests.tabletop import Tabletop

SHEET = {"force": 6, "esprit": 5, "intention": 4, "xp": 5}


@pytest.fixture
def table():
    table = Tabletop("ardri", options={"entered_dice": True})
    table.join("ana")
    return table


def can_bank(table, hero, value):
    try:
        return bool(table.preview("ardri.bank", {"character": hero, "value": value}, by="ana"))
    except Refused:
        return False


@pytest.mark.parametrize(
    ("dice", "held", "visibility", "values"),
    [
        ([2, 5, 2], [], "public", [2, 5]),
        ([2, 2, 2], [1, 1], "private", [2]),
        ([2, 5, 9], [], "public", []),
        ([3, 3, 3], [], "public", []),
        ([2, 5, 2], [1, 1, 1], "public", []),
        ([2, 5, 2], [], "blind", []),
    ],
)
def test_banking_is_offered_exactly_when_it_would_be_accepted(table, dice, held, visibility, values):
    hero = table.create("Maël", SHEET | {"murphy": held}, by="ana")
    table.play("ardri.act", {"character": hero, "domain": "corps"}, by="ana", dice=dice, visibility=visibility)
    table.play("note", {"text": "Un corbeau passe."})
    offered = [each["command"]["args"]["value"] for move in table.moves("ana") for each in move["choices"]]
    assert offered == [value for value in range(1, 13) if can_bank(table, hero, value)] == values


@pytest.mark.parametrize(
    ("label", "needed", "xp", "foi"),
    [("Agree", {}, 3, 1), ("Agree, and state the cost", {"cost": 4}, 1, 1), ("Drop the proposal", {}, 5, 0)],
)
def test_a_player_proposes_to_spend_experience_and_the_md_rules(table, label, needed, xp, foi):
    hero = table.create("Maël", SHEET, by="ana")
    proposal = {"character": hero, "domain": "foi", "cost": 2}
    assert table.refused("ardri.propose_advance", proposal | {"cost": 6}, by="ana").code == "not_enough_xp"
    table.play("ardri.propose_advance", proposal, by="ana")
    assert offers(table, "gm") == [
        ("Maël proposes to improve in Foi for 2 XP", ["Agree", "Agree, and state the cost", "Drop the proposal"])
    ]
    tap(table, "gm", label, **needed)
    assert (table.sheet(hero)["xp"], table.sheet(hero)["domains"]["foi"], table.moves()) == (xp, foi, [])


def test_the_niveau_de_defi_comes_from_the_adversary_unless_the_md_states_one(table):
    hero = table.create("Maël", SHEET, by="ana")
    brute = table.create("Brute", SHEET | {"challenge": 1, "challenge_in": {"force": 2, "epee": 4}})
    attempts = [{"domain": "foi"}, {"domain": "corps"}, {"domain": "epee"}, {"domain": "epee", "opponent": 1}]
    thresholds = [
        table.odds("ardri.act", {"character": hero, "adversary": brute, **each}).threshold for each in attempts
    ]
    assert thresholds == [5 - 1, 6 - 2, 6 - 4, 6 - 1]


def test_an_nd_may_be_written_as_the_penalty_that_the_book_gives(table):
    hero = table.create("Maël", SHEET, by="ana")
    brute = table.create("Brute", SHEET | {"challenge": -1, "challenge_in": {"epee": -4}})
    assert (table.sheet(brute)["challenge"], table.sheet(brute)["challenge_in"]) == (1, {"epee": 4})
    act = {"character": hero, "domain": "corps"}
    rolled = [
        table.play("ardri.act", act | each, by="ana")["result"]["threshold"]
        for each in ({"opponent": -2}, {"opponent": 2}, {"situation": -3}, {"adversary": brute, "situation": -2})
    ]
    assert rolled == [6 - 2, 6 - 2, 6 - 3, 6 - 1 - 2]
    assert str(table.refused("ardri.act", act | {"situation": -4})) == "situation: must be 0 to 3, not -4."


@pytest.mark.parametrize("command", ["ardri.propose_advance", "ardri.advance"])
@pytest.mark.parametrize(("talent", "hint"), [("Nage", ""), ("Équitaton", " Or did you mean Équitation?")])
def test_a_new_talent_with_no_domain_asks_for_one(table, command, talent, hint):
    hero = table.create("Maël", SHEET | {"talents": [{"name": "Équitation", "domain": "corps"}]})
    refused = table.refused(command, {"character": hero, "talent": talent, "cost": 1})
    assert (refused.field, str(refused)) == ("domain", f"“{talent}” is a new talent. Choose its domain.{hint}")


LOST = "The spare hit of the previous roll will be lost unless it is banked first."


def asked_to_row(table, *, held=(), **envelope):
    """Maël has just rolled three hits, and the MD now asks for a coordination."""
    hero, other = table.create("Maël", SHEET | {"murphy": list(held)}, by="ana"), table.create("Jor", SHEET)
    table.play("ardri.act", {"character": hero, "domain": "corps"}, dice=[2, 5, 2], **envelope)
    group = {"rolls": [{"character": each, "domain": "corps"} for each in (other, hero)]}
    table.play("request", {"command": {"type": "ardri.coordinate", "args": group}})
    return hero, group


def test_any_new_roll_warns_of_the_spare_hit_that_it_would_lose(table):
    hero, group = asked_to_row(table, by="ana")
    answer, act = choice(table, "ana", "Roll"), {"character": hero, "domain": "foi"}
    assert answer["notices"] == table.preview("answer", answer["command"]["args"], by="ana")["notices"] == [LOST]
    for visibility in ("public", "blind"):
        assert table.preview("ardri.act", act, by="ana", visibility=visibility)["notices"] == [LOST]
    assert [table.preview(f"ardri.{kind}", group)["notices"] for kind in ("compete", "coordinate")] == [[LOST]] * 2
    tap(table, "ana", "Bank the 2")
    assert "notices" not in choice(table, "ana", "Roll")


@pytest.mark.parametrize("how", [{"held": [1, 1, 1]}, {"visibility": "private"}, {"visibility": "blind"}])
def test_a_hit_that_could_not_be_banked_brings_no_warning(table, how):
    asked_to_row(table, **how)
    assert "notices" not in choice(table, "ana", "Roll")


@pytest.mark.parametrize(("visibility", "secret"), [("public", None), ("private", True)])
def test_the_warning_is_as_secret_as_the_roll(table, visibility, secret):
    asked_to_row(table, by="ana", visibility=visibility)
    assert [(move["choices"][0].get("notices"), move.get("secret")) for move in table.moves("ana")] == [
        ([LOST], secret),
        (None, secret),
    ]
