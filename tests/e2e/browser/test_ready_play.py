"""A ready game, played by tapping."""

import re

from playwright.sync_api import expect

from greffier_games.custom.ready.whole import written
from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS


def test_a_skill_is_found_and_rolled_and_each_follow_up_comes_to_whoever_must_answer(visit, sqlite_server, axe):
    api, data = sqlite_server.campaign("custom", entered_dice=True), written("horror", "en")
    api.play("custom.define", {"game": data["game"]})
    sheets, ana = {each["name"]: each["sheet"] for each in data["pregens"]}, api.invite("Ana")
    odile, zealot = (
        ana.create("custom", "Odile", sheets["Odile Verne"]),
        api.create("custom", "Zealot", sheets["Hooded zealot"]),
    )
    player = visit(ana.link, **PHONE)

    def choose(label):
        player.prompts.get_by_role("button", name=re.compile(f"^{label}")).click()

    player.page.get_by_role("searchbox", name="Search Skills").fill("notic")
    expect(player.button("Accounts", player.sheet)).to_have_count(0)
    player.press("Noticing", player.sheet)
    player.fill({"Bonus dice": 1})
    expect(player.dialog.locator(".chance")).to_contain_text("84%")
    player.submit("Roll", {"Bonus dice": 0}, dice="64")
    expect(player.prompt).to_have_text("Odile — Check: Failure")
    player.page.evaluate(axe)
    assert (player.page.evaluate(AXE_FINDINGS), player.page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])
    choose("Spend luck")
    expect(player.sheet.locator(".stat", has_text="Luck")).to_contain_text("46")

    blow = {"character": zealot, "opponent": odile, "test": "Strike", "item": "Curved knife"}
    struck = api.play("custom.test", blow, dice=[30])["seq"]
    expect(player.prompts.get_by_role("button", name="Dodge")).to_contain_text("35%")
    choose("Take the blow")
    expect(player.sheet.locator(".gauge", has_text="HP")).to_contain_text(re.compile(r"[6-9]\s/\s11"))
    api.play("undo", {"entry": struck, "reason": "Out of reach", "drop": [struck + 1]})
    expect(player.sheet.locator(".gauge", has_text="HP")).to_contain_text("11 / 11")
