"""What any game gets: extra gauges, saved rolls and a turn order."""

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
