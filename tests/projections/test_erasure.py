"""What an erasure takes and leaves, and that it hides nothing else."""

import orjson
import pytest

from greffier_projections.audit.receipts import weakened
from tests.audits import audited, fault, forged
from tests.games.aventures.fighter import SHEET
from tests.tabletop import Tabletop

REASON = {"reason": "Hors charte"}


class Forum(Tabletop):
    def __init__(self):
        super().__init__("aventures")
        self.play("member.join", {"name": "Annabelle", "seat": "player"}, by="ana")
        self.join("bob")
        self.hero = self.create("Mordicus", {**SHEET, "notes": "Habite rue des Lilas"}, by="ana")
        self.created = self.world.seq
        self.note = self.play("note", {"text": "Bande de navets"}, by="ana")["seq"]
        self.roll = self.play(
            "roll", {"notation": "3d6", "label": "Contre les navets", "character": self.hero}, by="ana"
        )["seq"]
        self.wound = self.play("aventures.wound", {"character": self.hero, "pv": 3})["seq"]
        self.play("note", {"text": "Du calme"}, by="bob")

    @property
    def file(self):
        return self.export().read()

    def holds(self, *words):
        return [word for word in words if word.encode() in self.file + orjson.dumps(self.world.dump())]


@pytest.fixture
def table():
    return Forum()


def test_erasing_a_roll_takes_its_label_and_leaves_its_dice_its_hash_and_every_other_line(table):
    before, told = table.file.splitlines(), table.entry(table.roll)
    erasure = table.play("erase", {"entry": table.roll, **REASON})
    left = table.entry(table.roll)
    assert left["text"] == told["text"].replace("Contre les navets", "[erased text]")
    assert [left[name] for name in ("hash", "dice", "proof", "result")] == [
        told[n] for n in ("hash", "dice", "proof", "result")
    ]
    assert (left["erased_by"], erasure["changed"], erasure["reworded"]) == (erasure["seq"], [table.roll], True)
    lines, summary = audited(table.file)
    assert [seq for seq, line in enumerate(before[1:], 1) if line != lines[seq - 1]] == [table.roll]
    assert (summary.erased_by, summary.older) == ({table.roll: erasure["seq"]}, [])


def test_a_name_goes_from_every_entry_and_state_that_it_was_carried_to(table):
    table.amend("undo", table.wound)
    table.play("erase", {"entry": table.created, **REASON})
    assert table.holds("Mordicus", "Lilas", "Annabelle") == ["Annabelle"]
    assert audited(table.file)[1].older == []


def test_an_erased_member_loses_their_seat_their_name_and_their_words_and_others_keep_theirs(table):
    table.play("member.join", {"name": "Automate", "seat": "player", "sponsor": "ana"}, by="bot")
    table.play("note", {"text": "Bip"}, by="bot")
    table.play("contest", {"entry": table.wound, "reason": "Tricheur"}, by="ana")
    table.play("undo", {"entry": table.wound, "reason": "Tricheur"})
    pv = table.sheet(table.hero)["pv"]
    table.record("ana", table.command("member.erase", {"member": "ana"}))
    assert table.holds("Annabelle", "Mordicus", "Lilas", "navets", "Automate", "Bip", "Tricheur", "Du calme") == [
        "Du calme"
    ]
    assert (sorted(table.state()["members"]), table.sheet(table.hero)["pv"]) == (["bob", "gm"], pv)
    assert audited(table.file)[1].older == []


def test_a_member_who_has_left_can_still_be_erased(table):
    table.record("ana", table.command("member.leave", {}))
    assert (sorted(table.state()["members"]), table.holds("Annabelle")) == (["bob", "gm"], ["Annabelle"])
    table.play("member.erase", {"member": "ana"})
    assert table.holds("Annabelle") == []


def test_the_same_words_from_someone_else_stay(table):
    echo = table.play("note", {"text": "Bande de navets"}, by="bob")["seq"]
    table.play("erase", {"entry": table.note, **REASON})
    assert table.entry(echo)["text"] == "bob: Bande de navets"


