"""Sheets that staff approve, marks in the record, and what lateness costs."""

import pytest

from tests.audits import audited
from tests.installed import GAMES
from tests.tabletop import GM, Tabletop

SHEET = GAMES.system("aube").pregens[0].sheet
HIT, MISS = [42], [85]


class Forum(Tabletop):
    """Ana is a player and Mod a moderator. Each has written a sheet."""

    def __init__(self, **options):
        options = {"approved_sheets": True, "marked_conflicts": True, "entered_dice": True, **options}
        super().__init__("aube", options=options)
        self.ysane = self.create("Ysane", SHEET, by=self.join("ana"))
        self.kael = self.create("Kael", SHEET, by=self.join("mod", "moderator"), owner="mod")

    def review(self, character, by="ana"):
        found = self.state(by)["characters"][character].get("review")
        return found and {name: value for name, value in found.items() if name != "submission"}

    def approve(self, *characters, by=GM):
        reviews = {each: self.state()["characters"][each].get("review", {}) for each in characters}
        read = [{"character": each, "submission": review.get("submission")} for each, review in reviews.items()]
        return [self.play("character.approve", args, by=by) for args in read][-1]

    def edit(self, character, by, **patch):
        return self.play("character.edit", {"character": character, "patch": patch}, by=by)

    def open_duel(self):
        """Ysane is to attack."""
        if self.review(self.ysane):
            self.approve(self.ysane, self.kael)
        self.duel = self.play("aube.start_duel", {"characters": [self.ysane, self.kael], "first": self.ysane})
        self.duel = self.duel["result"]["duel"]
        return self

    def move(self, character, **args):
        return {"duel": self.duel, "character": character, **args}

    def attack(self, dice):
        return self.play("aube.attack", self.move(self.ysane, weapon="Sabre laser"), by="ana", dice=dice)

    def waits_for(self):
        duel = self.state()["duels"].get(self.duel)
        return duel and (duel["turn"], duel["expects"])


@pytest.fixture
def forum():
    table = Forum()
    yield table
    audited(table.export().read())


@pytest.mark.parametrize("by", ["ana", GM])
def test_nobody_starts_a_duel_until_both_sheets_are_approved(forum, by):
    pair = {"characters": [forum.ysane, forum.kael]}
    assert forum.review(forum.ysane) == {"status": "submitted"}
    forum.approve(forum.ysane)
    refused = forum.refused("aube.start_duel", pair, by=by)
    assert (refused.code, refused.values) == ("sheet_not_approved", {"name": "Kael"})
    forum.approve(forum.kael)
    forum.play("aube.start_duel", pair, by=by)


def test_only_its_own_players_edit_of_more_than_notes_needs_approval_again(forum):
    forum.approve(forum.ysane)
    forum.edit(forum.ysane, GM, vigueur=70)
    forum.edit(forum.ysane, "ana", notes="Née sur Corellia")
    assert (forum.review(forum.ysane), forum.review(forum.create("Garde", SHEET))) == (None, None)
    forum.edit(forum.ysane, "ana", volonte=99)
    forum.edit(forum.ysane, "ana", habilete=99)
    assert forum.review(forum.ysane) == {"status": "submitted", "changed": ["habilete", "volonte"]}


def test_a_sheet_that_was_sent_back_says_why_until_it_is_edited(forum):
    forum.play("character.send_back", {"character": forum.ysane, "reason": "Trop de PV"}, by="mod")
    assert forum.review(forum.ysane) == {"status": "sent_back", "reason": "Trop de PV"}
    forum.edit(forum.ysane, "ana", notes="Promis")
    assert forum.review(forum.ysane) == {"status": "submitted"}
    forum.play("character.send_back", {"character": forum.ysane, "reason": "Entre nous"}, visibility="private")
    assert forum.review(forum.ysane) == {"status": "sent_back"}


def test_staff_never_approve_an_edit_that_they_have_not_read(forum):
    read = {"character": forum.ysane, "submission": forum.state()["characters"][forum.ysane]["review"]["submission"]}
    edit = forum.edit(forum.ysane, "ana", habilete=99)
    assert forum.refused("character.approve", read).code == "edited_since"
    unnamed = forum.refused("character.approve", {"character": forum.ysane})
    assert (unnamed.code, unnamed.field) == ("missing_field", "submission")
    approval = forum.approve(forum.ysane)
    assert forum.amend("undo", edit["seq"])["result"]["undone"] == [edit["seq"], approval["seq"]]


def test_an_edit_holds_its_duel_for_both_fighters_who_may_still_give_up(forum):
    forum.open_duel().attack(HIT)
    forum.edit(forum.ysane, "ana", habilete=99)
    defence = forum.move(forum.kael, defence="esquiver")
    # One die too few would be refused otherwise, had it been drawn.
    assert forum.refused("aube.defend", defence, by="mod", dice=[]).code == "sheet_not_approved"
    assert forum.moves("mod") == []
    forum.fork().play("aube.forfeit", forum.move(forum.ysane), by="ana")
    forum.approve(forum.ysane)
    assert [move["duel"] for move in forum.moves("mod")] == [forum.duel]


def test_without_the_options_nothing_is_held_or_marked():
    table = Forum(approved_sheets=False, marked_conflicts=False).open_duel()
    assert "remarks" not in table.edit(table.ysane, "ana", habilete=99)
    table.attack(MISS)
    assert table.refused("character.approve", {"character": table.ysane}).code == "approval_off"


