"""The Sync and Size rows: a bad network loses nothing, repeats nothing, and disturbs nobody."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, expect_same_log, sent
from tests.serving import Server

OFFLINE = "Offline: the link will come back by itself."


@pytest.fixture
def own_server(new_store):
    with Server(new_store("sqlite")) as server:
        yield server


def test_play_goes_on_through_a_restart_with_the_pending_request_and_the_roll_made_meanwhile(party, own_server):
    table = party("ardri", own_server)
    asked = {"type": "ardri.act", "args": {"character": table.characters[1], "domain": "corps"}}
    table.api.play("request", {"command": asked})
    gm, first, second = table.gm, table.first, table.second
    first.press("Force", first.sheet)
    expect(first.dialog.locator(".odds")).to_be_visible()

    own_server.kill()
    expect(second.page.get_by_role("status")).to_have_text(OFFLINE)
    first.press("Roll", first.dialog)
    expect(first.page.locator(".status")).to_contain_text("Your action will go as soon as it is back.")
    own_server.start()

    expect(first.page.get_by_role("dialog")).to_have_count(0)
    expect(second.page.locator(".status")).to_be_empty()
    second.press("Roll", second.prompts)
    expect(second.button("Roll", second.prompts)).to_have_count(0)
    assert [type for type, _ in sent(table.api, "ardri.act", "answer")] == ["ardri.act", "answer"]
    expect_same_log(table.api, gm, first, second)


def test_a_link_that_stalls_silently_is_shown_offline_and_then_gets_every_missed_entry_once(party):
    table, link = party("ardri"), {"outages": 0, "is_up": True}

    def relay(socket):
        era = link["outages"] if link["is_up"] else None
        socket.connect_to_server().on_message(lambda message: era == link["outages"] and socket.send(message))

    phone = table.seat(table.members[0], prepare=lambda page: page.route_web_socket("**/ws", relay), **PHONE)
    link.update(outages=1, is_up=False)
    rolls = [table.api.play("roll", {"notation": "1d6"}) for _ in range(20)]
    table.api.play("undo", {"entry": rolls[3]["seq"], "reason": "Non"})
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"force": 9}})
    expect(phone.page.get_by_role("status")).to_have_text(OFFLINE)

    link["is_up"] = True
    expect(phone.button("Force", phone.sheet)).to_have_text("Force 9")
    expect_same_log(table.api, phone, table.gm)


def test_a_double_tap_answers_one_request(party):
    table = party("ardri")
    for domain in ("corps", "foi"):
        asked = {"type": "ardri.act", "args": {"character": table.characters[0], "domain": domain}}
        table.api.play("request", {"command": asked})
    phone = table.first
    phone.button("Roll", phone.prompts).first.hover()
    phone.page.mouse.down()
    phone.page.mouse.up()
    expect(phone.button("Roll", phone.prompts)).to_have_count(1)
    phone.page.mouse.down(click_count=2)
    phone.page.mouse.up(click_count=2)

    phone.press("Force", phone.sheet)
    phone.button("Roll", phone.dialog).dblclick()
    expect(phone.page.locator(".strip .who")).to_contain_text("Force")
    assert [type for type, _ in sent(table.api, "ardri.act", "answer")] == ["answer", "ardri.act"]


def test_a_lost_reply_and_a_reload_make_one_roll(party):
    table = party("ardri")
    phone, ids = table.first, []

    def lose_the_reply(route):
        ids.append(route.fetch().json()["entry"]["command"]["id"])
        route.abort()

    phone.page.route("**/commands?*", lose_the_reply)
    phone.press("Force", phone.sheet)
    with phone.page.expect_event("requestfailed"):
        phone.press("Roll", phone.dialog)
    phone.page.goto("about:blank")
    phone.page.unroute_all(behavior="ignoreErrors")
    with phone.page.expect_response("**/commands?*") as resent:
        phone.page.goto(table.members[0].link)
    assert {resent.value.json()["entry"]["command"]["id"]} == set(ids)
    assert len(sent(table.api, "ardri.act")) == 1


def test_a_commitment_that_a_roll_elsewhere_made_stale_is_replaced_along_with_the_id(party):
    table = party("ardri")
    phone, commands = table.first, []

    def roll_elsewhere_first(route):
        if not commands:
            table.members[0].play("roll", {"notation": "1d6"})
        commands.append(route.request.post_data_json)
        route.continue_()

    phone.page.route("**/commands?*", roll_elsewhere_first)
    phone.press("Force", phone.sheet)
    phone.submit("Roll")
    (stale, fresh), entry = commands, table.api.entries()[-1]
    assert (entry["command"]["id"], entry["proof"]["commitment"]) == (fresh["id"], fresh["commitment"])
    assert stale["id"] != fresh["id"]


def test_typing_survives_others_rolls_and_two_edits_of_one_field_conflict_visibly(party):
    table = party("ardri")
    phone, character = table.first, table.characters[0]
    phone.press(f"Edit the sheet: {table.names[0]}")
    phone.fill({"Force": 6, "Notes": "Née dans les"})
    phone.page.keyboard.press("Home")
    table.members[1].play("roll", {"notation": "1d6"})
    edit = table.api.play("character.edit", {"character": character, "patch": {"force": 4, "xp": 3}})
    phone.hear(edit["seq"])
    phone.page.keyboard.type("« ")
    expect(phone.field("Notes")).to_have_value("« Née dans les")

    phone.press("Save", phone.dialog)
    expect(phone.field("Force")).to_have_accessible_description(
        "Someone changed “Force” in the meantime. Check the new value. Force = 4. Save again to keep yours."
    )
    phone.submit("Save")
    sheet = table.api.state()["characters"][character]["sheet"]
    assert (sheet["force"], sheet["xp"], sheet["notes"]) == (6, 3, "« Née dans les")


def test_a_long_log_scrolls_by_pages_within_a_bounded_window(party):
    table = party("ardri")
    gm = table.gm
    gm.page.goto("about:blank")
    for number in range(300):
        last = table.api.play("note", {"text": f"Note {number}"})["seq"]
    gm.page.goto(table.api.link)
    expect(gm.log).to_have_count(50)
    for oldest in (*range(last - 99, 0, -50), 1):
        gm.page.locator(".pages").evaluate("pages => pages.scrollTo(0, pages.scrollHeight)")
        expect(gm.log.last).to_have_attribute("data-key", str(oldest))
    assert gm.seqs() == list(range(200, 0, -1))

    table.api.play("note", {"text": "Du nouveau"})
    gm.press("Back to the present")
    expect(gm.log.first).to_contain_text("Du nouveau")
    gm.page.get_by_role("searchbox").fill("note 299")
    expect(gm.log.locator(".effect")).to_have_text(["MJ: Note 299"])
