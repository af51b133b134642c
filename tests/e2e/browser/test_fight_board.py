"""The fight board, conditions, and a duel's result."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS, sent
from tests.installed import GAMES

IN_SIGHT = """(rows) => rows.every((row) => {
    const { left, bottom } = row.getBoundingClientRect();
    return row.contains(document.elementFromPoint(left + 20, bottom - 2));
})"""
WATCH = """(board) => {
    window.touched = new Set();
    new MutationObserver((changes) => changes.forEach(({ target }) =>
        touched.add((target.parentElement.closest("li") ?? target).dataset?.key))
    ).observe(board, { subtree: true, childList: true, attributes: true, characterData: true });
}"""


def skirmish(party, **secrecy):
    """Two heroes and five goblins in a defined game. They play in the reverse of that order."""
    table, sheet = party("custom"), GAMES.system("custom").pregens[0].sheet
    goblins = [table.api.create("custom", f"Gobelin {number}", sheet, **secrecy) for number in range(1, 6)]
    table.api.play("turns.roll", {"characters": [*table.characters, *goblins]}, dice=list(range(1, 8)))
    table.api.play("turns.next")
    return table, goblins


def strike_down(api, character):
    gauge = api.state()["systems"]["custom"]["game"]["gauges"][0]["name"]
    api.play("custom.gauge", {"character": character, "gauge": gauge, "change": -99})


def row(seat, character):
    return seat.page.locator(f'.board li[data-key="{character}"]')


def test_seven_fighters_fit_a_phone_in_the_order_of_play_and_an_entry_touches_only_its_row(party):
    table, goblins = skirmish(party)
    phone = table.first
    phone.go("Table")
    rows = phone.page.locator(".board li")
    expect(rows.locator(".title")).to_have_text([*(f"Gobelin {n}" for n in range(5, 0, -1)), *table.names[::-1]])
    expect(rows.filter(has=phone.page.locator(".gauge"))).to_have_count(7)
    assert (rows.evaluate_all(IN_SIGHT), phone.page.evaluate(SCROLLS_SIDEWAYS)) == (True, [])

    phone.page.locator(".board").evaluate(WATCH)
    strike_down(table.api, goblins[3])
    expect(row(phone, goblins[3])).to_contain_text("Down")
    assert phone.page.evaluate("[...touched]") == [goblins[3]]


def test_players_see_a_hidden_goblin_down_once_the_turn_has_passed_over_it(party):
    table, goblins = skirmish(party, hidden=True)
    gm, phone = table.gm, table.first
    phone.go("Table")
    strike_down(table.api, goblins[3])
    table.api.play("condition.set", {"character": goblins[3], "name": "Burning"})
    expect(row(gm, goblins[3]).locator(".condition")).to_have_text(["Down", "Burning"])
    expect(row(phone, goblins[3]).locator(".condition")).to_have_text(["Burning"])
    gm.press("Next turn")
    expect(row(phone, goblins[2])).to_have_attribute("aria-current", "true")
    expect(row(phone, goblins[3]).locator(".condition")).to_have_text(["Down", "Burning"])
    expect(phone.page.locator(".strip")).to_contain_text("Gobelin 4 is down")


def test_a_condition_is_added_in_a_few_taps_counts_down_and_is_cleared(party):
    table, goblins = skirmish(party)
    gm, conditions = table.gm, row(table.gm, goblins[4]).locator(".condition")
    gm.press("Add a condition: Gobelin 5")
    gm.press("2", gm.dialog)
    gm.submit("Stunned")
    gm.press("Add a condition: Gobelin 5")
    gm.submit("Add", {"Another condition": "Cursed"})
    expect(conditions).to_have_text(["Stunned 2 rounds", "Cursed"])
    gm.press("Next turn")
    expect(gm.card("Gobelin 5").locator(".condition")).to_have_text(["Stunned 1 round", "Cursed"])
    conditions.first.click()
    gm.press("One round more: Stunned")
    expect(conditions.first).to_have_text("Stunned 2 rounds")
    gm.press("Clear: Cursed")
    expect(conditions).to_have_text(["Stunned 2 rounds"])


def test_everyone_on_stage_and_standing_rolls_in_one_tap(party):
    table, goblins = skirmish(party)
    gm = table.gm
    table.api.play("turns.end")
    table.api.play("character.update", {"character": goblins[0], "offstage": True})
    strike_down(table.api, goblins[1])
    expect(gm.card("Gobelin 2")).to_contain_text("Down")
    gm.press("Turn order")
    gm.press("Nobody")
    expect(gm.dialog.get_by_role("checkbox", checked=True)).to_have_count(0)
    gm.press("Everyone")
    gm.submit("Roll")
    assert set(sent(table.api, "turns.roll")[-1][1]["characters"]) == {*table.characters, *goblins[2:]}


def test_in_a_games_own_combat_those_with_the_initiative_lead_the_board(party):
    table = party("aventures")
    zombie = table.api.create("aventures", "Zombie", GAMES.system("aventures").pregens[0].sheet)
    table.api.play("aventures.start_combat", {"initiative": [zombie]})
    expect(table.gm.page.locator(".board .title")).to_have_text(["Zombie", *sorted(table.names)])


def test_a_gms_phone_shows_a_combat_of_five_above_the_dock_and_then_every_ruling_on_a_contest(party):
    table, hero = party("aventures"), GAMES.system("aventures").pregens[2]
    api, (ysoline, _) = table.api, table.characters
    api.invite("Noé").create("aventures", hero.name, hero.sheet)
    goblins = [api.create("aventures", f"Gobelin {n}", hero.sheet | {"gifts": []}, hidden=True) for n in (1, 2)]
    api.play("aventures.start_combat")
    seq = api.play("aventures.attack", {"character": ysoline, "opponent": goblins[0]}, dice=[90])["seq"]
    gm = table.seat(api, **PHONE)
    rows = gm.page.locator(".board li")
    expect(rows.filter(has=gm.page.locator(".gauge"))).to_have_count(5)
    expect(gm.prompt).to_contain_text("Gobelin 1 to attack")
    expect(gm.page.locator(".strip .verdict")).to_be_in_viewport(ratio=1)
    assert rows.locator(".gauge").evaluate_all(IN_SIGHT)
    row(gm, goblins[1]).locator(".due").press("Enter")
    expect(gm.prompts.get_by_role("group", name="Gobelin 2 to attack")).to_be_focused()

    table.members[0].play("contest", {"entry": seq, "reason": "J’avais l’avantage du terrain. " * 8})
    expect(gm.prompts.locator(".roll")).to_contain_text("facing Gobelin 1")
    expect(gm.button("Undo", gm.prompts)).to_be_in_viewport(ratio=1)
    expect(gm.page.locator(".strip")).to_be_hidden()


def knock_out(table):
    """Gives the duel. The second fighter loses it."""
    api, (ysane, dhorr) = table.api, table.characters
    api.play("character.edit", {"character": dhorr, "patch": {"pv": 1}})
    duel = api.play("aube.start_duel", {"characters": [ysane, dhorr], "first": ysane})["result"]["duel"]
    api.play("aube.attack", {"duel": duel, "character": ysane, "weapon": "Sabre laser"}, dice=[41])
    api.play("aube.defend", {"duel": duel, "character": dhorr, "defence": "esquiver"}, dice=[90])
    return duel


def test_a_knockout_leaves_its_result_and_its_last_turn_until_it_is_put_away(party):
    table = party("aube", turn_hours=48)
    loser = table.second
    duel = knock_out(table)
    panel = loser.page.locator(".panel.duel")
    expect(panel.locator(".turn")).to_have_text(f"{table.names[0]} wins")
    loser.page.reload()
    loser.press("Copy the last turn", panel)
    expect(loser.page.locator(".toast")).to_have_text("Copied: BBCode")
    assert "Esquiver" in loser.clipboard()

    loser.press("Put this duel away")
    with loser.page.expect_response(lambda response: "status=ended" in response.url) as listed:
        loser.page.reload()
    assert [each["id"] for each in listed.value.json()["duels"]] == [duel]
    expect(loser.sheet).to_contain_text("Down")
    expect(panel).to_have_count(0)


def test_at_a_table_everyone_sees_the_result_until_the_next_scene(party):
    table = party("aube")
    knock_out(table)
    panel = table.gm.page.locator(".panel.duel")
    expect(panel.locator(".turn")).to_have_text(f"{table.names[0]} wins")
    table.api.play("scene.start", {"title": "Plus tard"})
    expect(panel).to_have_count(0)
