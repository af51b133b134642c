"""A campaign of Tightrope that outlives its first rules."""

import pytest

from greffier_domain.commands.core import with_core
from greffier_domain.refusals import Refused
from greffier_kit import Tabletop
from tests import tightrope
from tests.audits import audited, fault, flip, forged

FIRST, SECOND = tightrope.load().SYSTEM, tightrope.load(*tightrope.VERSION_2).SYSTEM
NOTE, STEP, SLIP, OTHERS_SLIP, NEW_SLIP = 5, 6, 7, 8, 9


class Troupe(Tabletop):
    def __init__(self):
        super().__init__(FIRST)
        self.zoe, self.bob = self.create("Zoé", {"poise": 5}, by=self.join("ana")), self.create("Bob", {"poise": 4})
        self.play("note", {"text": "Le vent se lève."})
        for character, face in ((self.zoe, 1), (self.zoe, 6), (self.bob, 6)):
            self.walk(character, face)

    def walk(self, character, face):
        return self.play("tightrope.walk", {"character": character}, dice=[face])

    def balances(self):
        return [self.sheet(character)["balance"] for character in (self.zoe, self.bob)]

    def older(self):
        return audited(self.export().read(), games=self.journal.games)[1].older


@pytest.fixture
def table():
    """A slip cost two points, and now costs one."""
    table = Troupe()
    table.upgrade(SECOND)
    table.walk(table.zoe, 6)
    return table


def upgraded(*changes):
    table = Troupe()
    table.upgrade(tightrope.load(*changes).SYSTEM)
    return table


def test_old_sheets_and_events_are_read_in_todays_shape_and_their_bytes_stay(table):
    assert table.sheet(table.bob) == {"notes": "", "balance": 2, "pole": False}
    assert table.entry(SLIP)["text"] == "Zoé — A step on the rope: 6 → slips; Zoé loses 2 poise (dice entered by hand)"
    assert table.export().read().splitlines()[1:NEW_SLIP] == Troupe().export().read().splitlines()[1:]


def test_only_the_entries_that_todays_rules_decide_otherwise_are_counted(table):
    assert (table.balances(), table.older()) == ([2, 2], [SLIP, OTHERS_SLIP])


@pytest.mark.parametrize(
    "changes",
    [
        [("version=1", "version=2")],
        [("Between(0, 6)]\n", "Between(0, 6)]\n    pole: bool = False\n")],
        [("    lost: int\n", "    lost: int\n    gust: int = 0\n")],
        [("    success: Overt[bool]\n\n\nclass Walk(", "    success: Overt[bool]\n    gust: int = 0\n\n\nclass Walk(")],
    ],
    ids=["a higher version", "on the sheet", "on the event", "on the result"],
)
def test_a_new_optional_field_or_version_is_no_difference(changes):
    table = upgraded(*changes)
    assert (table.older(), table.amend("undo", NOTE)["result"]) == ([], {"undone": [NOTE]})


def test_a_field_with_no_default_is_added_to_what_was_stored_and_required_of_a_client():
    added = '    upcasts = (Added("height", 3),)\n    height: int\n    poise: Annotated'
    table = upgraded(("import Between,", "import Added, Between,"), ("    poise: Annotated", added))
    assert table.sheet(table.zoe) == {"notes": "", "height": 3, "poise": 3}
    refused = table.refused("character.create", {"name": "Cy", "system": "tightrope", "sheet": {"poise": 3}})
    assert (refused.code, str(refused)) == ("missing_field", "sheet.height: this field is required.")
    table.play("character.edit", {"character": table.zoe, "patch": {"poise": 1}})
    assert (table.sheet(table.zoe), table.older()) == ({"notes": "", "height": 3, "poise": 1}, [])


def test_a_field_that_went_with_no_upcast_is_named():
    with pytest.raises(Refused, match=r"cannot read a stored StepTried.*poise: there is no such field"):
        upgraded(("    poise: int\n", ""))


def test_an_earlier_version_of_the_game_refuses_the_campaign(table):
    only_newer = upgraded(("version=1", "version=2"))
    only_newer.play("note", {"text": "Sous la version 2."})
    assert "version 2 of the rules" in str(fault(only_newer.export().read(), games=with_core(FIRST)))
    only_newer.upgrade(FIRST)
    assert only_newer.refused("note", {"text": "Encore."}).code == "game_outdated"


@pytest.mark.parametrize(("changed", "excused"), [("{2: []}", False), ('{2: ["tightrope.run"]}', False), ("{}", True)])
def test_a_difference_is_excused_only_by_a_version_that_changed_its_command(changed, excused):
    table = upgraded(("min(2, poise)", "min(1, poise)"), ("version=1", f"version=2, changed={changed}"))
    if excused:
        assert table.older() == [SLIP, OTHERS_SLIP]
    else:
        assert fault(table.export().read(), games=table.journal.games).seq == SLIP


