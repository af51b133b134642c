"""Notifications on a phone: the offer, the switch, the service worker, and the words when there can be none.

The browser's own subscription is replaced by one at the stand-in, so it never calls a real push service.
"""

import json

import pytest
from playwright.sync_api import expect

from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.subscribers import Subscribers
from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.e2e.browser.test_alerts import ask_for_a_roll
from tests.pushing import PushService, decoded
from tests.serving import Server, eventually

SUBSCRIBING = """(([subscription, answer]) => {
    const held = () => localStorage.subscribedWith && {
        options: { applicationServerKey: new Uint8Array(JSON.parse(localStorage.subscribedWith)).buffer },
        toJSON: () => subscription,
        unsubscribe: async () => localStorage.removeItem("subscribedWith"),
    };
    PushManager.prototype.getSubscription = async () => held() ?? null;
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        if (window.serviceIsAway) throw new DOMException("Registration failed", "AbortError");
        localStorage.subscribedWith = JSON.stringify([...applicationServerKey]);
        return held();
    };
    Object.defineProperty(Notification, "permission", { get: () => localStorage.permission ?? "default" });
    Notification.requestPermission = async () => (localStorage.permission = answer);
})(%s)"""
# A browser with no screen shows no notification and opens no window for one, so the worker's calls are noted.
WATCHING = """() => {
    self.calls = [];
    registration.showNotification = async (title, options) => calls.push({ title, ...options });
    clients.openWindow = async (url) => calls.push(url);
    WindowClient.prototype.focus = async function () { calls.push("focus"); };
}"""
CLICK = """(data) => new Promise((waitUntil) => {
    dispatchEvent(Object.assign(new Event("notificationclick"), { notification: { data, close() {} }, waitUntil }));
}).then(() => calls.at(-1))"""
SWITCH = "Notify me when I am away"


@pytest.fixture(scope="module")
def service():
    with PushService() as started:
        yield started


@pytest.fixture(scope="module")
def server(service, new_store):
    with Server(new_store("sqlite"), push_stand_in=service.url, push_delay=0) as started:
        yield started


def phone_of(table, browser, answer="granted", before=""):
    script = SUBSCRIBING % json.dumps([browser.subscription, answer]) + ";" + before
    device = {**PHONE, "service_workers": "allow"}
    return table.seat(table.members[0], prepare=lambda page: page.add_init_script(script), **device)


def subscribers(table):
    with open_database(table.api.server.database) as database:
        return {member: held.subscriber for member, held in Subscribers(database, table.api.campaign).read().items()}


def test_a_player_takes_the_offer_is_notified_before_an_untouched_table_and_taps_to_come_back(
    party, server, service, axe
):
    table, browser = party("ardri", server), service.browser()
    player, seat = table.members[0], phone_of(table, browser)
    page, offer = seat.page, seat.page.get_by_text("Be notified when it is your move?")
    ask_for_a_roll(table, table.characters[0])
    expect(seat.prompt).to_be_visible()
    page.wait_for_function("() => navigator.serviceWorker.controller")
    assert offer.count() == 0
    seat.prompts.get_by_role("button", name="Roll").first.click()
    expect(offer).to_be_visible()
    page.evaluate(axe)
    assert (page.evaluate(AXE_FINDINGS), page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])
    seat.press("Notify me")
    expect(page.locator(".toast")).to_contain_text("Done")
    browser.server_key = player.get("push")["key"]
    assert (offer.count(), json.loads(page.evaluate("localStorage.subscribedWith"))) == (
        0,
        [*decoded(browser.server_key)],
    )

    ask_for_a_roll(table, table.characters[0])
    [message] = eventually(browser.messages)
    assert subscribers(table)[player.id].ignored == 1
    page.keyboard.press("Shift")
    eventually(lambda: subscribers(table)[player.id].ignored == 0)

    [worker], devtools, known = page.context.service_workers, page.context.new_cdp_session(page), []
    worker.evaluate(WATCHING)
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: known.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.evaluate("1") and known)
    for data in (json.dumps(message), "not JSON"):
        push = {"origin": server.url, "registrationId": known[0]["registrationId"], "data": data}
        devtools.send("ServiceWorker.deliverPushMessage", push)
    shown, bare = eventually(lambda: worker.evaluate("calls.length === 2 && calls"))
    assert (shown["title"], shown["body"], shown["tag"]) == ("Test", "It is your move.", player.id)
    assert bare["title"] == "Greffier"
    assert worker.evaluate(CLICK, shown["data"]) == "focus"
    page.goto(server.url)
    page.goto(worker.evaluate(CLICK, shown["data"]))
    expect(seat.prompt).to_be_visible()


def test_the_switch_says_what_failed_mends_a_lost_subscription_and_ends_with_the_seat(party, server, service):
    table = party("ardri", server)
    seat = phone_of(table, service.browser())
    page, switch = seat.page, seat.page.get_by_label(SWITCH)
    seat.go("Backstage")
    page.evaluate("serviceIsAway = true")
    switch.click()
    expect(page.get_by_role("alert")).to_contain_text("This browser could not subscribe")
    expect(switch).not_to_be_checked()
    page.evaluate("serviceIsAway = false")
    for is_on in (True, False, True):
        with page.expect_response(lambda reply: "/push" in reply.url and reply.request.method != "GET"):
            switch.set_checked(is_on)
        page.wait_for_function("on => Object.keys(localStorage).some(key => key.includes('.push.')) === on", arg=is_on)
        assert bool(subscribers(table)) == is_on

    with open_database(server.database) as database:  # As after a restore.
        Subscribers(database, table.api.campaign).drop_all()
    page.reload()
    eventually(lambda: page.evaluate("1") and subscribers(table))
    seat.go("Backstage")
    expect(switch).to_be_checked()
    page.get_by_role("button", name="Forget on this device").click()
    seat.press("Confirm", seat.dialog)
    page.wait_for_url(f"{server.url}/")
    assert subscribers(table) == {}


def test_a_device_that_can_have_none_is_told_why(party, server, service):
    table = party("ardri", server)
    ways = """
        if (sessionStorage.as) delete window.PushManager;
        if (sessionStorage.as === "iPhone") navigator.standalone = false;
        if (sessionStorage.as === "http") Object.defineProperty(window, "isSecureContext", { value: false });
    """
    seat = phone_of(table, service.browser(), "denied", ways)
    page = seat.page
    seat.go("Backstage")
    page.get_by_label(SWITCH).click()
    expect(page.get_by_text("This site’s notifications are blocked")).to_be_visible()
    for way, words in (("old", "This browser gets no notifications"), ("http", "Notifications need an https address")):
        page.evaluate("way => { sessionStorage.as = way; }", way)
        page.reload()
        seat.go("Backstage")
        expect(page.get_by_text(words)).to_be_visible()

    page.evaluate(
        "id => { sessionStorage.as = 'iPhone'; delete localStorage[`greffier.push-offered.${id}`]; }",
        table.members[0].id,
    )
    ask_for_a_roll(table, table.characters[0])
    page.reload()
    seat.prompts.get_by_role("button", name="Roll").first.click()
    seat.press("See how")
    expect(page.get_by_text("first add the table to the home screen")).to_be_in_viewport()
    assert (page.get_by_label(SWITCH).count(), subscribers(table)) == (0, {})
