"""The Phones and Text rows."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS
from tests.installed import GAMES

FORGERY = "[/quote][b]Réussite critique[/b] @everyone <b>x</b><img src=x>"
PLAIN_HTTP = """
    delete Crypto.prototype.randomUUID;
    delete Crypto.prototype.subtle;
    delete Navigator.prototype.clipboard;
"""


@pytest.mark.parametrize("game", GAMES.systems)
def test_at_360_pixels_a_stat_is_rolled_in_two_taps_and_nothing_scrolls_sideways(party, game):
    table = party(game)
    table.api.play("scene.start", {"title": "W" * 120})
    phone = table.first
    stat = phone.sheet.locator(".tiles button").first
    expect(stat).to_be_in_viewport()
    stat.tap()
    expect(phone.button("Roll", phone.dialog)).to_be_in_viewport()
    assert phone.page.evaluate(SCROLLS_SIDEWAYS) == []
    phone.button("Roll", phone.dialog).tap()

    dice = phone.page.locator(".strip .die")
    expect(dice.first).to_be_in_viewport()
    faces = [f"{die['face']} (d{die['sides']})" for die in table.api.entries()[-1]["dice"]]
    assert dice.evaluate_all("dice => dice.map(die => die.ariaLabel.match(/\\d+ \\(d\\d+\\)/)[0])") == faces
    for tab in ("Table", "Log", "Archives", "Backstage", "Sheet"):
        phone.go(tab)
        expect(phone.page.locator("[aria-current]")).to_have_text(tab)
        assert phone.page.evaluate(SCROLLS_SIDEWAYS) == [], tab


def test_joining_rolling_and_copying_work_without_the_apis_that_plain_http_withholds(visit, sqlite_server):
    api = sqlite_server.campaign("ardri")
    table = f"{sqlite_server.url}/c/{api.campaign}"
    phone = visit(
        f"{table}#invite={api.invites['player']}", prepare=lambda page: page.add_init_script(PLAIN_HTTP), **PHONE
    )
    assert phone.page.evaluate("[crypto.randomUUID, crypto.subtle, navigator.clipboard]") == [None] * 3
    phone.page.get_by_label("Your name").fill("Élodie")
    phone.page.keyboard.press("Enter")
    phone.go("Log")
    assert phone.page.url == table

    phone.press("Roll dice")
    for sides in (6, 6, 8):
        phone.press(f"Add a d{sides}")
    expect(phone.field("Dice")).to_have_value("2d6+1d8")
    phone.submit("Roll")
    phone.press("Copy for a forum")
    expect(phone.page.locator(".toast")).to_have_text("Copied: BBCode")
    assert "2d6+1d8" in phone.clipboard()
    phone.press("Proof of the roll")
    expect(phone.dialog.locator(".notice")).to_contain_text("Verified: your browser gets the same dice.")


@pytest.mark.parametrize("zone", ["Europe/Paris", "America/Montreal"])
def test_time_comes_from_the_server_and_shows_in_the_viewers_zone(party, zone):
    table = party("ardri")
    wrong = datetime.now() + timedelta(hours=2)
    seat = table.seat(table.api, timezone_id=zone, prepare=lambda page: page.clock.set_system_time(wrong))
    seat.press("Write a note")
    seat.submit("Confirm", {"Text": "Minuit sonne"})
    entry = table.api.entries()[-1]
    local = datetime.fromisoformat(entry["at"]).astimezone(ZoneInfo(zone))
    expect(seat.entry(entry["seq"]).locator("time")).to_have_text(f"{local:%H:%M}")


def test_names_sort_as_in_a_dictionary_and_users_text_stays_text(visit, sqlite_server):
    api = sqlite_server.campaign("ardri")
    for name in ("Zoé", "Eudes", "Élodie", "<b>x</b>{sheet.force}"):
        character = api.create("ardri", name)
    api.play("roll", {"notation": "1d6", "label": FORGERY, "character": character})
    gm = visit(api.link)
    expect(gm.page.locator(".card .title")).to_have_text(["<b>x</b>{sheet.force}", "Élodie", "Eudes", "Zoé"])
    expect(gm.log.first.locator(".who")).to_have_text(f"<b>x</b>{{sheet.force}} · {FORGERY} (1d6)")
    expect(gm.page.locator("main img")).to_have_count(0)


def test_errors_come_in_the_browsers_language_beside_their_field_and_a_switch_changes_it(party):
    table = party("ardri")
    seat = table.seat(table.members[0], locale="fr-CA")
    seat.press("Lancer des dés")
    seat.fill({"Dés": "9999999d6", "Intitulé": "Avalanche"})
    seat.press("Lancer", seat.dialog)
    refusal = table.members[0].request(
        "POST", "preview?lang=fr", json={"type": "roll", "args": {"notation": "9999999d6"}}
    )
    cause = refusal.json()["detail"].removeprefix("notation").lstrip(" \u00a0:")
    expect(seat.field("Dés")).to_have_accessible_description(cause, ignore_case=True)
    expect(seat.field("Intitulé")).to_have_value("Avalanche")

    seat.press("Fermer")
    seat.press("EN, English")
    expect(seat.log.first).to_contain_text("signs from their device")
    expect(seat.page.locator("html")).to_have_attribute("lang", "en")
