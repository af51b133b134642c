"""The label of any notation is free text."""

from copy import deepcopy

import orjson
import pytest

from greffier_domain import limits
from tests.audits import audited
from tests.games.aube.conftest import SHEET as DUELLIST
from tests.games.aventures.fighter import SHEET
from tests.games.custom.skirmish import GAME
from tests.tabletop import Tabletop

WORD, REASON = "Bande de navets", {"reason": "Hors charte"}


class Hall(Tabletop):
    """Ana's labels are those of a second GM, so that she can write any."""

    def __init__(self):
        super().__init__("aventures", "aube", "custom", "omnivers")
        self.join("ana", "gm")
        self.join("bob")
        self.play("custom.define", {"game": GAME})
        self.hero, self.foe = self.create("Alix", SHEET), self.create("Basile", SHEET)
        self.play("extra.set", {"character": self.hero, "name": "Fatigue", "maximum": 9})

    def write(self, type, **args):
        self.written = self.play(type, args, by="ana")
        return self.written["result"]

    def read_by_bob(self):
        entries = [self.entry(seq, "bob") for seq in range(1, self.world.seq + 1)]
        return orjson.dumps([self.state("bob"), self.moves("bob"), entries]).decode()


def armed(sheet, damage):
    return {**sheet, "weapons": [{"name": "Épée", "damage": damage}]}


def in_an_extra(table):
    table.write("extra.change", character=table.hero, name="Fatigue", amount=f"-1d4 # {WORD}")


def in_a_request(table):
    asked = {"type": "extra.change", "args": {"character": table.hero, "name": "Fatigue", "amount": f"2 {WORD}"}}
    table.play("answer", table.write("request", command=asked))


def in_a_gauge(table):
    table.write("custom.gauge", character=table.create("C", {}, system="custom"), gauge="HP", change=f"-1d4 # {WORD}")


def in_a_weapon(table):
    hero = table.write("character.create", name="Z", system="aventures", sheet=armed(SHEET, f"1d6 {WORD}"))["character"]
    attack = table.play("aventures.attack", {"character": hero, "opponent": table.foe}, dice=[30])
    table.amend("correct", attack["seq"], args={"modifier": 5})
    table.play("aventures.damage", {"character": hero})
    weapons = [*table.sheet(hero)["weapons"], {"name": "Dague", "damage": "1d4"}]
    table.amend("undo", table.play("character.edit", {"character": hero, "patch": {"weapons": weapons}})["seq"])


def in_an_edit(table):
    table.write("character.edit", character=table.hero, patch=armed({}, f"1d6+@nothing {WORD}"))


def in_a_duel(table):
    listed = [{"name": name, "sheet": armed(DUELLIST, f"1d6: {WORD}")} for name in "YZ"]
    pair = table.write("character.import", system="aube", characters=listed)["characters"]
    duel = table.play("aube.start_duel", {"characters": pair, "first": pair[0]})["result"]["duel"]
    table.play("aube.attack", {"duel": duel, "character": pair[0], "weapon": "Épée"}, dice=[30])
    table.play("aube.defend", {"duel": duel, "character": pair[1], "defence": "esquiver"}, dice=[80, 4])


def in_an_attack(table):
    table.write("aventures.attack", character=table.hero, opponent=table.foe, damage=f"2d4 {WORD}")


def in_the_turn_order(table):
    table.write("turns.roll", characters=[table.hero], notation=f"1d20 {WORD}")


def in_a_definition(table):
    game = deepcopy(GAME)
    game["tests"][0]["roll"] += f" # {WORD}"
    game["tests"][0]["outcomes"][0]["when"] += f" # {WORD}"
    table.write("custom.define", game=game)
    table.play("custom.define", {"game": game | {"title": "Melee"}})


def in_an_option(table):
    table.write("campaign.configure", options={"omnivers": {"action_die": f"1d10 {WORD}"}})
    table.play("campaign.configure", {"name": "Second"})


PLACES = [
    in_an_extra,
    in_a_request,
    in_a_gauge,
    in_a_weapon,
    in_an_edit,
    in_a_duel,
    in_an_attack,
    in_the_turn_order,
    in_a_definition,
    in_an_option,
]


@pytest.fixture
def table():
    return Hall()


@pytest.mark.parametrize("how", ["mask", "erase", "member.erase"])
@pytest.mark.parametrize("write", PLACES)
def test_a_label_goes_wherever_it_was_written_and_carried(table, write, how):
    write(table)
    assert WORD in table.read_by_bob()
    table.play(how, {"member": "ana"} if how == "member.erase" else {"entry": table.written["seq"], **REASON})
    file = table.export().read()
    assert (WORD in table.read_by_bob(), WORD.encode() in file) == (False, how == "mask")
    assert audited(file)[1].older == []


@pytest.mark.parametrize("how", ["mask", "erase"])
def test_the_dice_stay_and_still_roll(table, how):
    table.write("character.edit", character=table.hero, patch=armed({}, f"1d6+1 {WORD}"))
    seq = table.play(how, {"entry": table.written["seq"], **REASON})["seq"]
    [weapon] = table.state("bob")["characters"][table.hero]["sheet"]["weapons"]
    assert weapon["damage"] == ("1d6+1 # […]" if how == "mask" else f"1d6+1 # […{seq}]")
    table.play("aventures.attack", {"character": table.hero, "opponent": table.foe}, dice=[30])
    assert table.play("aventures.damage", {"character": table.hero}, dice=[4])["result"]["damage"] == 5


def test_a_label_that_a_form_sends_back_belongs_to_the_entry_that_gave_it(table):
    table.write("character.edit", character=table.hero, patch=armed({}, f"1d6 {WORD}"))
    again = table.play("character.edit", {"character": table.hero, "patch": {"pv": 3, **armed({}, f"1d6 {WORD}")}})
    assert table.refused("erase", {"entry": again["seq"], **REASON}).code == "no_free_text"


def test_the_same_label_on_someone_elses_weapon_stays(table):
    table.play("character.edit", {"character": table.foe, "patch": armed({}, f"1d6 {WORD}")})
    table.write("character.edit", character=table.hero, patch=armed({}, f"1d6 {WORD}"))
    table.play("aventures.attack", {"character": table.hero, "opponent": table.foe})
    seq = table.play("erase", {"entry": table.written["seq"], **REASON})["seq"]
    damages = [table.sheet(each)["weapons"][0]["damage"] for each in (table.hero, table.foe)]
    assert damages == [f"1d6 # […{seq}]", f"1d6 {WORD}"]


def test_a_notation_of_the_greatest_length_has_room_for_a_placeholder(table):
    formula = "1d6" + " " * (limits.NOTATION_CHARS - 10) + "+1"
    table.write("character.edit", character=table.hero, patch=armed({}, f"{formula} Zut"))
    seq = table.play("erase", {"entry": table.written["seq"], **REASON})["seq"]
    assert table.sheet(table.hero)["weapons"][0]["damage"] == f"{formula} # […{seq}]"


@pytest.mark.parametrize("notation", [f"1d20+1 # {WORD}", f"2d20kh {WORD}", f"1d20-1:{WORD} 2"])
@pytest.mark.parametrize("how", ["mask first", "mask", "erase"])
def test_a_label_goes_from_a_correction_that_changes_its_dice(table, how, notation):
    table.write("roll", notation=f"1d20 # {WORD}")
    taking_down = {"entry": table.written["seq"], **REASON}
    if how == "mask first":
        table.play("mask", taking_down)
    table.amend("correct", table.written["seq"], args={"notation": notation})
    if how != "mask first":
        table.play(how, taking_down)
    assert WORD not in table.read_by_bob()
