"""The table signs and witnesses with no step for anyone, and says what it has seen."""

import re

import pytest
from playwright.sync_api import expect

from tests.audits import forged
from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.e2e.browser.test_proof import D100, SEND, alarm, send
from tests.lying import FORGED_ROLLS, asking, rewriting
from tests.serving import Server, greffier
from tests.signing import Device

PLAIN_HTTP = "table.test"


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube")


@pytest.fixture
def ana(gm):
    return gm.invite("Ana")


def fingerprint_of(seat):
    seat.go("Backstage")
    return seat.page.locator("dt:text('This device’s fingerprint') + dd").inner_text()


def answers(seat, host, count):
    while len(found := [message for message in host.heard if message["type"] == "signed"]) < count:
        seat.page.wait_for_timeout(20)
    return found


def test_a_fight_with_a_contested_reroll_is_signed_throughout_and_cannot_be_rewritten(party, tmp_path, axe):
    table = party("aventures")
    foe = table.api.create("aventures", "Gobelin")
    gm, phones = table.gm, [table.first, table.second]
    send(gm, "aventures.start_combat", {"characters": [*table.characters, foe]})
    for seat, character in zip([*phones, gm], [*table.characters, foe], strict=True):
        roll = send(seat, "aventures.test", {"character": character, "stat": "physique"})["seq"]
    phones[0].go("Log")
    phones[0].act_on(roll, "Contest")
    phones[0].submit("Contest", {"Reason": "Cocked die"})
    gm.act_on(roll, "Reroll")
    gm.submit("Confirm", {"Reason": "Agreed"})

    rolls = [entry for entry in table.api.entries() if entry["dice"]]
    words = ["witnessed" if entry["author"] == table.api.id else "signed" for entry in rolls]
    assert (rolls[-1]["command"]["type"], [entry["assurance"] for entry in rolls]) == ("reroll", words)
    expect(phones[0].log.locator(".assurance")).to_have_text(words[::-1])
    phones[0].log.first.locator(".assurance").click()
    proof = phones[0].dialog
    expect(proof.locator(".sentence")).to_contain_text(f"Witnessed. MJ and {rolls[-1]['witness']['name']} each signed")
    expect(proof.locator(".notice p")).to_have_text("The signatures match, and these dice follow from them.")
    expect(proof.get_by_text(rolls[-1]["proof"]["seed"])).to_be_hidden()
    proof.locator("summary").click()
    expect(proof.get_by_text(rolls[-1]["proof"]["seed"])).to_be_visible()
    phones[0].page.evaluate(axe)
    assert (phones[0].page.evaluate(AXE_FINDINGS), phones[0].page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])
    phones[0].press("Close", proof)
    gm.go("Archives")
    expect(gm.page.locator("dt:text('Élodie') + dd")).to_have_text("signed: 100% (1)")

    (file := tmp_path / "evening.jsonl").write_bytes(evening := table.api.request("GET", "export").content)
    told = greffier("verify", "--strict", file)
    assert (told.returncode, [fingerprint_of(seat) in told.stdout for seat in (gm, *phones)]) == (0, [True] * 3)
    file.write_bytes(forged(evening, lambda entries: entries[4].update(at="2020-01-01T00:00:00.000Z")))
    told = greffier("verify", file)
    assert (told.returncode, "an earlier one was rewritten" in told.stdout) == (1, True)
    assert [alarm(seat).count() for seat in (gm, *phones)] == [0] * 3


