"""The forms of commands: they follow the table, and the everyday ones are designed."""

import re
from functools import partial

from playwright.sync_api import expect

from tests.e2e.browser.seats import SCROLLS_SIDEWAYS, sent


def open_trial(table, difficulty):
    return table.api.play("arthurian.open_trial", {"name": "Le pont", "difficulty": difficulty})["result"]["trial"]


def test_an_open_form_follows_its_move_and_closes_with_a_word_when_that_is_gone(party):
    table = party("arthurian")
    api, phone, (own, other), trial = table.api, table.first, table.characters, open_trial(table, 5)
    level = api.state()["characters"][own]["sheet"]["gifts"]["prouesse"]
    phone.press("Sacrifice", phone.prompts)
    phone.fill({"Gift": "Prouesse"})
    expect(phone.dialog.locator(".awaited-move")).to_contain_text("0 Succès of 5")
    expect(phone.dialog.locator(".most")).to_have_text(f"Up to {level}")

    api.play("arthurian.sacrifice", {"character": other, "trial": trial, "gift": "combat", "levels": 1})
    api.play("arthurian.lose_gift", {"character": own, "gift": "prouesse"})
    expect(phone.dialog.locator(".awaited-move")).to_contain_text("1 Succès of 5")
    expect(phone.dialog.locator(".most")).to_have_text(f"Up to {level - 1}")

    api.play("arthurian.close_trial", {"trial": trial})
    expect(phone.page.locator("dialog")).to_have_count(0)
    expect(phone.page.locator(".toast")).to_have_text(re.compile("no longer open|has ended in the meantime"))
    assert trial not in phone.page.locator("body").inner_text()


def test_a_form_that_ends_its_own_move_closes_without_a_word(party):
    table = party("arthurian")
    phone, _ = table.first, open_trial(table, 1)
    phone.press("Sacrifice", phone.prompts)
    phone.submit("Confirm")
    expect(phone.prompts).to_be_empty()
    assert not re.search("no longer|meantime", " ".join(phone.page.locator(".toast, .herald").all_text_contents()))


def test_a_long_trial_shows_the_chance_of_progress(party):
    table = party("arthurian")
    phone, _ = table.first, open_trial(table, 40)
    phone.press("Act", phone.prompts)
    expect(phone.dialog.locator(".chance")).to_have_text(re.compile(r"At least 1 Succès [1-9]\d%"))
    expect(phone.field("Bonus die")).to_be_hidden()
    phone.dialog.get_by_text("More options").click()
    expect(phone.field("Bonus die")).to_be_visible()


def test_a_whisper_asks_to_whom_first_and_is_not_sent_to_nobody(party):
    table = party("ardri")
    phone = table.first
    phone.go("Table")
    phone.press("Whisper")
    expect(phone.dialog.locator("form > :first-child > legend")).to_have_text("To whom?")
    phone.fill({"Text": "Psst"})
    phone.press("Send", phone.dialog)
    expect(phone.dialog.get_by_role("alert")).to_have_text("Choose whom to whisper to.")
    assert sent(table.api, "note") == []
    phone.submit("Send", {"MJ": True})
    assert ["hidden" in member.entries()[-1] for member in table.members] == [False, True]


def test_a_group_roll_takes_everyone_in_a_tap_and_its_shared_fields_once(party):
    table = party("ardri")
    api, gm, (first, second) = table.api, table.gm, table.characters
    brigand = api.create("ardri", "Brigand")
    api.create("ardri", "Lurker", offstage=True)
    gm.press("All actions")
    gm.press("Coordination", gm.dialog)
    gm.press("Ask for the roll", gm.dialog)
    expect(gm.dialog.get_by_role("alert")).to_have_text("Choose at least 2.")

    gm.press("Everyone", gm.dialog)
    gm.fill({"Domain": "Nature", "Situation’s ND": 1})
    gm.dialog.get_by_role("group", name=table.names[0]).get_by_label("Talent").select_option(label="Pistage")
    gm.press("Adjust the roll: Brigand")
    gm.dialog.get_by_role("group", name="Brigand").get_by_label("Domain").select_option(label="Corps")
    gm.submit("Ask for the roll")

    [(_, request)] = sent(api, "request")
    assert {line.pop("character"): line for line in request["command"]["args"]["rolls"]} == {
        first: {"domain": "nature", "situation": 1, "talent": "Pistage"},
        second: {"domain": "nature", "situation": 1},
        brigand: {"domain": "corps", "situation": 1},
    }
    expect(table.second.prompt).to_contain_text("Coordination")


def test_a_challenge_opens_on_no_error_and_offers_only_those_who_can_take_it(party):
    table = party("aube")
    api, phone, (own, busy) = table.api, table.first, table.characters
    free, rival = api.create("aube", "Zoé"), api.create("aube", "Abel")
    api.play("aube.start_duel", {"characters": [busy, rival], "first": busy})
    phone.press("Start a duel")
    whom = phone.dialog.get_by_role("group", name="Whom do you challenge?")
    expect(whom.locator("label")).to_have_text(["Zoé"])
    expect(phone.dialog.locator(".notice, .error")).to_have_count(0)
    assert phone.page.evaluate(SCROLLS_SIDEWAYS) == []
    phone.submit("Confirm", {"Zoé": True})
    assert sent(api, "aube.start_duel")[-1] == ("aube.start_duel", {"characters": [own, free]})


def test_a_mistake_in_a_notation_shows_as_one_types_and_odds_say_of_what(party):
    gm = party("ardri").gm
    gm.press("Roll dice")
    gm.fill({"Dice": "2d6+"})
    expect(gm.dialog.locator(".mistake")).to_have_text(re.compile(r"^(?!notation)\w"))
    gm.fill({"Dice": "3#1d20+5>=15"})
    expect(gm.dialog.locator(".chance")).to_have_text("At least one success in 3 rolls 91%")
    expect(gm.dialog.locator(".mistake")).to_have_count(0)


def test_a_slow_form_shows_its_outline_is_fetched_once_and_keeps_room_for_its_odds(party):
    phone, held = party("arthurian").first, []
    phone.page.route(re.compile(r"/api/.*/(form|preview)\b"), lambda route: held.append(route))
    phone.press("Combat", phone.sheet)
    expect(phone.dialog).to_contain_text("Loading…")
    expect(phone.dialog).to_have_css("opacity", "1")
    with phone.page.expect_request("**/preview*"):
        held.pop().continue_()
    before = phone.field("Specialty").bounding_box()["y"]
    phone.page.wait_for_timeout(200)
    [preview] = held
    preview.continue_()
    expect(phone.dialog.locator(".odds")).to_be_visible()
    assert abs(phone.field("Specialty").bounding_box()["y"] - before) < 30


def test_a_refused_tap_names_no_field_by_its_key(party):
    table = party("ardri")
    table.api.play("character.lend", {"character": table.characters[0], "member": table.members[1].id})
    phone = table.first
    for field, told in (("character", "Character: must be a text."), ("some_key", "Must be a text.")):
        refusal = {"status": 422, "field": field, "detail": f"{field}: must be a text."}
        phone.page.route("**/commands*", partial(lambda json, route: route.fulfill(status=422, json=json), refusal))
        phone.press("Take back")
        expect(phone.page.locator(".toast")).to_have_text(told)
