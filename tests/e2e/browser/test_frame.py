"""The table's frame, and the code that it loads on demand."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, sent
from tests.serving import Server, eventually

TAB_LABELS_APART = """() => {
    const boxes = [...document.querySelectorAll(".tabs button")].map((tab) => {
        const label = new Range();
        label.selectNode([...tab.childNodes].find((node) => node instanceof Text));
        return label.getBoundingClientRect();
    });
    return boxes.slice(1).map((box, rank) => box.left - boxes[rank].right > 4 && box.right <= innerWidth);
}"""
FORMS_HAVE_COME = """() => {
    const links = document.querySelectorAll("link[rel=modulepreload], link[rel=stylesheet]");
    const files = [...links].map(({ href }) => href);
    const hasCome = (file) => performance.getEntriesByName(file).length;
    return files.some((file) => file.includes("/forms-")) && files.every(hasCome);
}"""
NOTE_MOTION = """() => {
    window.moved = [];
    for (const start of ["transitionrun", "animationstart"])
        addEventListener(start, ({ target }) => moved.push(target.className));
}"""


@pytest.mark.parametrize("locale", ["fr-FR", "en-GB"])
def test_six_tabs_keep_apart_on_a_phone_with_large_text(party, locale):
    table = party("aube")
    phone = table.seat(table.members[0], locale=locale, **PHONE)
    phone.page.evaluate("document.documentElement.style.fontSize = '150%'")
    assert phone.page.evaluate(TAB_LABELS_APART) == [True] * 5


def test_a_gauge_slides_unless_its_reader_wants_less_motion(party):
    table = party("aube")
    calm, lively = table.first, table.seat(table.members[0], reduced_motion="no-preference", **PHONE)
    for seat in (calm, lively):
        expect(seat.sheet).to_contain_text("PV 40")
        seat.page.evaluate(NOTE_MOTION)
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"pv": 3}})
    expect(calm.sheet).to_contain_text("PV 3 ")
    lively.page.wait_for_function("() => moved.includes('bar')")
    assert calm.page.evaluate("moved") == []


def test_a_dialog_that_is_tapped_twice_while_its_code_comes_opens_once(party):
    gm, held = party("ardri").gm, []
    gm.page.route("**/static/access-*.js", lambda route: held.append(route))
    for _ in range(2):
        gm.button("Invite").press("Enter")
    eventually(lambda: gm.page.evaluate("true") and held)[0].continue_()
    expect(gm.dialog.get_by_label("Invite link")).to_be_visible()
    gm.press("Close", gm.dialog)
    expect(gm.page.locator("dialog")).to_have_count(0)


def test_a_form_that_is_opened_offline_waits_for_the_link(party, new_store):
    with Server(new_store("sqlite")) as server:
        table = party("ardri", server)
        gm = table.gm
        gm.page.wait_for_function(FORMS_HAVE_COME)
        server.kill()
        gm.press("Roll dice")
        expect(gm.dialog).to_contain_text("this form will open as soon as the link is back")
        server.start()
        gm.submit("Roll", {"Dice": "2d6"})
        assert sent(table.api, "roll") == [("roll", {"notation": "2d6"})]


def test_a_keyboard_skips_to_the_move_or_to_the_log(party):
    table = party("aventures")
    table.api.play("aventures.start_combat", {})
    gm = table.gm
    expect(gm.prompt).to_be_visible()
    expect(gm.button("Skip to the move")).not_to_be_in_viewport()
    gm.page.keyboard.press("Tab")
    expect(gm.button("Skip to the move")).to_be_in_viewport()
    gm.page.keyboard.press("Enter")
    expect(gm.prompts.locator(".prompt")).to_be_focused()
    gm.button("Skip to the log").press("Enter")
    expect(gm.page.get_by_role("group", name="Entries")).to_be_focused()