def test_it_signs_on_a_plain_http_address_whatever_the_keys_of_a_command(visit, gm, ana):
    def under_another_name(page):
        page.route(
            "**/*",
            lambda route: route.fulfill(response=route.fetch(url=route.request.url.replace(PLAIN_HTTP, "127.0.0.1"))),
        )
        page.route_web_socket("**/ws", lambda socket: None)

    seat = visit(ana.link.replace("127.0.0.1", PLAIN_HTTP), prepare=under_another_name)
    expect(seat.log.first).to_be_attached()
    assert seat.page.evaluate("[isSecureContext, Boolean(crypto.subtle)]") == [False, False]
    assert send(seat, args=D100 | {"label": 'é "\\ 🎲', "character": None}, to=None)["assurance"] == "signed"
    # The server gets as far as the arguments, so it has found the same canonical JSON.
    awkward = dict.fromkeys(["b", "10", "9", "🎲", "\uffff", "\x01\n\x7f\u2028"], -1)
    assert send(seat, args=D100 | awkward) == {"code": "unknown_field"}
    for number, code in (
        (2.0**63, "unknown_field"),
        (-0.0, "unknown_field"),
        (1.5, "wrong_type"),
        (1e21, "wrong_type"),
    ):
        assert send(seat, args=D100 | {"number": number}) == {"code": code}
    for odd in ({"to": []}, {"dice": []}, {"dice": [" 7"]}, {"args": None}, {"visibility": None}):
        send(seat, **{"args": D100} | odd)
    assert alarm(seat).count() == 0


def test_a_member_is_told_of_a_new_device_and_of_the_link_that_it_came_through(visit, gm, ana):
    phone = visit(ana.link, **PHONE).enrolled(ana)
    news = phone.page.locator(".device-news p")
    laptop = Device(ana)
    expect(news).to_have_text(
        f"Another device signs in your name ({laptop.fingerprint}). If it is not yours, tell the table."
    )
    phone.page.reload()
    phone.press("Got it")
    expect(news).to_have_count(0)

    ana.token = gm.request("POST", f"members/{ana.id}/token").json()["token"]
    roll = Device(ana).play()["seq"]
    back = visit(ana.link).enrolled(ana)
    expect(back.page.locator(".device-news p")).to_contain_text("It came through a link that a GM or the host issued.")
    expect(back.entry(roll).locator(".badge")).to_have_text(["signed", "device 3, new link"])
    assert (alarm(phone).count(), alarm(back).count()) == (0, 0)


def test_a_host_gets_one_signature_for_each_entry_from_two_tabs_and_the_unused_ones_are_counted(visit, host, gm, ana):
    seat = visit(host.link(ana)).enrolled(ana)
    host.told = asking("a" * 64, "b" * 64)
    gm.play("note", {"text": "Hmm"})
    assert ["value" in each for each in answers(seat, host, 2)] == [True, False]
    host.told = lambda message: [message, *([{"type": "sign", "request": "c" * 64}] * (message["type"] == "state"))]
    (tab := seat.page.context.new_page()).goto(host.link(ana))
    assert "value" not in answers(seat, host, 3)[-1]
    tab.close()

    del host.told
    staff = visit(gm.link).enrolled(gm)
    seat.hear(gm.get("me")["seq"])
    assert send(staff, visibility="blind")["witness"]["number"] == 2
    seat.hear(gm.get("me")["seq"])
    seat.go("Backstage")
    expect(seat.page.get_by_text("Rolls by staff witnessed here: 2.")).to_be_visible()
    expect(seat.page.get_by_text(re.compile("shown with no witness: 1"))).to_be_visible()
    expect(alarm(seat)).to_have_count(0)


def test_a_host_that_keeps_leaving_signatures_unused_is_told_of_with_no_alarm(visit, host, gm, ana):
    seat = visit(host.link(ana), **PHONE).enrolled(ana)
    for count in range(1, 7):
        host.told = asking(f"{count:064}")
        gm.play("note", {"text": "Hmm"})
        answers(seat, host, count)
    expect(news := seat.page.locator(".device-news p")).to_contain_text("5 rolls by staff that this device witnessed")
    seat.press("Got it")
    assert (news.count(), alarm(seat).count()) == (0, 0)


