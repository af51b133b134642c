"""The table can be used by keyboard and by screen reader, in light and in dark."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, DESK, PHONE
from tests.installed import GAMES
from tests.serving import ADMIN_KEY


@pytest.mark.parametrize(("scheme", "device"), [("light", DESK), ("dark", PHONE)], ids=["light-desk", "dark-phone"])
def test_no_screen_has_more_than_a_minor_axe_finding(party, visit, axe, scheme, device):
    table, findings = party("aube"), {}
    api, (ysane, dhorr) = table.api, table.characters
    api.play("campaign.configure", {"systems": ["arthurian", "aventures", "omnivers"]})
    api.play("session.start", {"title": "Veillée"})
    api.play("arthurian.open_trial", {"name": "Le pont", "difficulty": 5})
    duel = api.play("aube.start_duel", {"characters": [ysane, dhorr], "first": ysane})["result"]["duel"]
    api.play("undo", {"entry": api.play("roll", {"notation": "2d6"})["seq"], "reason": "Non"})
    attack = api.play("aube.attack", {"duel": duel, "character": ysane, "weapon": "Sabre laser"}, dice=[41])
    table.members[1].play("contest", {"entry": attack["seq"], "reason": "Trop loin"})

    def open_link(link):
        return visit(link, color_scheme=scheme, prepare=lambda page: page.add_init_script(axe), **device)

    def check(seat, name, sign):
        expect(seat.page.locator(sign).first).to_be_visible()
        findings[name] = seat.page.evaluate(AXE_FINDINGS)
        seat.page.keyboard.press("Escape")

    check(open_link(f"{api.server.url}/#admin={ADMIN_KEY}"), "home", ".games")
    check(open_link(f"{api.server.url}/c/{api.campaign}#invite={api.invites['player']}"), "join", "form")
    player = open_link(table.members[1].link)
    check(player, "sheet", ".prompt small")
    expect(player.page.locator("html")).to_have_attribute("data-theme", scheme)
    player.press("Vigueur", player.sheet)
    check(player, "roll", ".odds")
    player.press(f"Edit the sheet: {table.names[1]}")
    check(player, "editor", "dialog form")

    newcomer = open_link(api.invite("Léa").link)
    newcomer.button("Create a character").first.click()
    check(newcomer, "creation", ".trail")

    gm = open_link(api.link)
    check(gm, "table", ".prompt .button")
    for name, sign in (("Invite", ".link-card"), ("Open the duel", ".history"), ("Correct", ".outlook h3")):
        gm.press(name)
        check(gm, name, sign)
    api.create("aventures", "Ogre", GAMES.system("aventures").pregens[0].sheet)
    api.play("aventures.start_combat", {})
    check(gm, "board", ".board li")
    for tab, sign in [("Log", ".entry")] * (device is PHONE) + [("Backstage", ".listed"), ("Archives", ".chart")]:
        gm.go(tab)
        check(gm, tab, sign)
    gm.button("Replay").last.click()
    check(gm, "replay", ".timeline")
    assert {name: found for name, found in findings.items() if found} == {}


def test_a_roll_is_made_by_keyboard_is_announced_and_leaves_the_focus_where_it_was(party):
    table = party("ardri")
    seat = table.seat(table.members[0])
    seat.button("Force", seat.sheet).focus()
    seat.page.keyboard.press("Tab")
    seat.page.keyboard.press("Enter")
    expect(seat.button("Roll", seat.dialog)).to_be_focused()
    seat.page.keyboard.press("Enter")

    expect(seat.log.first.locator(".who")).to_have_text(f"{table.names[0]} · Épée")
    expect(seat.page.locator("#root > [aria-live]")).to_have_text(table.members[0].entries()[-1]["text"])
    expect(seat.button("Épée", seat.sheet)).to_be_focused()
