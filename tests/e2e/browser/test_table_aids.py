"""What any game gets: extra gauges, saved rolls, a turn order, clocks, random tables, gifts and a bestiary."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import sent


def test_a_player_keeps_a_gauge_and_a_roll_and_takes_a_turn_that_the_gm_rolled(party):
    table = party("ardri")
    gm, ana, (name, other), character = table.gm, table.first, table.names, table.characters[0]
    ana.press("Gauge or counter")
    ana.submit("Save", {"Name": "Stress", "Maximum": 6})
    ana.button("Stress: one less").click(click_count=3)
    expect(gm.card(name).locator(".extra")).to_have_text("Stress 3 / 6")

    ana.go("Log")
    ana.press("Roll dice")
    ana.press("Add a Fate die")
    expect(ana.field("Dice")).to_have_value("1dF")
    ana.fill({"Dice": "1d6+@stress", "Label": "Panic"})
    ana.press("Save to the sheet")
    ana.submit("Save")
    ana.go("Sheet")
    ana.sheet.get_by_role("button", name="Panic").click()
    expect(gm.log.first).to_contain_text("Panic (1d6+@stress)")
    assert sent(table.api, "roll") == [("roll", {"character": character, "notation": "1d6+@stress", "label": "Panic"})]

    gm.press("Turn order")
    gm.submit("Roll", dice="7 7")
    gm.press("Arrange the turn order")
    gm.press(f"7, value: {name}")
    gm.submit("Save", {"Value": 20})
    gm.press("Sort")
    expect(ana.stage.locator(".lineup li")).to_have_text([f"20 {name}", f"7 {other}"])
    gm.press("Close")
    gm.press("Begin")
    ana.press("End my turn", ana.prompts)
    expect(gm.stage.locator(".board [aria-current]")).to_contain_text(f"7 {other}")


def test_a_table_shares_a_clock_a_pasted_table_and_a_weapon(party):
    table = party("aube")
    gm, ana, other = table.gm, table.first, table.names[1]
    gm.press("Clock or purse")
    gm.submit("Save", {"Name": "Alarm", "Segments": 4})
    ana.press("Alarm: one more")
    expect(gm.stage.locator(".clocks")).to_have_text("Alarm 1 / 4")
    expect(ana.stage.locator(".segment:not(.filled)")).to_have_count(3)

    gm.press("Random tables")
    gm.press("New table")
    gm.fill({"Name": "Sky", "Rows, one on each line": "d6\tSky\n1-3\tRain\n5-6\tRain"})
    expect(gm.dialog).to_contain_text("there is no row for 4, on d6")
    gm.fill({"Rows, one on each line": "d6\tSky\n1-3\tRain\n4-6\tRain"})
    expect(gm.dialog.locator("caption")).to_have_text("Read as: d6, 2 rows")
    gm.submit("Save")
    gm.press("Roll: Sky")
    expect(gm.dialog.locator(".drawn")).to_contain_text("→ Rain")

    ana.press("Give")
    ana.submit("Confirm")
    expect(gm.log.first).to_contain_text(f"gives “Sabre laser” to {other}")


def test_a_gm_copies_numbered_monsters_from_a_bestiary(party, sqlite_server):
    table, bestiary = party("aube"), sqlite_server.campaign("aube")
    reader = bestiary.invite("Reader")
    bestiary.create("aube", "Droid", hidden=True)
    gm = table.gm
    gm.press("Character")
    gm.press("Copy from another campaign")
    gm.fill({"Your GM’s link to that campaign": reader.link})
    expect(gm.dialog).to_contain_text("This is not a GM’s link.")
    gm.fill({"Your GM’s link to that campaign": bestiary.link})
    gm.fill({"Droid": True, "How many: Droid": "× 2"})
    gm.submit("Copy")
    hidden = [each["name"] for each in table.api.state()["characters"].values() if each.get("hidden")]
    assert sorted(hidden) == ["Droid 1", "Droid 2"]
