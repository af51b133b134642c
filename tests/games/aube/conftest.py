import pytest

from tests.tabletop import Tabletop

SHEET = {
    "habilete": 60,
    "vigueur": 60,
    "intelligence": 60,
    "volonte": 60,
    "pv_max": 30,
    "pf_max": 5,
    "weapons": [{"name": "Sabre", "damage": 10}],
    "powers": [{"name": "Éclair", "cost": 1, "damage": 4}],
}


class Arena(Tabletop):
    """A belongs to ana, and B to bob."""

    def __init__(self):
        super().__init__("aube", options={"entered_dice": True})
        self.a, self.b = (self.fighter(name, by=self.join(owner)) for name, owner in (("A", "ana"), ("B", "bob")))

    def fighter(self, name, sheet=None, **more):
        return self.create(name, SHEET | (sheet or {}), **more)

    def start(self, *characters, **envelope):
        characters = characters or (self.a, self.b)
        args = {"characters": list(characters), "first": characters[0]}
        self.duel = self.play("aube.start_duel", args, **envelope)["result"]["duel"]

    def args(self, character, **more):
        return {"duel": self.duel, "character": character, **more}

    def attack(self, character, *dice, **envelope):
        return self.play("aube.attack", self.args(character, weapon="Sabre"), dice=list(dice), **envelope)

    def defend(self, character, defence, *dice, **envelope):
        return self.play("aube.defend", self.args(character, defence=defence), dice=list(dice), **envelope)

    def waiting(self):
        duel = self.state()["duels"][self.duel]
        return duel["status"], duel["turn"], duel["expects"]


@pytest.fixture
def arena():
    return Arena()
