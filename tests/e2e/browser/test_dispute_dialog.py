"""The dispute dialog, a sheet's history and the replay's rows."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS, sent

ROWS = ".outlook > .changes tbody tr"


def contested_hit(table):
    """Ysoline hits Anselme, who has 7 PV, for 5 + 1. He is then healed by 4."""
    ysoline, anselme = table.characters
    attack = {"character": ysoline, "opponent": anselme, "weapon": "Épée bâtarde"}
    seq = table.api.play("aventures.attack", attack, dice=[31])["seq"]
    table.api.play("aventures.damage", {"character": ysoline}, dice=[5])
    table.api.play("aventures.heal", {"character": anselme, "pv": 4})
    table.members[1].play("contest", {"entry": seq, "reason": "J’étais à couvert"})
    return seq


def rule(seat, choice):
    seat.dialog.get_by_role("radio", name=choice).check()


def test_the_gm_compares_rulings_in_one_dialog_and_sends_the_last(party):
    table = party("aventures")
    seq, gm = contested_hit(table), table.gm
    gm.press("Undo", gm.prompts)
    expect(gm.dialog.locator(".plea")).to_have_text("Eudes contests thisJ’étais à couvert")
    expect(gm.dialog.locator(ROWS)).to_have_text(["Anselme Brûlegivre", "PV 5 → 7"])
    expect(gm.dialog.locator(".fates header .badge")).to_have_text(["Undone too", "Kept, with new totals"])
    gm.fill({"Reason": "Pas de couvert", f"Undo entry {seq + 2} too": True})
    expect(gm.dialog.locator(".tally")).to_contain_text("2 other entries are undone.")

    rule(gm, "Reroll")
    expect(gm.dialog.locator(ROWS)).to_have_text(["Anselme Brûlegivre", "PV 5 → new dice"])
    expect(gm.dialog.locator(".fates header .badge").first).to_have_text("Undone if the dice require it")
    expect(gm.field(f"Undo entry {seq + 2} too")).not_to_be_checked()

    rule(gm, "Uphold")
    expect(gm.dialog.locator(".outlook")).to_contain_text("No value changes.")
    gm.submit("Uphold")
    assert sent(table.api, "uphold", "undo", "reroll") == [("uphold", {"entry": seq, "reason": "Pas de couvert"})]


def test_an_entry_that_is_kept_is_quoted_with_its_new_totals(party):
    table = party("aventures")
    first, _ = (table.api.play("aventures.wound", {"character": table.characters[1], "pv": pv}) for pv in (3, 2))
    table.gm.act_on(first["seq"], "Undo")
    expect(table.gm.dialog.locator(".carried .change")).to_have_text(["PV 7 → 5"])


def test_a_dependant_that_the_gm_has_not_seen_is_never_agreed_to(party):
    table = party("aventures")
    ysoline, anselme = table.characters
    seq = table.api.play("aventures.attack", {"character": ysoline, "opponent": anselme}, dice=[31])["seq"]
    gm, held = table.gm, []
    gm.act_on(seq, "Undo")
    expect(gm.dialog.locator(".tally")).to_contain_text("No other entry is undone.")
    gm.page.route("**/preview?*", lambda route: held.append(route))
    damage = table.api.play("aventures.damage", {"character": ysoline})["seq"]
    gm.fill({"Reason": "Hors de portée"})
    gm.press("Confirm", gm.dialog)
    expect(gm.dialog.get_by_role("alert")).to_contain_text("The consequences have changed in the meantime.")
    assert sent(table.api, "undo") == []
    gm.page.unroute("**/preview?*")
    expect(gm.dialog.locator("li.going")).to_have_count(1)
    gm.submit("Confirm")
    assert sent(table.api, "undo")[0][1]["drop"] == [damage]


def test_the_dialog_fits_a_phone_with_large_text(party):
    table = party("aventures")
    contested_hit(table)
    gm = table.visit(table.api.link, **PHONE, locale="fr-FR")
    gm.press("Relancer", gm.prompts)
    expect(gm.dialog.locator(".fates > li")).to_have_count(2)
    gm.page.evaluate("document.documentElement.style.fontSize = '150%'")
    assert gm.page.evaluate(SCROLLS_SIDEWAYS) == []
    cut = "spans => spans.filter(span => span.scrollWidth > span.clientWidth).length"
    assert gm.dialog.locator(".rulings label span").evaluate_all(cut) == 0


def test_the_replay_shows_what_its_entry_changed(party):
    table = party("aventures")
    seq = contested_hit(table)
    seat = table.seat(table.members[0])
    seat.go("Archives")
    seat.button("Replay").first.click()
    number, rows = seat.page.get_by_label("Go to entry"), seat.page.locator(".what-moved tr")
    number.fill(str(seq + 1))
    number.press("Enter")
    expect(rows).to_have_text(["Anselme Brûlegivre", "PV 7 → 1"])
    seat.press("Next entry")
    expect(rows).to_have_text(["Anselme Brûlegivre", "PV 1 → 5"])
    seat.press("Next entry")
    expect(seat.page.locator(".what-moved")).to_contain_text("No value changed.")


def test_the_strip_shows_only_the_net_effect_of_a_correction(party):
    table = party("aventures")
    seq = table.api.play("aventures.wound", {"character": table.characters[1], "pv": 3})["seq"]
    table.api.play("correct", {"entry": seq, "args": {"pv": 1}, "reason": "Une égratignure"})
    strip = table.first.page.locator(".strip")
    expect(strip.locator(".gist")).to_have_text(["Anselme Brûlegivre · PV 4 → 6"])
    expect(strip).to_contain_text("Net effect of the ruling")


def test_a_mistake_in_a_correction_shows_beside_its_field(party):
    table = party("aventures")
    seq, gm = table.api.play("roll", {"notation": "d20"})["seq"], table.gm
    gm.act_on(seq, "Correct")
    gm.fill({"Dice": "d20+"})
    expect(gm.field("Dice")).to_have_attribute("aria-invalid", "true")
    expect(gm.button("Confirm", gm.dialog)).to_be_disabled()
    gm.submit("Confirm", {"Dice": "d20+1", "Reason": "Bonus oublié"})
    assert sent(table.api, "correct")[0][1]["args"] == {"notation": "d20+1"}
