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
    expect(gm.dialog.locator(".outlook > .changes tbody tr")).to_have_text([table.names[0], f"PV {left} → {left + 3}"])
    gm.submit("Confirm", {"Reason": "Pas de piège"})

    expect(phone.entry(second).locator(".change")).to_have_text(f"PV {left + 5} → {left + 3}")
    undo = table.api.get("me")["seq"]
    expect(phone.entry(undo).locator(".change")).to_contain_text(f"{left} → {left + 3}")
    expect_same_log(table.api, gm, phone)
    phone.press(f"updated after {undo}")
    expect(phone.dialog.locator(".first-told")).to_contain_text(f"PV left: {left}")


def test_a_phone_shows_every_later_entry_that_is_carried_over_and_one_may_be_struck_out(party):
    table = party("aventures")
    pv = table.api.state()["characters"][table.characters[0]]["sheet"]["pv"]
    blow, later = wound(table, pv - 1), []
    for _ in range(4):
        later += [wound(table, 1), table.api.play("aventures.heal", {"character": table.characters[0], "pv": 1})["seq"]]
    gm = table.seat(table.api, **PHONE)
    gm.go("Log")
    gm.act_on(blow, "Undo")
    gm.dialog.get_by_role("button", name="No other entry is undone").click()
    listed = gm.dialog.locator(".outlook li.carried")
    expect(listed).to_have_count(8)
    for item in listed.all():
        item.scroll_into_view_if_needed()
        expect(item).to_be_in_viewport(ratio=0.9)

    gm.fill({f"Undo entry {later[-1]} too": True})
    expect(gm.dialog.locator(".outlook li.going")).to_have_count(1)
    gm.submit("Confirm", {"Reason": "Pas de piège"})
    assert sent(table.api, "undo") == [("undo", {"entry": blow, "reason": "Pas de piège", "drop": later[-1:]})]
    assert table.api.state()["characters"][table.characters[0]]["sheet"]["pv"] == pv - 1
    expect(gm.entry(later[-1]).locator(".fate")).to_have_text(f"Undone with entry {blow} by MJ: Pas de piège")


def test_a_tick_that_is_confirmed_before_its_preview_comes_still_counts(party):
    table = party("aventures")
    first, second = wound(table, 3), wound(table, 2)
    gm = table.gm
    gm.act_on(first, "Undo")
    gm.fill({"Reason": "Pas de piège"})
    gm.field(f"Undo entry {second} too").evaluate("box => (box.click(), box.form.requestSubmit())")
    expect(gm.entry(second)).to_contain_class("undone")


def test_a_ruling_starts_from_no_members_words(party):
    table = party("aventures")
    roll = table.members[0].play("roll", {"notation": "d20", "label": "MJ tricheur"})["seq"]
    table.members[0].play("contest", {"entry": roll, "reason": "Quel incapable"})
    table.api.play("mask", {"entry": roll, "reason": "Insulte"})
    gm = table.gm
    gm.press("Correct", gm.prompts)
    expect(gm.field("Reason")).to_have_value("")
    gm.fill({"Label": "MJ tricheur, blessé"})
    expect(gm.dialog).to_contain_text(f"This text holds masked words of entry {roll}")
    gm.submit("Confirm", {"Dice": "d20+1", "Label": "MJ tricheur", "Reason": "Bonus oublié"})
    assert sent(table.api, "correct")[0][1]["args"] == {"notation": "d20+1"}


def test_a_blind_roll_that_is_rerolled_can_no_longer_be_contested(party):
    table = party("aventures")
    seq = table.members[0].play("roll", {"notation": "d20"}, visibility="blind")["seq"]
    seat = table.seat(table.members[0])
    expect(seat.button("Contest", seat.entry(seq))).to_be_visible()
    table.api.play("reroll", {"entry": seq, "reason": "Dé cassé"})
    expect(seat.entry(seq)).to_have_text("Your dice fell behind the screen. That roll no longer stands.")


def test_a_preview_that_fails_gives_its_cause_and_a_way_on(party):
    table = party("aventures")
    seq, gm = wound(table, 3), table.gm
    gm.page.route("**/preview?*", lambda route: route.abort(), times=1)
    gm.act_on(seq, "Undo")
    expect(gm.dialog.locator(".ahead .notice")).to_have_text("The server does not answer.")
    expect(gm.button(f"Edit the sheet: {table.names[0]}", gm.dialog)).to_be_visible()
    expect(gm.button("Confirm", gm.dialog)).to_be_disabled()
    gm.press("Try again", gm.dialog)
    expect(gm.button("Confirm", gm.dialog)).to_be_enabled()
    expect(gm.dialog.locator(".outlook > .changes .change")).to_have_count(1)
