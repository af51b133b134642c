"""The log and the dock: what an entry shows, and what it costs."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS

LABELS = "dice => dice.map(die => die.ariaLabel)"
WATCH_THE_LOG = """() => {
    window.touched = [];
    const note = ({ target, addedNodes, removedNodes }) => {
        const nodes = target.matches?.(".entries") ? [...addedNodes, ...removedNodes] : [target];
        touched.push(...nodes.map((node) => (node.parentElement?.closest(".entry") ?? node).dataset?.key));
    };
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((changes) => changes.forEach(note)).observe(document.querySelector(".pages"), everything);
}"""


def act(table, dice):
    sheet = {"force": 7, "esprit": 5, "intention": 5}
    hero = table.api.create("ardri", f"Héros {dice}", sheet, hidden=False)
    return table.api.play("ardri.act", {"character": hero, "characteristic": "force"}, dice=dice)["seq"]


def test_each_die_shows_its_own_verdict_by_a_seal_and_to_a_screen_reader(party):
    table = party("ardri")
    dice = table.gm.entry(act(table, [7, 12, 2])).locator(".die")
    expect(dice.locator(".seal")).to_have_count(3)
    assert dice.evaluate_all(LABELS) == ["7 (d12), hit", "12 (d12), missed", "2 (d12), hit"]
    hit, missed, _ = dice.locator(".seal path").evaluate_all("signs => signs.map(sign => sign.getAttribute('d'))")
    assert hit != missed


@pytest.mark.parametrize(("motion", "expected"), [("no-preference", "tumble"), ("reduce", "none")])
def test_only_a_new_roll_lands_and_a_critical_is_a_moment(party, motion, expected):
    table = party("ardri")
    earlier = act(table, [7, 12, 2])
    gm = table.seat(table.api, reduced_motion=motion)
    expect(gm.entry(earlier).locator(".die").first).to_have_css("animation-name", "none")
    critical = gm.entry(act(table, [2, 2, 2]))
    expect(critical.locator(".die").first).to_have_css("animation-name", expected)
    expect(gm.page.locator(".entries .moment")).to_have_text(["Critical"])


def test_an_incoming_entry_touches_no_other_row_and_a_phone_draws_no_log_out_of_sight(party):
    table = party("ardri")
    gm, phone = table.gm, table.first
    expect(gm.log).to_have_count(len(table.api.entries()))
    gm.page.evaluate(WATCH_THE_LOG)
    seq = table.members[1].play("roll", {"notation": "2d6"})["seq"]
    expect(gm.entry(seq)).to_be_visible()
    assert gm.page.evaluate("touched") == [str(seq)]

    expect(phone.page.locator(".strip .die")).to_have_count(2)
    expect(phone.log).to_have_count(0)
    phone.page.locator(".strip button").tap()
    expect(phone.entry(seq)).to_be_in_viewport()


@pytest.mark.parametrize("text", ["100%", "150%"])
def test_the_dock_leaves_most_of_a_phone_to_the_sheet(party, text):
    table = party("aventures")
    hero, foe = table.characters
    phone = table.first
    phone.page.evaluate("size => document.documentElement.style.fontSize = size", text)
    table.api.play("aventures.start_combat", {})
    table.api.play("request", {"command": {"type": "aventures.test", "args": {"character": hero, "stat": "mental"}}})
    table.api.play("aventures.attack", {"character": foe, "opponent": hero, "damage": "1d6"}, dice=[30])
    expect(phone.prompts.locator(".queue .button")).to_have_text(["Answer", "Attack"])
    expect(phone.page.locator(".strip .who")).to_be_in_viewport()
    assert phone.page.locator(".dock").bounding_box()["height"] <= 0.41 * PHONE["viewport"]["height"]
    assert phone.page.evaluate(SCROLLS_SIDEWAYS) == []


def test_in_a_replay_the_strip_shows_the_current_entry_and_not_the_last_roll(party):
    table = party("ardri")
    act(table, [7, 12, 2])
    note = table.api.play("note", {"text": "La nuit tombe"})["seq"]
    act(table, [1, 2, 3])
    phone = table.first
    phone.go("Log")
    phone.act_on(note, "Replay from here")
    phone.go("Sheet")
    expect(phone.page.locator(".strip")).to_have_text("MJ: La nuit tombe")


def test_a_forum_copy_reaches_the_clipboard_before_its_text_has_come(party):
    """WebKit refuses a write that starts after the tap."""
    table = party("ardri")
    gm, held = table.gm, []
    seq = act(table, [7, 12, 2])
    gm.page.evaluate("() => { navigator.clipboard.write = async ([item]) => { window.item = item; }; }")
    gm.page.route("**/log?*", lambda route: held.append(route))
    with gm.page.expect_request("**/log?*"):
        gm.press("Copy for a forum", gm.entry(seq))
    gm.page.wait_for_function("() => window.item")
    held[0].continue_()
    assert "7, 12, 2" in gm.page.evaluate("async () => (await item.getType('text/plain')).text()")
