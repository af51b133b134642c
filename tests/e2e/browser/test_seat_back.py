"""A player has their seat back from the invite, and the GM accepts with one tap."""

from playwright.sync_api import expect

from tests.asking import Asker, answer, waiting
from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS, sent

PLACES = "() => [...document.querySelectorAll('.tabs, .pane, .masthead .round')].map(e => e.getBoundingClientRect())"


def invite_of(api):
    return api.get("invites")["invites"]["player"]["link"]


def code_on(seat):
    return seat.page.locator(".seat-code").inner_text()


def faults_of(seat, axe):
    seat.page.evaluate(axe)
    return seat.page.evaluate(AXE_FINDINGS) + seat.page.evaluate(SCROLLS_SIDEWAYS)


def test_three_taps_bring_a_player_back_and_their_new_device_signs_with_no_alarm(party, visit, axe):
    table = party("ardri")
    table.first.page.goto("about:blank")
    gm = table.seat(table.api, **PHONE)
    places = gm.page.evaluate(PLACES)

    phone = visit(invite_of(table.api), **PHONE)
    phone.press("I already have a seat")
    phone.press("Élodie")
    code = code_on(phone)
    expect(gm.page.get_by_role("complementary", name="Seat requests")).to_contain_text(code)
    expect(gm.button("Accept")).to_be_enabled()
    assert gm.page.get_by_text(code).evaluate("({ parentNode: line }) => line.scrollWidth <= line.clientWidth")
    assert (gm.page.evaluate(PLACES), faults_of(gm, axe), faults_of(phone, axe)) == (places, [], [])
    gm.press("Accept")

    expect(phone.sheet).to_contain_text(table.names[0])
    phone.go("Log")
    phone.press("Roll dice")
    phone.submit("Roll", {"Dice": "2d6"})
    expect(phone.log.filter(has_text="Élodie gets a new link")).to_contain_text("MJ")
    roll = table.api.entries()[-1]
    assert (roll["author"], roll["assurance"]) == (table.members[0].id, "signed")
    expect(phone.page.locator("[data-alarm], .device-news")).to_have_count(0)
    expect(gm.page.locator("[data-alarm], .seat-call")).to_have_count(0)
    assert "seat-request" not in phone.page.evaluate("Object.keys(localStorage).join()")
    table.first.page.goto(table.members[0].link)
    expect(table.first.page.get_by_text("I already have a seat")).to_be_visible()


def test_a_former_name_is_offered_its_seat_through_a_refusal_a_lost_reply_and_a_closed_page(visit, sqlite_server):
    api = sqlite_server.campaign("ardri")
    api.invite("Élodie")
    phone = visit(invite := invite_of(api), **PHONE)
    phone.page.get_by_label("Your name").fill("elodie ")
    phone.press("Join the table")
    phone.press("Yes, ask for my seat")
    code = code_on(phone)
    answer(api, waiting(api)[code], "refuse")
    expect(phone.page.get_by_role("alert")).to_have_text("The GM refused this request.")

    phone.press("Élodie")
    phone.press("Cancel the request")
    phone.page.route("**/seat-requests?*", lambda route: (route.fetch(), route.abort()), times=1)
    phone.press("Élodie")
    expect(phone.page.get_by_role("alert")).to_have_text("The server does not answer.")
    phone.page.reload()
    code = code_on(phone)
    phone.page.evaluate("sessionStorage.clear()")
    phone.page.reload()
    assert list(waiting(api)) == [code] == [code_on(phone)]

    phone.page.goto("about:blank")
    answer(api, waiting(api)[code], "accept")
    api.play("invites.renew")
    phone.page.goto(invite)
    expect(phone.page.get_by_role("banner")).to_contain_text("Élodie")
    assert len(sent(api, "member.join")) == 1

    phone.page.goto(invite_of(api))
    phone.page.get_by_label("Your name").fill("Élodie")
    phone.press("Join the table")
    phone.press("No, take a new seat")
    expect(phone.page.get_by_role("banner")).to_contain_text("Élodie (2)")


def test_a_gm_who_comes_later_tells_rivals_apart_in_a_list_that_holds_still(party, axe):
    table = party("ardri")
    elodie, eudes = table.members
    impostor, real, other = (Asker(member).ask() for member in (elodie, elodie, eudes))
    gm = table.seat(table.api, **PHONE)
    gm.press("Review")
    expect(gm.dialog.get_by_text("Asked for more than once")).to_have_count(2)
    expect(last := gm.button(f"Accept Eudes {other.code}")).to_be_enabled()
    place = last.bounding_box()
    assert faults_of(gm, axe) == []

    late = Asker(eudes).ask()
    gm.press(f"Accept Élodie {real.code}")
    expect(gm.dialog.get_by_role("listitem")).to_contain_text(["No longer waiting", "Accepted", other.code, late.code])
    assert last.bounding_box() == place
    gm.press("Refuse all")
    expect(gm.page.locator("dialog, .seat-call")).to_have_count(0)
    assert [each.status for each in (impostor, real, other, late)] == ["lapsed", "accepted", "refused", "refused"]
