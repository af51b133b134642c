"""Spending a Gift: the warnings before, and the way back after."""

import pytest

from tests.games.offers import choice, offers, options, tap
from tests.tabletop import Tabletop

SHEET = {"gifts": {"arts": 1, "combat": 4, "esprit": 1, "prouesse": 2, "statut": 3}, "vertus": {"devoir": 4}}
CANNOT_ACT = "{} will fall to 0: the character cannot act again until they recover."
CANNOT_USE = "{} will fall to 0: the character cannot use it again until they recover."


class Ford(Tabletop):
    def __init__(self, kind="trial", **rulings):
        super().__init__("arthurian", options={"entered_dice": True, "arthurian": rulings})
        self.hero, rival = self.create("Yvain", SHEET, by=self.join("ana")), self.create("Keu", SHEET)
        args = {
            "trial": {"difficulty": 3},
            "work": {"difficulty": 3, "duration": "un mois"},
            "opposition": {"character": self.hero, "opponent": rival},
        }
        opened = self.play(f"arthurian.open_{kind}", {"name": "Le gué", **args[kind]})
        self.step = {"character": self.hero, "trial": opened["result"]["trial"]}

    def notices(self, command, **args):
        return self.preview(f"arthurian.{command}", self.step | args, by="ana").get("notices", [])


@pytest.mark.parametrize(
    ("gift", "levels", "notices"),
    [
        ("prouesse", 1, []),
        ("prouesse", 2, [CANNOT_ACT.format("Prouesse")]),
        ("statut", 3, [CANNOT_USE.format("Statut")]),
        ("combat", 3, []),
        (
            "combat",
            4,
            [f"The trial needs only 3 more Succès: sacrificing 3 levels is enough. {CANNOT_USE.format('Combat')}"],
        ),
    ],
)
def test_a_sacrifice_warns_when_it_empties_a_gift_or_gives_too_much(gift, levels, notices):
    assert Ford().notices("sacrifice", gift=gift, levels=levels) == notices


def test_what_is_enough_follows_the_trials_total_and_the_worth_of_a_level():
    ford = Ford(successes_per_level=2)
    assert ford.notices("sacrifice", gift="combat", levels=2) == []
    tap(ford, "ana", "Act", 1, gift="combat")
    enough = "The trial needs only 2 more Succès: sacrificing 1 level is enough."
    assert ford.notices("sacrifice", gift="combat", levels=2) == [enough]


def test_a_wide_lead_in_an_opposition_is_no_waste():
    assert Ford("opposition").notices("sacrifice", gift="combat", levels=3) == []


def test_every_other_way_to_empty_a_gift_warns_too():
    ford, warning = Ford(), CANNOT_ACT.format("Esprit")
    assert ford.notices("rush", gift="esprit") == [warning]
    assert ford.notices("act", gift="esprit", risk=3) == [f"If the Risk die fails, {warning}"]
    assert ford.notices("act", gift="esprit") == []
    assert ford.preview("arthurian.lose_gift", {"character": ford.hero, "gift": "esprit"})["notices"] == [warning]
    tap(ford, "ana", "Sacrifice", gift="combat")
    moved = {"character": ford.hero, "gift": "combat", "harm": "mental"}
    assert ford.preview("arthurian.move_loss", moved, by="ana")["notices"] == [warning]


def test_the_choice_warns_of_each_gift_that_one_level_would_empty():
    assert choice(Ford(), "ana", "Sacrifice")["notices"] == [CANNOT_USE.format("Arts"), CANNOT_ACT.format("Esprit")]


def test_an_exhausted_hero_is_offered_the_ways_to_recover_and_then_goes_on():
    ford = Ford()
    tap(ford, "ana", "Sacrifice", gift="prouesse", levels=2)
    assert offers(ford, "ana") == [
        (
            "Yvain faces “Le gué”: 2 Succès of 3. With Prouesse at 0, they must recover first",
            ["Recover Prouesse", "Move the loss of Prouesse", "Give up"],
        )
    ]
    assert options(ford, "ana", "Move the loss of Prouesse") == {"harm": ["mental (Esprit)", "social (Statut)"]}
    tap(ford, "ana", "Recover Prouesse", activity="Une nuit de sommeil")
    assert offers(ford, "ana") == [("Yvain faces “Le gué”: 2 Succès of 3", ["Act", "Sacrifice", "Rush", "Give up"])]


def test_so_is_one_in_an_opposition_and_an_artist_with_no_arts_left():
    duel, work = Ford("opposition"), Ford("work")
    duel.play("arthurian.lose_gift", {"character": duel.hero, "gift": "esprit"})
    tap(work, "ana", "Sacrifice", gift="arts")
    assert [offers(each, "ana")[0][1] for each in (duel, work)] == [
        ["Recover Esprit", "Move the loss of Esprit", "Yield"],
        ["Recover Arts", "Move the loss of Arts", "Give up"],
    ]
