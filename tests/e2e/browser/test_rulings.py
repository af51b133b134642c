"""In each game, the GM rerolls, corrects and undoes rolls of two rounds or a scene ago. Values come from paper."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import expect_same_log
from tests.games.aube.conftest import SHEET as JEDI
from tests.games.aventures.fighter import SHEET as FIGHTER


class Evening:
    def __init__(self, table):
        self.table, self.api = table, table.api

    def play(self, type, character=None, *dice, **args):
        about = {"character": character} if character else {}
        return self.api.play(type, about | args, **({"dice": list(dice)} if dice else {}))

    def sheet(self, character):
        return self.api.state()["characters"][character]["sheet"]

    def rule(self, choice, entry, fields=None, dice=None):
        """From the log, while a player's phone follows."""
        gm, phone, head = self.table.gm, self.table.first, self.api.get("state")["seq"]
        gm.act_on(entry["seq"], choice)
        expect(gm.dialog.locator(".tally")).to_be_visible()
        gm.fill(fields or {})
        if fields:
            expect(gm.dialog.locator(".outlook > .changes .change").first).to_be_attached()
        gm.submit("Confirm", {"Reason": "Revu"}, dice=dice)
        phone.hear(head + 1)
        expect_same_log(self.api, gm, phone)
        return self.api.get(f"entries/{head + 1}")["entry"]["result"]["undone"]


@pytest.fixture
def evening(party):
    return lambda game: Evening(party(game))


def seqs(*entries):
    return [entry["seq"] for entry in entries]


def test_aventures(evening):
    it = evening("aventures")
    a, b = (it.api.create("aventures", name, FIGHTER) for name in ("Alix", "Basile"))

    def blow(attacker, target, face, damage):
        return it.play("aventures.attack", attacker, face, opponent=target), it.play(
            "aventures.damage", attacker, damage
        )

    def table():
        combat = it.api.state()["scene"]["systems"]["aventures"]["combat"]
        return it.sheet(a)["pv"], it.sheet(b)["pv"], combat["round"], combat["attacked"]

    it.play("aventures.start_combat")
    first, second = blow(a, b, 30, 6), blow(b, a, 55, 3)
    it.play("aventures.next_round")
    it.play("aventures.heal", b, pv=3)
    third = blow(a, b, 20, 2)
    for _ in range(2):
        it.play("aventures.next_round")
    it.play("aventures.attack", b, 90, opponent=a)
    assert table() == (10 - 3, 10 - 6 + 3 - 2, 4, [b])

    assert (it.rule("Reroll", first[1], dice="1"), table()) == (seqs(first[1]), (7, 10 - 1 + 1 - 2, 4, [b]))
    assert (it.rule("Correct", second[0], {"Modifier": -10}), table()) == (seqs(*second), (10, 8, 4, [b]))
    assert (it.rule("Undo", third[0]), table()) == (seqs(*third), (10, 10, 4, [b]))


def test_aube(evening):
    it = evening("aube")
    a, b = (it.api.create("aube", name, JEDI) for name in ("Alix", "Basile"))
    duel = it.play("aube.start_duel", characters=[a, b], first=a)["result"]["duel"]

    def attack(attacker, face):
        return it.play("aube.attack", attacker, face, duel=duel, weapon="Sabre")

    def exchange(attacker, face, target, defence):
        return attack(attacker, face), it.play("aube.defend", target, defence, duel=duel, defence="encaisser")

    def table():
        waiting = it.api.state()["duels"][duel]
        return it.sheet(a)["pv"], it.sheet(b)["pv"], waiting["turn"], waiting["expects"]

    first, second, _, third = exchange(a, 45, b, 70), exchange(b, 55, a, 30), attack(a, 70), exchange(b, 45, a, 70)
    misses = [attack(each, 70) for each in (a, b, a, b)]
    assert table() == (30 - 5 - 10, 30 - 10, a, "attack")

    assert (it.rule("Reroll", first[1], dice="30"), table()) == (seqs(first[1]), (15, 30 - 5, a, "attack"))
    assert (it.rule("Correct", second[0], {"Modifier": -10}), table()) == (seqs(*second), (20, 25, a, "attack"))
    assert (it.rule("Undo", third[1]), table()) == (seqs(third[1], *misses), (30, 25, a, "defence"))