def test_an_edit_is_marked_only_in_mid_duel(forum):
    assert "remarks" not in forum.edit(forum.ysane, "ana", volonte=50)
    edit = forum.open_duel().edit(forum.ysane, "ana", habilete=99)
    assert (edit["remarks"], edit["duels"]) == (["edited in mid-duel"], [forum.duel])
    assert edit["text"].endswith("(edited in mid-duel)")
    by_the_opponent = forum.edit(forum.ysane, "mod", habilete=1)
    assert by_the_opponent["remarks"] == ["edited in mid-duel", "staff ruling in their own duel"]


def test_an_edit_does_not_tell_of_a_duel_with_an_offstage_fighter(forum):
    forum.approve(forum.ysane)
    forum.play("aube.start_duel", {"characters": [forum.ysane, forum.create("Ombre", SHEET, offstage=True)]})
    assert "remarks" not in forum.edit(forum.ysane, "ana", habilete=99)


@pytest.mark.parametrize(("by", "is_marked"), [("mod", True), (GM, False)])
def test_staff_are_marked_when_they_rule_on_their_own_play(forum, by, is_marked):
    rulings = [forum.approve(forum.ysane, forum.kael, by=by)]
    theirs = forum.open_duel().attack(HIT)["seq"]
    own = forum.play("aube.defend", forum.move(forum.kael, defence="esquiver"), by="mod", dice=HIT)
    assert "remarks" not in own
    forum.play("contest", {"entry": own["seq"], "reason": "Douteux"}, by="ana")
    rulings += [
        forum.play("uphold", {"entry": own["seq"], "reason": "Non"}, by=by),
        forum.play("undo", {"entry": theirs, "reason": "Hop", "drop": [own["seq"]]}, by=by),
        forum.play("aube.pass", forum.move(forum.ysane), by=by),
        forum.play("aube.end_duel", {"duel": forum.duel, "winner": forum.kael}, by=by),
        forum.play("aube.start_duel", {"characters": [forum.kael, forum.ysane]}, by=by),
    ]
    marks = [
        "staff approving their own sheet",
        "staff ruling on their own roll",
        *["staff ruling in their own duel"] * 4,
    ]
    assert [each.get("remarks") for each in rulings] == [[mark] if is_marked else None for mark in marks]


def test_a_lost_turn_goes_to_the_opponent_and_the_record_says_why(forum):
    forum.open_duel()
    entry = forum.play("aube.time_out", forum.move(forum.ysane, penalty="lost_turn", reason="Dix jours"))
    assert entry["effects"][0] == "MJ penalises Ysane, who did not play in time: turn lost (Dix jours)"
    assert forum.waits_for() == (forum.kael, "attack")


def test_a_lost_defence_deals_the_full_damage(forum):
    forum.approve(forum.ysane, forum.kael)
    forum.edit(forum.ysane, GM, weapons=[{"name": "Sabre laser", "damage": 7}])
    forum.open_duel().attack(HIT)
    forum.play("aube.time_out", forum.move(forum.kael, penalty="lost_defence"))
    assert (forum.sheet(forum.kael)["pv"], forum.waits_for()) == (SHEET["pv_max"] - 7, (forum.kael, "attack"))


def test_a_ruling_on_a_wait_that_is_over_is_refused(forum):
    forum.open_duel().attack(HIT)
    stale = [
        ("aube.time_out", forum.move(forum.ysane, penalty="lost_duel")),
        ("aube.time_out", forum.move(forum.kael, penalty="lost_turn")),
        ("duel.remind", forum.move(forum.ysane)),
        ("duel.give_time", forum.move(forum.ysane)),
    ]
    assert [forum.refused(*each).code for each in stale] == ["not_awaited"] * 4


def test_an_approval_is_never_carried_over_to_values_that_staff_did_not_read():
    forum = Forum()
    forum.approve(forum.ysane)
    forum.edit(forum.ysane, "ana", habilete=99)
    mended = forum.edit(forum.ysane, "ana", habilete=61)["seq"]
    forum.edit(forum.ysane, "ana", vigueur=59)
    approval = forum.approve(forum.ysane)["seq"]
    assert forum.amend("undo", mended)["result"] == {"undone": [mended, approval]}
    assert (forum.sheet(forum.ysane)["habilete"], forum.review(forum.ysane)["status"]) == (99, "submitted")


def test_an_approval_stands_when_only_a_value_that_it_was_not_about_moves():
    forum = Forum()
    forum.approve(forum.ysane)
    wound = forum.edit(forum.ysane, GM, pv=3)["seq"]
    forum.edit(forum.ysane, "ana", vigueur=59)
    forum.approve(forum.ysane)
    assert forum.amend("undo", wound)["result"] == {"undone": [wound]}


@pytest.mark.parametrize(("by", "remarks"), [("ana", None), (GM, ["staff ruling on their own roll"])])
def test_taking_back_ones_own_ruling_is_marked_only_if_the_roll_was_ones_own(by, remarks):
    forum = Forum()
    reroll = forum.amend("reroll", forum.play("roll", {"notation": "d6"}, by=by)["seq"])
    assert forum.amend("undo", reroll["seq"]).get("remarks") == remarks
