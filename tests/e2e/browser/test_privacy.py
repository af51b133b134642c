"""Taking words down from the browser, while other screens are open."""

import re

from playwright.sync_api import expect

from tests.serving import ADMIN_KEY, greffier


def expect_nowhere(seat, words):
    expect(seat.page.locator("body")).not_to_contain_text(words)


def test_a_note_is_masked_shown_again_and_erased_and_an_open_phone_follows(party):
    table = party("ardri")
    seq = table.members[0].play("note", {"text": "Bande de navets"})["seq"]
    gm, phone = table.gm, table.second
    phone.go("Log")
    expect(phone.entry(seq)).to_contain_text("navets")

    gm.act_on(seq, "Mask the text")
    expect(gm.dialog).to_contain_text("The text is kept, and you can show it again.")
    gm.submit("Confirm", {"Reason": "Insulte"})
    expect(phone.entry(seq)).to_contain_text("Élodie: […]")
    expect(gm.entry(seq)).to_contain_text(re.compile("navets.*masked from players"))

    gm.act_on(seq, "Show the text again")
    expect(phone.entry(seq)).to_contain_text("navets")

    gm.act_on(seq, "Erase the text")
    expect(gm.dialog).to_contain_text("It leaves the automatic backups too, but not earlier exports")
    gm.submit("Confirm", {"Reason": "Insulte"})
    for seat in (gm, phone):
        expect(seat.entry(seq)).to_contain_text("Élodie: [erased text]")
        expect_nowhere(seat, "navets")


def test_a_player_exports_their_file_then_leaves_and_is_forgotten(party, tmp_path):
    table = party("ardri")
    table.members[0].play("roll", {"notation": "d6", "character": table.characters[0]})
    gm, phone = table.gm, table.first
    phone.go("Backstage")
    with phone.page.expect_download() as download:
        phone.press("Export my file")
    assert "The dice of 1 roll" in greffier("verify", download.value.path()).stdout

    phone.press("Leave and erase me")
    expect(phone.dialog).to_contain_text("Their rolls and the sheets’ values stay")
    phone.press("Confirm", phone.dialog)
    for seat in (gm, phone):
        expect_nowhere(seat, "Élodie")
        expect_nowhere(seat, table.names[0])
    assert "Élodie" not in phone.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    expect(phone.page.get_by_role("status")).to_have_text("Your name and your words are erased.")
    expect(gm.log.first).to_contain_text("A former member erases a name and its words")
    expect(gm.card("Nameless character")).to_be_visible()
    expect_nowhere(gm, "[…")
    expect(gm.log.locator(".badge:not(.assurance)")).to_have_count(0)


def test_a_host_deletes_a_campaign_by_typing_its_name(party, visit, sqlite_server):
    table = party("ardri")
    name = f"Brumes {table.api.campaign}"
    table.api.play("campaign.configure", {"name": name})
    phone, host = table.first, visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}")
    host.press("Delete", host.page.get_by_role("listitem").filter(has_text=name))
    host.dialog.get_by_role("textbox").fill("Brumes")
    host.press("Delete", host.dialog)
    assert table.api.request("GET", "state").status_code == 200
    host.dialog.get_by_role("textbox").fill(name)
    host.submit("Delete")
    expect_nowhere(host, name)
    expect_nowhere(phone, table.names[0])
    assert table.api.request("GET", "state").status_code == 404
