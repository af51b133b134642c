"""A d20 game whose tests read the opponent's sheet in each way that they can, and a table that plays it."""

from tests.tabletop import Tabletop


def _test(name, roll, when, change):
    hit = {
        "name": "Hit",
        "when": when,
        "success": True,
        "effects": [{"gauge": "HP", "change": change, "on": "opponent"}],
    }
    return {"name": name, "roll": roll, "outcomes": [hit, {"name": "Miss"}]}


GAME = {
    "title": "Skirmish",
    "stats": [{"name": "Might", "default": 3}, {"name": "Guard", "default": 11}],
    "gauges": [{"name": "HP", "max": 20}],
    "tests": [
        _test("Strike", "1d20+@might", "@total >= @opponent.guard", "-(1d8+@might)"),
        _test("Shove", "1d20+@might", "@total >= 10", "-@might"),
        _test("Feint", "1d20+@might-@opponent.guard", "@total >= 0", "-(1d4+@total)"),
        _test("Drain", "1d20+@might", "@total >= 10", "-(1d4+@adversaire.might)"),
        {
            "name": "Climb",
            "roll": "1d20+@stat+@modifier",
            "stat": "Might",
            "difficulty": 10,
            "outcomes": [{"name": "Up", "when": "@total >= @difficulty", "success": True}, {"name": "Down"}],
        },
    ],
}


class Skirmish(Tabletop):
    """Brienne is ana's. The Ogre is hidden, and has 5 HP left."""

    def __init__(self):
        super().__init__("custom", options={"entered_dice": True})
        self.play("custom.define", {"game": GAME})
        self.hero = self.create("Brienne", {}, by=self.join("ana"))
        self.ogre = self.create("Ogre", {"stats": {"Might": 7, "Guard": 13}, "gauges": {"HP": 5}}, hidden=True)

    def attack(self, test, *dice, **more):
        args = {"character": self.hero, "test": test, "opponent": self.ogre, **more}
        return self.play("custom.test", args, by="ana", dice=list(dice))
