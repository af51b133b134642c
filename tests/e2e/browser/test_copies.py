"""A copy is as secret as its source: duplicates, several at once, exported characters and pastes."""

import pytest
from playwright.sync_api import expect

from tests.server.exits import everything_read_by, showing
from tests.server.rosters.test_secrecy import secrecy, whole
from tests.server.test_duels import start

ALIAS = "Alias, the only name that players get"


@pytest.mark.parametrize(
    ("kept", "copy", "known"),
    [
        ({"hidden": True}, {"hidden": True}, {"Mordred", "Mordred (2)"}),
        ({"alias": "Ombre"}, {"hidden": True, "alias": "Ombre (2)"}, {"Ombre", "Ombre (2)"}),
        ({"offstage": True}, {"offstage": True}, set()),
    ],
    ids=["hidden", "aliased", "offstage"],
)
def test_a_duplicate_is_as_secret_as_its_original(party, kept, copy, known):
    table = party("aube")
    villain = table.api.create("aube", "Mordred", **kept)
    if "alias" in kept:
        table.api.play("extra.set", {"character": villain, "name": "Rage", "maximum": 6})
        table.api.play("roll.save", {"character": villain, "name": "Venin", "notation": "2d6"})
    gm = table.gm
    gm.press("Mordred", gm.card("Mordred"))
    gm.press("More", gm.sheet)
    gm.press("Duplicate")
    gm.submit("Create")
    assert secrecy(table.api)["Mordred (2)"] == copy
    assert secrecy(table.members[0]).keys() - table.names == known
    original, made = (each for each in whole(table.api) if each["name"].startswith("Mordred"))
    assert made == {**original, "name": "Mordred (2)", **copy}


def test_several_at_once_get_numbered_aliases_that_do_not_count_those_offstage(party):
    table = party("aube")
    table.api.create("aube", "Espion 7", alias="Ombre 7", offstage=True)
    gm = table.gm
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.fill({"Character’s name": "Espion", ALIAS: "Ombre", "How many": "3"})
    expect(gm.field(ALIAS)).to_be_visible()
    gm.submit("Create")
    assert secrecy(table.members[0]).keys() - table.names == {"Ombre 1", "Ombre 2", "Ombre 3"}
    made = {name: each.get("alias") for name, each in secrecy(table.api).items() if name not in table.names}
    assert made == {"Espion 7": "Ombre 7", "Espion 8": "Ombre 1", "Espion 9": "Ombre 2", "Espion 10": "Ombre 3"}


def test_an_export_says_how_many_it_leaves_out_and_with_its_secrets_imports_as_secret(party, tmp_path):
    table = party("aube")
    table.api.create("aube", "Mordred", alias="Ombre")
    table.api.create("aube", "Morgane", offstage=True)
    gm, file = table.gm, tmp_path / "roster.csv"

    def export():
        with gm.page.expect_download() as download:
            gm.press("Export as csv")
        download.value.save_as(file)
        return file.read_text("utf-8")

    gm.go("Backstage")
    assert "Mor" not in export()
    expect(gm.page.locator(".toast")).to_have_text("2 secret characters were left out of the file.")
    gm.page.get_by_label("With the GM’s secrets").check()
    assert "Mordred" in export()

    there = party("aube")
    there.gm.go("Backstage")
    there.gm.press("Import a file")
    there.gm.field("File").set_input_files(file)
    there.gm.fill({"Update characters of the same name": True})
    expect(there.gm.dialog.locator(".badge")).to_have_text(["hidden sheet", "known as “Ombre”", "offstage"])
    there.gm.submit("Import")
    assert secrecy(there.api) == secrecy(table.api)


def test_a_private_move_is_pasted_and_shown_to_others_as_a_hidden_entry(party):
    table = party("aube")
    duel = start(table.api, table.characters[0], table.api.create("aube", "Rival"))
    passing = {"duel": duel, "character": table.characters[0]}
    move = table.members[0].play("aube.pass", passing, visibility="private")["seq"]
    fighter, onlooker = (table.visit(f"{member.link}&duel={duel}") for member in table.members)
    expect(onlooker.dialog.locator(".history li").first).to_have_text("A hidden entry")

    last_turn = fighter.dialog.get_by_role("group", name="Copy the last turn")
    fighter.press("BBCode", last_turn)
    expect(fighter.page.locator(".toast")).to_have_text("Copied: BBCode")
    assert f"{move} · Une entrée cachée" in fighter.clipboard()
    last_turn.get_by_label("With my private entries").check()
    fighter.press("Markdown", last_turn)
    expect(fighter.page.locator(".toast")).to_have_text("Copied: Markdown")
    assert "(en privé)" in fighter.clipboard()


def test_a_hidden_characters_saved_roll_shows_its_dice_but_not_its_name_or_its_bonus(party):
    table = party("aube")
    villain = table.api.create("aube", "Mordred", alias="Ombre")
    table.api.play("roll.save", {"character": villain, "name": "Venin de Mordred", "notation": "1d6+777000"})
    table.gm.card("Mordred").get_by_role("button", name="Venin de Mordred").click()
    expect(table.gm.log.first).to_contain_text("77700")
    told = table.members[0].entries()[-1]
    assert told["text"] == f"Ombre — Sheet roll: {told['dice'][0]['face']}"
    read = everything_read_by(table.members[0], characters=[villain], game="aube")
    assert showing(read, "Mordred", "+777000", "total 77700") == []


def test_the_players_report_is_not_named_after_a_masked_title(party):
    table = party("aube")
    table.api.play("mask", {"entry": table.api.play("session.start", {"title": "Grossier"})["seq"], "reason": "Non"})
    gm = table.gm
    gm.go("Archives")
    gm.press("Report", gm.page.locator("li", has_text="Grossier"))
    with gm.page.expect_download() as download:
        gm.press("Download", gm.dialog)
    assert download.value.suggested_filename == "Report.html"