def test_entries_are_undone_corrected_and_erased_again_across_an_erasure(table):
    table.play("erase", {"entry": table.roll, **REASON})
    table.play("member.erase", {"member": "ana"})
    table.amend("correct", table.roll, args={"notation": "3d6+1"})
    undo = table.amend("undo", table.created)
    assert (table.state()["characters"], table.wound in undo["result"]["undone"]) == ({}, True)
    table.amend("undo", undo["seq"])
    assert table.sheet(table.hero)["pv"] == SHEET["pv_max"] - 3
    assert (table.holds("navets", "Mordicus"), audited(table.file)[1].older) == ([], [])


def test_words_that_were_masked_go_from_the_mask_too(table):
    table.play("mask", {"entry": table.note, **REASON})
    table.play("erase", {"entry": table.note, **REASON})
    assert (table.holds("Bande"), audited(table.file)[1].older) == ([], [])


def test_a_hidden_entry_is_erased_as_secretly_as_it_was_played(table):
    secret = table.play("note", {"text": "Psst"}, by="ana", visibility="private")["seq"]
    erasure = table.play("erase", {"entry": secret, **REASON})["seq"]
    assert table.entry(erasure, "bob").keys() == {"seq", "hash", "hidden", "reworded"}
    assert table.entry(erasure, "ana")["changed"] == [secret]


def test_what_cannot_be_erased_is_refused_and_nothing_changes(table):
    table.play("erase", {"entry": table.note, **REASON})
    before = table.file
    refusals = [
        table.refused("erase", {"entry": table.wound, **REASON}),
        table.refused("erase", {"entry": table.note, **REASON}),
        table.refused("erase", {"entry": 99, **REASON}),
        table.refused("member.erase", {"member": "ana"}, by="bob"),
        table.refused("member.erase", {"member": "eve"}),
        table.refused("member.erase", {"member": "gm"}),
        table.refused("member.leave"),
        table.refused("undo", {"entry": table.world.seq, **REASON}),
    ]
    codes = "no_free_text no_free_text unknown_entry gm_only unknown_member last_gm last_gm outside_undo"
    assert ([refused.code for refused in refusals], table.file) == (codes.split(), before)


def test_a_players_bot_cannot_erase_its_player(table):
    table.play("member.join", {"name": "Automate", "seat": "player", "sponsor": "ana"}, by="bot")
    assert table.refused("member.erase", {"member": "ana"}, by="bot").code == "gm_only"


def listed_as_erased(seq, change):
    def edit(entries):
        erasure = max(entries)
        change(entries[seq])
        entries[seq]["erased_by"] = erasure
        if all(erased["seq"] != seq for erased in entries[erasure]["erases"]):
            entries[erasure]["erases"].append({"seq": seq, "digest": "", "sight": {"visibility": "public"}})

    return edit


def load_a_die(entry):
    entry["dice"][0]["face"] = entry["dice"][0]["face"] % 6 + 1


FORGERIES = {
    "a die": ("roll", load_a_die, "dice do not follow"),
    "a total": ("roll", lambda entry: entry["result"].update(total=19), "another result"),
    "an event": ("roll", lambda entry: entry["events"][0]["data"].update(total=19), "other events"),
    "an entry with no words": ("wound", lambda entry: entry["command"]["args"].update(pv=1), "lost no words"),
}


@pytest.mark.parametrize(("target", "change", "cause"), FORGERIES.values(), ids=FORGERIES)
def test_a_changed_die_or_verdict_is_not_passed_off_as_an_erasure(table, target, change, cause):
    table.play("erase", {"entry": table.roll, **REASON})
    seq = getattr(table, target)
    found = fault(forged(table.file, listed_as_erased(seq, change)))
    assert (found.seq, cause in str(found)) == (seq, True), found


