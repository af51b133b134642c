"""A crowded forum on a phone, and the greeting of a member who comes back to it."""

from playwright.sync_api import expect

from greffier_domain import limits
from tests.e2e.browser.seats import SCROLLS_SIDEWAYS, sent
from tests.server.test_lean import add_crowd, start_duel


def test_a_member_is_greeted_on_their_return_and_finds_anyone_in_the_crowd(party):
    table = party("aube")
    gm, (own, _) = table.api, table.characters
    add_crowd(gm, limits.CHARACTERS_IN_FULL)
    stranger = gm.create("aube", "Zéphyrine")
    phone = table.first
    page, greeting = phone.page, phone.page.get_by_role("region", name="Since your last visit")

    phone.go("Table")
    expect(page.locator(".card")).to_have_count(12)
    page.get_by_label("Find a character").fill("zephy")
    expect(page.locator(".card")).to_have_count(1)
    gm.play("character.edit", {"character": stranger, "patch": {"pv_max": 77}})
    expect(phone.card("Zéphyrine")).to_contain_text("77")
    gm.play("character.edit", {"character": stranger, "patch": {"pv_max": 78}})
    expect(phone.card("Zéphyrine")).to_contain_text("78")

    phone.press("Start a duel")
    expect(phone.dialog.get_by_role("radio")).to_have_count(30)
    phone.dialog.get_by_label("Search: Whom do you challenge?").fill("zephy")
    phone.submit("Confirm", {"Zéphyrine": True})
    assert sent(gm, "aube.start_duel") == [("aube.start_duel", {"characters": [own, stranger]})]
    expect(page.locator(".duel")).to_contain_text("78")

    link = page.url
    page.goto("about:blank")
    gm.play("undo", {"entry": gm.get("state")["seq"], "reason": "Not in this arena"})
    gm.play("character.edit", {"character": own, "patch": {"pv": 3}})
    start_duel(gm, own, stranger)
    page.goto(link)
    for told in ("Not in this arena", "→ 3", "the fight has begun", "to attack Zéphyrine"):
        expect(greeting).to_contain_text(told)
    expect(page).to_have_title("(1) Test · Greffier")
    assert page.evaluate(SCROLLS_SIDEWAYS) == []
    phone.press("Got it")
    expect(greeting).to_have_count(0)

    page.goto("about:blank")
    seq = gm.play("note", {"text": "Nothing to do with them"})["seq"]
    page.goto(link)
    page.wait_for_function(
        "seq => localStorage[Object.keys(localStorage).find(key => /seen/.test(key))] == seq", arg=seq
    )
    expect(greeting).to_have_count(0)