def test_what_it_signs_shows_no_secret_entry_to_be_its_own_and_says_when_a_refused_roll_has_new_dice(visit, host, ana):
    seat = visit(host.link(ana)).enrolled(ana)
    public = send(seat)["seq"]
    send(seat, visibility="private")
    host.answer = lambda command, play: {"status": 409, "code": "not_now", "detail": "Try again."}
    send(seat)
    del host.answer
    seat.hear(ana.play("roll", D100, visibility="blind")["seq"])
    roll = send(seat)
    assert (roll["signature"]["follows"].startswith(f"{public}:"), roll["signature"]["resent"]) == (True, 1)
    seat.go("Backstage")
    expect(seat.page.locator("dt:text('Last public entry signed here') + dd")).to_have_text(str(roll["seq"]))


def test_a_command_that_was_stored_and_yet_refused_counts_once_and_raises_no_alarm(visit, host, ana):
    seat = visit(host.link(ana)).enrolled(ana)
    host.answer = lambda command, play: play(command) and {"status": 429, "code": "too_fast", "detail": "Wait."}
    send(seat, "note", {"text": "Hello"})
    del host.answer
    seat.hear(stored := ana.get("me")["seq"])
    assert (send(seat, "note", {"text": "Hello"})["seq"], alarm(seat).count()) == (stored, 0)


@pytest.mark.parametrize("forgery", FORGED_ROLLS)
def test_a_forged_roll_of_someone_elses_raises_an_alarm_after_which_it_witnesses_nothing(visit, host, gm, ana, forgery):
    bob, seat = Device(gm.invite("Bob")), visit(host.link(ana)).enrolled(ana)
    gm.play("note", {"text": "Hmm"})
    host.log, host.told = (
        FORGED_ROLLS[forgery],
        lambda message: asking("a" * 64)(message) if "1d100" in str(message) else [message],
    )
    bob.play()
    expect(alarm(seat)).to_have_attribute("data-alarm", "log")
    assert "value" not in answers(seat, host, 1)[0]


def test_a_roll_that_claims_this_devices_signature_raises_an_alarm(visit, host, ana):
    laptop, seat = Device(ana), visit(host.link(ana)).enrolled(ana)
    key = ana.get("me")["devices"][-1]["key"]
    host.log = rewriting(lambda entry: entry["signature"].update(key=key))
    laptop.play()
    expect(alarm(seat)).to_have_attribute("data-alarm", "log")


def test_a_browser_that_only_watched_notices_at_its_next_visit_that_history_was_lost(visit, host, gm, ana):
    seat = visit(host.link(ana)).enrolled(ana)
    seat.hear(seq := gm.play("roll", D100)["seq"])
    seat.page.goto("about:blank")
    gm.play("note", {"text": "Nothing happened"})
    host.log = lambda entry: entry | {"hash": "0" * 64} if entry["seq"] == seq else entry
    seat.page.goto(host.link(ana))
    expect(alarm(seat)).to_have_attribute("data-alarm", "history")


def test_a_phone_that_sleeps_through_rolls_an_erasure_and_a_restart_raises_no_alarm(visit, new_store):
    with Server(new_store("sqlite")) as server:
        ana = (gm := server.campaign("aube")).invite("Ana")
        phone, staff = visit(ana.link, **PHONE).enrolled(ana), visit(gm.link).enrolled(gm)
        (tab := phone.page.context.new_page()).goto(ana.link)
        expect(tab.locator(".tabs")).to_be_visible()
        rude = send(phone, args=D100 | {"label": "Zut"})["seq"]
        sleepers = [page.context.new_cdp_session(page) for page in (phone.page, tab)]
        for tools in sleepers:
            tools.send("Debugger.enable")
            tools.send("Debugger.pause")
        assert [send(staff)["assurance"] for _ in range(2)] == ["signed"] * 2
        send(staff, "erase", {"entry": rude, "reason": "Rude"})
        server.kill()
        server.start()
        for tools in sleepers:
            tools.send("Debugger.disable")
        assert [page.evaluate(SEND, {"type": "roll", "args": D100})["assurance"] for page in (tab, phone.page)] == [
            "signed"
        ] * 2
        for seat in (phone, staff):
            seat.hear(gm.get("me")["seq"])
        assert send(staff)["assurance"] == "witnessed"
        assert [alarm(seat).count() for seat in (phone, staff)] == [0, 0]