def test_an_entry_is_not_erased_unless_a_later_one_says_so(table):
    table.play("erase", {"entry": table.roll, **REASON})
    cut = table.file.splitlines()[:-1]
    header = orjson.loads(cut[0]) | {"entries": len(cut) - 1, "head": orjson.loads(cut[-1])["hash"]}
    assert "which does not list it" in str(fault(b"\n".join([orjson.dumps(header), *cut[1:]])))


def test_a_later_receipt_covers_what_remains_and_an_earlier_one_is_said_to_prove_less(table):
    earlier = {table.world.seq: table.world.hash}
    table.play("erase", {"entry": table.note, **REASON})
    later = {table.world.seq: table.world.hash}
    erased_by = audited(table.file, earlier | later)[1].erased_by
    assert weakened(earlier | later, erased_by) == dict.fromkeys(earlier, table.note)

    backdated = forged(table.file, lambda entries: entries[table.note].update(at="2020-01-01T00:00:00.000Z"))
    assert fault(backdated, later).seq == table.world.seq
    in_place = table.file.replace(b'"salt":""', b'"salt":"0"')
    assert "not what the erasure" in str(fault(in_place))


def test_every_entry_that_lost_words_is_reported_even_if_the_erasure_did_not_name_it(table):
    table.play("erase", {"entry": table.roll, **REASON})
    bobs = table.world.seq - 1

    def silence(entry):
        entry["command"]["args"]["text"] = entry["events"][0]["data"]["note"] = f"[…{table.world.seq}]"

    summary = audited(forged(table.file, listed_as_erased(bobs, silence)))[1]
    assert sorted(summary.erased_by) == [table.roll, bobs]


@pytest.mark.parametrize("word", ["success", "social", "1d20", "Mordicus", "bob"])
def test_masking_a_common_word_hides_it_in_that_entry_alone(table, word):
    others = [
        table.play("aventures.test", {"character": table.hero, "stat": "social"}, dice=[10])["seq"],
        table.play("roll", {"notation": "1d20"}, by="bob")["seq"],
    ]
    told, state = [table.entry(seq, "bob") for seq in others], table.state("bob")
    note = table.play("note", {"text": word}, by="ana")["seq"]
    table.play("mask", {"entry": note, **REASON})
    assert table.entry(note, "bob")["text"] == "Annabelle: […]"
    assert ([table.entry(seq, "bob") for seq in others], table.state("bob")) == (told, state)
    table.play("erase", {"entry": note, **REASON})
    assert (table.world.register.masks, audited(table.file)[1].older) == ({}, [])


def test_a_note_that_is_someones_id_is_erased_like_any_other(table):
    note = table.play("note", {"text": table.hero}, by="bob")["seq"]
    erasure = table.play("erase", {"entry": note, **REASON})
    assert table.entry(note)["command"]["args"] == {"text": f"[…{erasure['seq']}]"}
    assert audited(table.file)[1].erased_by == {note: erasure["seq"]}


@pytest.mark.parametrize("act", ["mask", "erase"])
def test_taking_down_a_reroll_reaches_the_roll_that_it_stands_for_and_says_so_first(table, act):
    args = {"entry": table.amend("reroll", table.roll)["seq"], **REASON}
    assert table.preview(act, args)["notices"] == ["Texts affected: “disputed”, “Contre les navets”."]
    table.play(act, args)
    assert [seq for seq in range(1, table.world.seq + 1) if "Contre les" in str(table.entry(seq, "bob"))] == []


def test_a_reason_is_erased_even_if_it_repeats_the_sheet_or_was_quoted_by_a_mask(table):
    edit = table.play("character.edit", {"character": table.hero, "patch": {"pv": 9}, "reason": "Mordicus"})["seq"]
    table.play("erase", {"entry": edit, **REASON})
    assert table.entry(edit)["text"].endswith("([erased text])")
    table.play("mask", {"entry": table.note, "reason": "Bande de navets"})
    table.play("erase", {"entry": table.note, **REASON})
    assert table.holds("Bande de navets", "Mordicus") == ["Mordicus"]


