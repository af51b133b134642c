"""Sheets and cards: what stands beside a value, how they fit a phone and paper, and how they follow the table."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS, sent
from tests.installed import GAMES

MISFITS = """() => {
    const found = [], range = document.createRange();
    for (const root of document.querySelectorAll(".sheet, .stage")) {
        const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const text = texts.currentNode, parent = text.parentElement;
            if (parent.closest(".unseen, svg, .dice .value")) continue;
            const frame = parent.closest("button, .stat, .panel, .stage").getBoundingClientRect();
            for (const word of text.data.matchAll(/\\p{L}+/gu)) {
                range.setStart(text, word.index);
                range.setEnd(text, word.index + word[0].length);
                const boxes = [...range.getClientRects()].filter(({ width }) => width);
                const spills = boxes.some(({ left, right }) => left < frame.left - 1 || right > frame.right + 1);
                if (spills || new Set(boxes.map(({ top }) => top)).size > 1) found.push(word[0]);
            }
        }
    }
    return found;
}"""
WATCH_CARDS = """() => {
    window.redrawn = new Set();
    const note = ({ target }) => redrawn.add((target.parentElement ?? target).closest(".card")?.dataset.key);
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((changes) => changes.forEach(note)).observe(document.querySelector(".cards"), all);
}"""


def drawn(seat):
    expect(seat.page.locator(".sheet").first).to_be_visible()
    expect(seat.page.locator(".sheet[aria-busy=true]")).to_have_count(0)


def open_sheet(gm, name):
    gm.press(name, gm.card(name))
    drawn(gm)


def beside(seat, subject):
    return seat.sheet.get_by_role("group", name=subject)


@pytest.mark.parametrize("game", GAMES.systems)
def test_no_word_breaks_or_spills_on_a_phone_even_with_large_text(party, game):
    table = party(game)
    hero = table.characters[0]
    table.api.play("extra.set", {"character": hero, "name": "Provisions", "maximum": 12})
    if game == "arthurian":
        table.api.play("arthurian.lose_gift", {"character": hero, "gift": "combat"})
    for locale in ("fr-FR", "en-GB"):
        gm = table.seat(table.api, locale=locale, **PHONE)
        for is_sheet in (False, True):
            if is_sheet:
                gm.press(table.names[0], gm.card(table.names[0]))
            drawn(gm)
            for size in ("100%", "150%"):
                gm.page.evaluate("size => document.documentElement.style.fontSize = size", size)
                assert (gm.page.evaluate(MISFITS), gm.page.evaluate(SCROLLS_SIDEWAYS)) == ([], []), (locale, size)


def test_a_vertu_is_lowered_and_restored_and_an_oath_broken_from_beside_them(party):
    table = party("arthurian")
    gm, phone, hero = table.gm, table.first, table.characters[0]
    oath = table.api.state()["characters"][hero]["sheet"]["oaths"][0]["name"]
    open_sheet(gm, table.names[0])
    expect(beside(gm, "Vertus").get_by_role("button")).to_have_text(["Lower a Vertu", "Settle a dilemma"])
    expect(gm.button("Make amends")).to_have_count(0)
    table.api.play("arthurian.lose_vertu", {"character": hero, "vertu": "bravoure", "levels": 1, "reason": "Fuite"})
    expect(phone.sheet).to_contain_text("3 of 4")
    expect(phone.sheet.locator(".beside")).to_have_text(["Give"])
    gm.press("Make amends", beside(gm, "Bravoure"))
    gm.submit("Confirm")
    expect(gm.button("Make amends")).to_have_count(0)
    gm.press("Break this oath", beside(gm, oath))
    gm.submit("Confirm")
    amends, broken = (args for _, args in sent(table.api, "arthurian.make_amends", "arthurian.break_oath"))
    assert (amends["vertu"], broken["oath"]) == ("bravoure", oath)

    gm.press("Start a Quête", gm.stage)
    gm.submit("Confirm", {"Title of the Quête": "Le Cerf blanc"})
    expect(phone.stage).to_contain_text("Quête: Le Cerf blanc")
    expect(gm.button("End the Quête", gm.stage)).to_be_visible()


def test_a_banked_hit_is_played_from_beside_the_bank(party):
    table = party("ardri")
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"murphy": [2, 3]}})
    phone = table.first
    phone.press("Play the 3", beside(phone, "Réussites de Murphy"))
    phone.submit("Roll", {"Domain": "Corps"})
    assert [args["murphy"] for _, args in sent(table.api, "ardri.act")] == [3]


def test_a_spectator_reads_the_specialties_that_its_player_can_roll(party):
    table = party("arthurian")
    spectator = table.seat(table.api.invite("Sam", "spectator"))
    open_sheet(spectator, table.names[0])
    expect(spectator.sheet.locator("p.line").first).to_have_text("Épée (Combat)")
    expect(table.first.sheet.get_by_role("button", name="Épée (Combat)")).to_be_visible()


def test_a_sheet_prints_whole_with_nothing_to_press(party):
    table = party("aventures")
    gear = [{"name": f"Babiole {number}"} for number in range(99)]
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"equipment": gear, "notes": "Fin"}})
    phone = table.first
    phone.page.evaluate("() => void (window.print = () => (window.wasPrinted = true))")
    phone.press("Print")
    assert phone.page.evaluate("window.wasPrinted")
    assert len(re.findall(rb"/Type\s*/Page\b", phone.page.pdf(format="A5"))) > 1
    phone.page.emulate_media(media="print")
    printed = phone.page.locator("body").inner_text()
    assert (printed.split()[1], printed.split()[-1], printed.count("Babiole")) == ("Ysoline", "Fin", 99)
    expect(phone.page.locator(".button:visible, nav:visible")).to_have_count(0)


def test_a_changed_value_is_lit_for_a_moment_and_no_other_card_is_touched(party):
    table = party("aube")
    gm, hero = table.gm, table.characters[0]
    drawn(gm)
    gm.page.evaluate(WATCH_CARDS)
    gm.page.clock.install()
    gm.page.clock.pause_at(gm.page.evaluate("Date.now() / 1000 + 1"))
    table.api.play("character.edit", {"character": hero, "patch": {"pv": 3}})
    lit = gm.page.locator(".gauge:has(.glow)")
    expect(gm.card(table.names[0])).to_contain_text("PV 3")
    gm.page.clock.run_for(500)
    expect(lit).to_have_text(["PV 3 / 40"])
    gm.page.clock.run_for(2000)
    expect(lit).to_have_count(0)
    assert gm.page.evaluate("[...redrawn]") == [hero]


def test_a_players_sheet_comes_and_changes_with_no_request_of_its_own(party):
    table = party("aventures")
    asked = []

    def listen(page):
        page.on("request", lambda request: "/layouts" in request.url and asked.append(request.url))
        page.on("websocket", lambda link: link.on("framesent", lambda sent: '"watch"' in sent and asked.append(sent)))

    phone = table.seat(table.members[0], prepare=listen, **PHONE)
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"pv": 3}})
    expect(phone.sheet).to_contain_text("PV 3")
    phone.go("Table")
    expect(phone.card(table.names[0])).to_contain_text("PV 3")
    assert asked == []


def test_a_sheet_that_is_hidden_in_mid_play_leaves_the_screen(party):
    table = party("aventures")
    other = table.second
    other.go("Table")
    open_sheet(other, table.names[0])
    expect(other.sheet).to_contain_text("Épée bâtarde")
    table.api.play("character.update", {"character": table.characters[0], "hidden": True})
    expect(other.sheet).to_contain_text("This sheet is hidden from the players.")
    expect(other.sheet).not_to_contain_text("Épée bâtarde")


def test_a_replay_marks_on_cards_and_sheets_what_its_entry_moved(party):
    table = party("aube")
    gm, who = table.gm, {"character": table.characters[0]}
    table.api.play("extra.set", who | {"name": "Or", "value": 7})
    wound = table.api.play("character.edit", who | {"patch": {"pv": 31}})["seq"]
    table.api.play("extra.change", who | {"name": "Or", "amount": -2})
    table.api.play("note", {"text": "Bonsoir"})
    gm.go("Archives")
    gm.press("Replay")
    gm.page.get_by_role("slider").fill(str(wound))
    marked = gm.page.locator(".sheet .just-moved")
    expect(marked).to_have_text(["PV 40 → 31 / 40"])
    open_sheet(gm, table.names[0])
    expect(marked).to_have_text(["PV 40 → 31 / 40"])
    gm.press("Next entry")
    expect(marked).to_have_text(["Or 7 → 5"])
    gm.press("Next entry")
    expect(marked).to_have_count(0)