def spared(entry):
    entry["events"][0]["data"].update(success=True, lost=0)
    entry["result"]["success"] = True


def lowered(entries):
    spared(entries[NEW_SLIP + 1])
    entries[NEW_SLIP + 1]["rules_version"] = 1


def promoted(entries):
    entries[SLIP]["events"].append({"type": "MemberRemoved", "on": "register", "data": {"member": "ana"}})


FORGERIES = {
    "a lowered version": (lowered, NEW_SLIP + 1, "had already reached 2"),
    "a verdict under today's rules": (lambda e: spared(e[NEW_SLIP]), NEW_SLIP, "give other events"),
    "a die of an older entry": (lambda e: e[SLIP]["dice"][0].update(face=1), SLIP, "dice do not follow"),
    "the core's event in an older entry": (promoted, SLIP, "no version of its command could give"),
    "an older entry of the core": (lambda e: e[NOTE]["events"][0]["data"].update(note="?"), NOTE, "other events"),
    "a stranger's older entry": (lambda e: e[SLIP].update(author="eve"), SLIP, "not a member"),
}


@pytest.mark.parametrize(("edit", "seq", "cause"), FORGERIES.values(), ids=FORGERIES)
def test_a_change_of_rules_excuses_no_forgery(table, edit, seq, cause):
    table.walk(table.bob, 6)
    found = fault(forged(table.export().read(), edit), games=table.journal.games)
    assert (found.seq, cause in str(found)) == (seq, True), found


def test_a_forged_outcome_of_an_older_entry_is_counted_and_shows_against_a_receipt():
    table = upgraded(*tightrope.VERSION_2)
    file = forged(table.export().read(), lambda entries: flip(entries[STEP]["result"], "success"))
    assert audited(file, games=table.journal.games)[1].older == [STEP, SLIP, OTHERS_SLIP]
    assert fault(file, {table.world.seq: table.world.hash}, table.journal.games).seq == table.world.seq


@pytest.mark.parametrize(("kind", "more"), [("undo", {}), ("correct", {"args": {"text": "Le vent tombe."}})])
def test_an_older_roll_stands_as_recorded_when_nothing_that_it_read_is_amended(table, kind, more):
    amended = table.amend(kind, NOTE, **more)
    assert (amended["result"], amended.get("carried"), table.balances()) == ({"undone": [NOTE]}, None, [2, 2])
    assert table.older() == [SLIP, OTHERS_SLIP]


def test_an_older_roll_that_read_what_is_amended_is_played_again_under_todays_rules_and_said_to_be():
    table = Troupe()
    again = table.walk(table.zoe, 6)["seq"]
    table.upgrade(SECOND)
    preview = table.preview("undo", {"entry": SLIP, "reason": "x"})
    assert (preview["drop"], preview["older_rules"]) == ([], [again])
    assert "with what follows played again under today’s rules" in table.amend("undo", SLIP)["text"]
    assert table.balances() == [4, 2]


def test_an_older_roll_comes_back_as_it_was_when_its_undo_is_undone(table):
    table.amend("undo", table.amend("undo", OTHERS_SLIP)["seq"])
    assert (table.balances(), table.older()) == ([2, 2], [SLIP, OTHERS_SLIP])


def test_correcting_an_older_roll_says_that_todays_rules_apply(table):
    corrected = table.amend("correct", OTHERS_SLIP, args={})
    assert ("under today’s rules" in corrected["text"], table.balances()) == (True, [2, 3])
    assert table.older() == [SLIP, OTHERS_SLIP]


def test_amendments_made_under_the_older_rules_still_verify_and_can_be_undone():
    table = Troupe()
    corrected = table.amend("correct", OTHERS_SLIP, args={"character": table.zoe})["seq"]
    table.upgrade(SECOND)
    assert (table.balances(), table.older()) == ([1, 4], [SLIP, OTHERS_SLIP, corrected])
    table.amend("undo", corrected)
    assert (table.balances(), table.older()) == ([3, 2], [SLIP, OTHERS_SLIP, corrected])


def test_an_older_amendment_cannot_restore_a_state_of_its_own():
    table = Troupe()
    undo = table.amend("undo", SLIP)["seq"]
    file = forged(table.export().read(), lambda e: e[undo]["events"][1]["data"]["state"]["sheet"].update(poise=6))
    assert "not the one that the standing entries give" in str(fault(file, games=with_core(SECOND)))