def test_arthurian(evening):
    """A die counts its face if that is at or under its score. A Risk die that does not costs a level of the Gift."""
    it = evening("arthurian")
    knight, gifts = it.table.characters[0], ("combat", "nature", "esprit")

    def table():
        total = it.api.state()["scene"]["systems"]["arthurian"]["trials"][trial]["total"]
        return *(it.sheet(knight)["gifts"][gift] for gift in gifts), total

    it.play("scene.start", title="Le gué")
    first, second, third = (it.play("arthurian.act", knight, 2, 4, gift=gift, risk=3) for gift in gifts)
    it.play("scene.start", title="La tour")
    trial = it.play("arthurian.open_trial", name="Le géant", difficulty=20)["result"]["trial"]
    for gift, face in zip(gifts, (5, 3, 3), strict=True):
        it.play("arthurian.act", knight, face, gift=gift, trial=trial)
    assert table() == (5 - 1, 3 - 1, 3 - 1, 0)

    assert (it.rule("Reroll", first, dice="6 1"), table()) == (seqs(first), (5, 2, 2, 5))
    assert (it.rule("Correct", second, {"Risk die": "4 · Héroïque"}), table()) == (seqs(second), (5, 3, 2, 5 + 3))
    assert (it.rule("Undo", third), table()) == (seqs(third), (5, 3, 3, 5 + 3 + 3))


def test_ardri(evening):
    """3-3-3 gives 3 XP and 1 piété. Nature is rolled under 8, and one of three hits may be banked."""
    it = evening("ardri")
    hero = it.table.characters[0]

    def table():
        return tuple(it.sheet(hero)[field] for field in ("xp", "piete", "murphy"))

    it.play("scene.start", title="La tourbière")
    first, second, third = (
        it.play("ardri.act", hero, *dice, domain="nature") for dice in ([3] * 3, [3] * 3, [1, 2, 6])
    )
    bank = it.play("ardri.bank", hero, value=6)
    it.play("scene.start", title="Le village")
    it.play("ardri.award", hero, xp=2)
    assert table() == (3 + 3 + 2, 2, [6])

    assert (it.rule("Reroll", first, dice="9 10 11"), table()) == (seqs(first), (3 + 2, 1, [6]))
    assert (it.rule("Correct", third, {"Opponent’s ND": 3}), table()) == (seqs(third, bank), (5, 1, []))
    assert (it.rule("Undo", second), table()) == (seqs(second), (2, 0, []))


def test_omnivers(evening):
    """Each Module moves the token up. A d12 at or under its square brings a reaction, and sends it back to 0."""
    it = evening("omnivers")
    hero, daring = it.table.characters[0], {"substrate": "harmonie", "disposable": "style"}

    def table():
        shared = it.api.state()["systems"]["omnivers"]
        return shared["track"], len(shared["reactions"]), it.sheet(hero)["wounds"]["legere"]

    it.play("scene.start", title="Le dirigeable")
    first, second = it.play("omnivers.provoke", hero, 12, **daring), it.play("omnivers.act", hero, 8, 12, **daring)
    third = it.play("omnivers.provoke", hero, 12, **daring)
    it.play("scene.start", title="La chute")
    it.play("omnivers.provoke", hero, 3, **daring)
    [reaction] = it.api.state()["systems"]["omnivers"]["reactions"]
    narration = it.play("omnivers.narrate", reaction=reaction["id"], consequence="legere")
    assert table() == (0, 0, 1)

    assert (it.rule("Reroll", first, dice="1"), table()) == (seqs(first), (0, 1, 1))
    assert (it.rule("Correct", second, {"Disposable Module": "—"}), table()) == (seqs(second, narration), (2, 1, 0))
    assert (it.rule("Undo", third), table()) == (seqs(third), (1, 1, 0))


def test_custom(evening):
    """Irène has 9 PV and 70 Raison, and Gaspard 14 PV. A d100 at or under Raison withstands a fright."""
    it = evening("custom")
    irene, gaspard = it.table.characters

    def table():
        turns, gauges = it.api.state()["turns"], [it.sheet(each)["gauges"] for each in (irene, gaspard)]
        return (
            gauges[0]["PV"],
            gauges[0]["Raison"],
            gauges[1]["PV"],
            turns["round"],
            turns["turn"],
        )

    it.play("turns.roll", None, 15, 5, characters=[gaspard, irene])
    it.play("turns.next")
    first = it.play("custom.test", gaspard, 50, 4, test="Coup", opponent=irene)
    it.play("turns.next")
    second = it.play("custom.test", irene, 75, 6, test="Effroi")
    third = it.play("custom.test", irene, 40, 3, test="Coup", opponent=gaspard)
    for _ in range(3):
        it.play("turns.next")
    it.play("custom.test", irene, 66, 2, test="Effroi")
    it.play("custom.gauge", irene, gauge="PV", change=3)
    assert table() == (9 - 4 + 3, 70 - 6 - 2, 14 - 3, 3, gaspard)

    assert (it.rule("Reroll", first, dice="60 1"), table()) == (seqs(first), (9, 62, 11, 3, gaspard))
    assert (it.rule("Correct", second, {"Modifier": 10}), table()) == (seqs(second), (9, 70, 11, 3, gaspard))
    assert (it.rule("Undo", third), table()) == (seqs(third), (9, 70, 14, 3, gaspard))
