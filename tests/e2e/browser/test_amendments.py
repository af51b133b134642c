"""What a GM is shown before an amendment, and what every screen reads after it."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, expect_same_log, sent


def wound(table, pv, who=0):
    return table.api.play("aventures.wound", {"character": table.characters[who], "pv": pv})["seq"]


def test_a_later_total_moves_on_every_open_screen_and_its_first_telling_is_one_tap_away(party):
    table = party("aventures")
    first, second = wound(table, 3), wound(table, 2)
    left = table.api.state()["characters"][table.characters[0]]["sheet"]["pv"]
    gm, phone = table.gm, table.first
    phone.go("Log")
    gm.act_on(first, "Undo")
    expect(gm.dialog.locator(".change")).to_have_text([f"{table.names[0]} — PV: {left} → {left + 3}"])
    gm.submit("Confirm", {"Reason": "Pas de piège"})

    expect(phone.entry(second).locator(".story")).to_contain_text(f"PV left: {left + 3}")
    expect(phone.entry(second + 1).locator(".change")).to_contain_text(f"{left} → {left + 3}")
    expect_same_log(table.api, gm, phone)
    phone.press(f"updated after {second + 1}")
    expect(phone.dialog.locator(".first-told")).to_contain_text(f"PV left: {left}")


def test_a_phone_shows_every_dependant_and_one_may_be_kept(party):
    table = party("aventures")
    pv = table.api.state()["characters"][table.characters[0]]["sheet"]["pv"]
    blow, dependants = wound(table, pv - 1), []
    for _ in range(4):
        dependants += [
            wound(table, 1),
            table.api.play("aventures.heal", {"character": table.characters[0], "pv": 1})["seq"],
        ]
    gm = table.seat(table.api, **PHONE)
    gm.go("Log")
    gm.act_on(blow, "Undo")
    gm.dialog.get_by_role("button", name="8 other entries are undone").click()
    listed = gm.dialog.locator(".outlook .notice li")
    expect(listed).to_have_count(8)
    for item in listed.all():
        item.scroll_into_view_if_needed()
        expect(item).to_be_in_viewport(ratio=0.9)

    gm.fill({f"Keep entry {dependants[0]}, with its dice": True})
    expect(listed).to_have_count(7)
    gm.submit("Confirm", {"Reason": "Pas de piège"})
    [(_, args)] = sent(table.api, "undo")
    assert (args["keep"], args["drop"]) == (dependants[:1], dependants[1:])


def test_a_preview_that_fails_gives_its_cause_and_a_way_on(party):
    table = party("aventures")
    seq, gm = wound(table, 3), table.gm
    gm.page.route("**/preview?*", lambda route: route.abort(), times=1)
    gm.act_on(seq, "Undo")
    expect(gm.dialog.locator(".ahead .notice")).to_have_text("The server does not answer.")
    expect(gm.button(f"Edit the sheet: {table.names[0]}", gm.dialog)).to_be_visible()
    gm.press("Try again", gm.dialog)
    expect(gm.dialog.locator(".change")).to_have_count(1)