def test_a_member_is_erased_once(table):
    table.play("member.erase", {"member": "ana"})
    assert table.refused("member.erase", {"member": "ana"}).code == "already_erased"


def test_an_oath_is_erased_from_the_rolls_that_call_on_it_under_any_spelling():
    table = Tabletop("arthurian")
    who = {"character": table.pregens()[0]}
    oath = table.play("arthurian.swear_oath", {**who, "name": "Honnir Dupont", "vertu": "bravoure"})["seq"]
    roll = table.play("arthurian.act", {**who, "gift": "combat", "oath": "honnir DUPONT"})
    table.play("arthurian.break_oath", {**who, "oath": "Honnir Dupont"})
    table.play("erase", {"entry": oath, **REASON})
    assert b"dupont" not in table.export().read().lower()
    assert (table.entry(roll["seq"])["result"], audited(table.export().read())[1].older) == (roll["result"], [])


def test_a_member_can_be_erased_whose_correction_only_repeated_anothers_words():
    table = Tabletop("ardri")
    table.join("ana")
    table.join("heir", "gm")
    pregen = table.journal.games.system("ardri").pregens[0]
    character = table.create("Ysolde", pregen.sheet, by="ana")
    table.amend("correct", table.world.seq, args={"name": "Ysolde"})
    table.play("member.erase", {"member": "gm"}, by="heir")
    assert table.state("ana")["characters"][character]["name"] == "Ysolde"


def test_a_member_can_be_erased_whose_words_a_correction_repeats_from_someone_else():
    table = Tabletop("ardri")
    sheet = table.journal.games.system("ardri").pregens[0].sheet
    for member in ("ana", "bob"):
        table.join(member)
        character = table.create(member.title(), sheet, by=member)
        table.play("roll.save", {"character": character, "name": "Botte secrète", "notation": "2d6"}, by=member)
    table.amend("correct", table.world.seq, args={"name": "Botte secrète"})
    table.play("member.erase", {"member": "ana"})
    assert [roll["name"] for roll in table.state()["characters"][character]["saved_rolls"]] == ["Botte secrète"]


def copy(table, name, by="gm"):
    return table.create(name, {**SHEET, "notes": "Habite rue des Lilas"}, by=by)


@pytest.mark.parametrize("is_masked", [False, True])
@pytest.mark.parametrize("how", ["erase", "member.erase"])
def test_the_copies_of_a_character_lose_its_words_with_it(table, how, is_masked):
    if is_masked:
        table.play("mask", {"entry": table.created, **REASON})
    copy(table, "Mordicus (2)")
    copy(table, "Mordicus (3)", by="ana")
    listed = [{"name": name, "sheet": table.sheet(table.hero)} for name in ("Mordicus 4", "Mordicus 5")]
    table.play("character.import", {"system": "aventures", "characters": listed})
    table.play(how, {"entry": table.created, **REASON} if how == "erase" else {"member": "ana"})
    assert table.holds("Mordicus", "Lilas") == []
    assert len({each["name"] for each in table.state("bob")["characters"].values()}) == 5
    assert audited(table.file)[1].older == []


def test_another_players_namesake_and_a_character_that_only_has_the_same_notes_keep_their_words(table):
    kept = [copy(table, "Mordicus (2)", by="bob"), copy(table, "Basile")]
    table.play("erase", {"entry": table.created, **REASON})
    assert [(table.world.character(each).name, table.sheet(each)["notes"]) for each in kept] == [
        ("Mordicus (2)", "Habite rue des Lilas"),
        ("Basile", "Habite rue des Lilas"),
    ]


def test_an_erasure_shows_nothing_later_that_the_mask_hid(table):
    table.play("mask", {"entry": table.created, **REASON})
    copy(table, "Basile")
    table.play("note", {"text": "Mordicus 2"}, by="bob")
    table.play("roll", {"notation": "2d6 # Mordicus"}, by="bob")
    table.play("erase", {"entry": table.created, **REASON})
    assert (table.holds("Mordicus", "Lilas"), audited(table.file)[1].older) == ([], [])
