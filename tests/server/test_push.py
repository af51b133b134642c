"""Web Push, against a stand-in on loopback.

Members play on a real server whose own delay never ends. Notifiers in this process share its store, and get a clock.
"""

import asyncio
import sqlite3
import time
from contextlib import AsyncExitStack, closing
from email.utils import formatdate
from pathlib import Path

import pytest
from pydantic import ValidationError

from greffier_domain import limits
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.push.notifier import Notifier
from greffier_server.application.push.services import needs_a_contact, public_site, service_of
from greffier_server.bootstrap import open_database
from greffier_server.settings import Settings
from greffier_server.storage.campaign.subscribers import Subscribers, subscribed_campaigns
from greffier_server.storage.engine import sqlite_scrubbing
from greffier_server.storage.maintenance.erasing import delete_campaign, scrub
from tests.administering import admin
from tests.conftest import STORES
from tests.pushing import HANG_UP, NOWHERE, SILENCE, Browser, PushService, encoded
from tests.server.test_waiting_for_staff import Arena
from tests.serving import ADMIN_KEY, Member, Server, eventually, shared_servers

MOVE, RULING = "It is your move.", "A ruling concerns you."
HOUR, NEVER = 3600, 10**9
on_both_stores = pytest.mark.parametrize("kind", STORES)


@pytest.fixture(scope="module")
def service():
    with PushService() as started:
        yield started


@pytest.fixture(scope="module")
def servers(service, new_store):
    with shared_servers(new_store, push_stand_in=service.url, push_delay=NEVER) as server:
        yield server


@pytest.fixture
def kind():
    return "sqlite"


class Forum(Arena):
    """It is Ana's turn. She, Bob and the GM each have a phone."""

    def __init__(self, server, service, database, resources):
        super().__init__(server)
        self.service, self.database, self._resources = service, database, resources
        self.phones = [service.browser().subscribe(member) for member in (self.ana, self.bob, self.gm)]
        self.subscribers = Subscribers(database, self.gm.campaign)
        self.notifiers, self.ahead = [], 0

    async def start(self, **settings):
        """Another process."""
        campaigns = await self._resources.enter_async_context(Campaigns.open(self.database))
        self.notifiers.append(Notifier(Settings(push_stand_in=self.service.url, **settings), campaigns))
        self._resources.push_async_callback(self.notifiers[-1].close)

    async def restart(self, **settings):
        self.notifiers.clear()
        await self.start(**settings)

    async def step(self, seconds=0):
        self.ahead += seconds
        for _ in range(2):  # The real server tidies the same rows, and may come first.
            await asyncio.gather(*(each.step(lambda: time.time() + self.ahead) for each in self.notifiers))

    async def after(self, seconds):
        """What Ana, Bob and the GM have got by then."""
        await self.step(seconds)
        await asyncio.gather(*(post for each in self.notifiers for post in each.posts))
        return [phone.news() for phone in self.phones]

    def ask(self, character, **envelope):
        roll = {"type": "roll", "args": {"notation": "d6", "character": character}}
        return self.gm.play("request", {"command": roll}, **envelope)["result"]["request"]

    def endpoints(self, member):
        held = self.subscribers.read().get(member.id)
        return [each.endpoint for each in held.subscriber.subscriptions] if held else []


@pytest.fixture
async def forum(servers, service, kind, caplog):
    async with AsyncExitStack() as resources:
        database = resources.enter_context(open_database(servers(kind).database))
        forum = Forum(servers(kind), service, database, resources)
        await forum.start()
        yield forum
        forum.subscribers.drop_all()
    assert [record for record in caplog.get_records("call") if record.exc_info] == []


QUIET = [[], [], []]


@on_both_stores
async def test_a_move_is_sent_once_by_one_of_several_processes_and_not_again_after_a_restart(forum):
    laptop = forum.service.browser().subscribe(forum.bob, **{"Accept-Language": "fr"})
    await forum.start()
    await forum.start()
    assert await forum.after(HOUR) == QUIET  # Ana subscribed with her move on screen.
    forum.hit()
    assert await forum.after(0) == [[], [MOVE], []]
    told = {"title": "Test", "body": "À vous de jouer.", "campaign": forum.gm.campaign, "seat": forum.bob.id}
    assert laptop.messages() == [told]

    forum.gm.play("note", {"text": "Le duel continue"})
    await forum.restart()
    assert await forum.after(HOUR) == QUIET


async def test_a_move_that_came_while_no_process_ran_is_sent(forum):
    forum.hit()
    await forum.restart()
    assert await forum.after(HOUR) == [[], [MOVE], []]


async def test_a_deadline_nears_for_its_player_and_passes_for_staff_with_no_entry(forum):
    assert await forum.after(35 * HOUR) == QUIET
    assert await forum.after(2 * HOUR) == [["Your time to move is running out."], [], []]
    await forum.restart()
    assert await forum.after(10 * HOUR) == QUIET
    assert await forum.after(2 * HOUR) == [[], [], ["A duel is past its deadline."]]
    assert await forum.after(100 * HOUR) == QUIET
    forum.gm.play("duel.remind", {"duel": forum.duel, "character": forum.ysane})
    assert await forum.after(0) == [["You are reminded that a duel waits for you."], [], []]


async def test_no_deadline_runs_during_a_contest_and_its_ruling_reaches_both_sides(forum):
    forum.contest(hit := forum.hit())
    assert await forum.after(100 * HOUR) == [[], [MOVE], ["A contest awaits your ruling."]]
    forum.gm.play("campaign.configure", {"options": {"turn_hours": 2000}})
    forum.rule("undo", hit)
    assert await forum.after(HOUR) == [[f"{MOVE} {RULING}"], [RULING], []]
    await forum.restart()
    assert await forum.after(HOUR) == QUIET


async def test_a_contest_that_is_turned_down_is_told_to_its_author_alone(forum):
    forum.contest(roll := forum.ana.play("roll", {"notation": "d6"}))
    forum.rule("uphold", roll)
    assert await forum.after(HOUR) == [[], [RULING], []]


async def test_a_sheet_waits_for_staff_and_their_answer_for_its_player(forum):
    forum.edit(forum.bob, pv=1)
    assert await forum.after(HOUR) == [[], [], ["A sheet awaits your approval."]]
    forum.gm.play("character.send_back", {"character": forum.tristan, "reason": "Trop faible"})
    assert await forum.after(HOUR) == [[], [RULING], []]


async def test_a_turn_in_the_order_is_a_move(forum):
    forum.gm.play("turns.add", {"character": forum.tristan})
    assert await forum.after(HOUR) == QUIET
    forum.gm.play("turns.next")
    assert await forum.after(HOUR) == [[], [MOVE], []]


async def test_a_move_that_is_made_or_undone_in_time_sends_nothing(forum):
    await forum.restart(push_delay=HOUR)
    forum.bob.play("answer", {"request": forum.ask(forum.tristan), "character": forum.tristan})
    forum.ask(forum.tristan)
    assert await forum.after(HOUR / 2) == QUIET
    forum.rule("undo", forum.gm.get("me"))
    assert await forum.after(10 * HOUR) == QUIET


async def test_a_member_who_has_just_played_is_left_a_while(forum):
    await forum.restart(push_delay=600)
    forum.hit()
    forum.bob.play("note", {"text": "Je réfléchis"})
    assert await forum.after(3000) == QUIET
    assert await forum.after(700) == [[], [MOVE], []]


async def test_an_evening_of_turns_for_an_absent_player_sends_a_few_and_their_return_ends_the_hush(forum):
    minutes = []
    for minute in range(1, 41):
        request = forum.ask(forum.tristan)
        if (await forum.after(61))[1]:
            minutes.append(minute)
        forum.gm.play("request.cancel", {"request": request})
    assert minutes == [1, 3, 7, 15, 31]
    forum.notifiers[0].saw(forum.gm.campaign, forum.bob.id, forum.gm.get("me")["seq"])
    await forum.step()
    forum.ask(forum.tristan)
    assert await forum.after(61) == [[], [MOVE], []]


async def test_waits_that_are_held_back_go_together_later(forum):
    forum.hit()
    assert await forum.after(HOUR) == [[], [MOVE], []]
    forum.ask(forum.tristan)
    forum.ask(forum.tristan)
    assert await forum.after(10) == QUIET
    assert await forum.after(120) == [[], [MOVE], []]
    assert await forum.after(HOUR) == QUIET


@on_both_stores
async def test_an_open_table_stops_nothing_until_it_is_touched_on_any_process(forum):
    with forum.bob.socket(waiting=True) as socket:
        socket.receive("state")
        first = forum.hit()["seq"]
        assert await forum.after(HOUR) == [[], [MOVE], []]
        forum.ask(forum.tristan)
        forum.ask(forum.tristan)
        socket.send({"type": "seen", "seq": "all"})
        assert socket.receive("error")["field"] == "seq"
        socket.send({"type": "seen", "seq": first + 2})
        eventually(lambda: len(forum.subscribers.read()[forum.bob.id].subscriber.told) == 3)
        assert await forum.after(HOUR) == QUIET
    forum.ask(forum.tristan)
    forum.notifiers[0].saw(forum.gm.campaign, forum.bob.id, first + 2)
    assert await forum.after(HOUR) == QUIET
    assert await forum.after(61) == [[], [MOVE], []]


async def test_nothing_is_sent_of_what_a_player_may_not_know(forum):
    spy = forum.gm.create("aube", "Espion", owner=forum.bob.id)
    forum.gm.play("character.update", {"character": spy, "hidden": True, "offstage": True})
    forum.ask(spy)
    forum.gm.play("character.send_back", {"character": spy, "reason": "En coulisses"})
    roll = forum.bob.play("roll", {"notation": "d6", "character": forum.tristan}, visibility="blind")
    forum.gm.play("reroll", {"entry": roll["seq"], "reason": "En secret"})
    assert await forum.after(HOUR) == [[], [], [MOVE]]
    forum.gm.play("character.update", {"character": spy, "hidden": False, "offstage": False})
    assert await forum.after(HOUR) == [[], [MOVE], []]


async def test_a_message_holds_no_name_and_no_masked_word(forum):
    renaming = forum.gm.play("campaign.configure", {"name": "Une insulte"})
    forum.gm.play("mask", {"entry": renaming["seq"], "reason": "Hors charte"})
    forum.hit(visibility="private")
    await forum.step(HOUR)
    await asyncio.gather(*forum.notifiers[0].posts)
    told = {"title": "[…]", "body": MOVE, "campaign": forum.gm.campaign, "seat": forum.bob.id}
    assert forum.phones[1].messages() == [told]
    [(headers, _)] = forum.phones[1].posts
    assert [word for word in (forum.gm.campaign, forum.bob.id) if word in str(headers)] == []


def renew(forum):
    token = forum.gm.request("POST", f"members/{forum.bob.id}/token").json()["token"]
    return Member(forum.gm.server, forum.gm.campaign, forum.bob.id, token, None)


ENDINGS = {
    "off": lambda forum: forum.bob.request("DELETE", f"push/{forum.phones[1].id}"),
    "left": lambda forum: forum.bob.play("member.leave"),
    "removed": lambda forum: forum.gm.play("member.remove", {"member": forum.bob.id}),
    "erased": lambda forum: forum.gm.play("member.erase", {"member": forum.bob.id}),
    "renewed": renew,
}


@pytest.mark.parametrize(
    ("kind", "ending"), [*(("sqlite", ending) for ending in ENDINGS), ("postgresql", "erased"), ("postgresql", "off")]
)
async def test_a_subscription_goes_with_its_member_or_their_link(forum, ending):
    await forum.step()
    forum.hit()
    ENDINGS[ending](forum)
    assert (await forum.after(HOUR))[1] == []
    assert set(forum.subscribers.read()) == {forum.ana.id, forum.gm.id}


async def test_a_new_link_does_not_bring_a_lost_phone_back(forum):
    found = forum.service.browser().subscribe(renew(forum))
    forum.hit()
    assert (await forum.after(HOUR), found.news()) == (QUIET, [MOVE])


async def test_a_member_ends_only_their_own_subscriptions(forum):
    assert forum.ana.request("DELETE", f"push/{forum.phones[1].id}").status_code == 204
    assert forum.ana.send("member.erase", {"member": forum.bob.id}).status_code == 403
    assert forum.endpoints(forum.bob) == [forum.phones[1].endpoint]


@on_both_stores
async def test_a_deleted_campaign_keeps_no_subscriber_not_even_a_late_one(forum):
    held = forum.subscribers.read()[forum.bob.id].subscriber
    forum.gm.server.http.delete(forum.gm.path, headers={"Authorization": f"Bearer {ADMIN_KEY}"})
    assert forum.subscribers.read() == {}
    forum.subscribers.amend(forum.bob.id, lambda _: held)
    await forum.step()
    assert forum.gm.campaign not in subscribed_campaigns(forum.database)


def files_holding(browser, store):
    files = [path for path in Path(store).parent.rglob("*") if path.is_file()]
    return [path.name for path in files if browser.endpoint[-32:].encode() in path.read_bytes()]


def test_no_export_or_backup_holds_one_and_an_erasure_takes_it_out_of_the_files(service, tmp_path):
    with Server(tmp_path / "store.sqlite3", push_stand_in=service.url, push_delay=NEVER) as server:
        gm = server.campaign("ardri")
        head, phone = (ana := gm.invite("Ana")).get("me")["seq"], service.browser().subscribe(ana)
        assert gm.get("me")["seq"] == head
        assert phone.endpoint[-32:] not in gm.request("GET", "export").text
        admin(server.database, "backup", saved := tmp_path / "by-hand")
        assert {name.removesuffix("-wal") for name in files_holding(phone, server.database)} == {"store.sqlite3"}
        ana.play("member.erase", {"member": ana.id})
        assert files_holding(phone, server.database) == []
    with open_database(str(saved), read_only=True) as backup:
        assert backup.find_setting("push_key")


def test_a_large_store_keeps_no_stray_copy_of_a_deleted_campaigns_subscriptions(service, tmp_path, monkeypatch):
    with Server(tmp_path / "store.sqlite3", push_stand_in=service.url, push_delay=NEVER) as server:
        gms = [server.campaign("ardri") for _ in range(2)]
        phones = [service.browser().subscribe(gm) for gm in gms]
    with closing(sqlite3.connect(server.database)) as connection:
        page = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = 'greffier_meta'"
        [(start,)] = connection.execute(page)
    with Path(server.database).open("r+b") as file:  # In the page's unused space, where moving a row may leave one.
        file.seek(start + 200)
        file.write(phones[0].endpoint.encode())
    monkeypatch.setattr(sqlite_scrubbing, "VACUUMED_WHOLE_BYTES", 0)
    with open_database(server.database) as database:
        delete_campaign(database, gms[0].campaign)
        scrub(database)
        assert subscribed_campaigns(database) == {gms[1].campaign: 1}
    assert [files_holding(phone, server.database) for phone in phones] == [[], ["store.sqlite3"]]


@pytest.mark.parametrize(("kind", "status"), [("sqlite", 404), ("sqlite", 410), ("postgresql", 410)])
async def test_a_subscription_that_its_service_has_ended_is_dropped(forum, status):
    forum.service.browser(status).subscribe(forum.bob)
    forum.hit()
    assert await forum.after(HOUR) == [[], [MOVE], []]
    assert forum.endpoints(forum.bob) == [forum.phones[1].endpoint]


async def test_a_refusal_a_redirect_or_silence_is_not_tried_again_and_ends_nothing(forum, monkeypatch, caplog):
    monkeypatch.setattr(limits, "PUSH_ANSWER_SECONDS", 1)
    elsewhere = forum.service.browser()
    answers = (413, 403, (307, {"Location": elsewhere.endpoint}), HANG_UP, SILENCE)
    browsers = [forum.service.browser(answer).subscribe(forum.bob) for answer in answers]
    forum.hit()
    await forum.after(HOUR)
    await forum.after(HOUR)
    assert ([browser.news() for browser in browsers], elsewhere.posts) == ([[MOVE]] * 5, [])
    assert f"{forum.service.url} did not take a notification: status 413" in caplog.messages
    assert "/send/" not in caplog.text
    forum.ask(forum.tristan)
    await forum.after(HOUR)
    assert [browser.news() for browser in browsers] == [[MOVE]] * 5


@pytest.mark.parametrize(("kind", "as_a_date"), [("sqlite", True), ("postgresql", False)])
async def test_a_service_that_asks_for_a_pause_gets_it_even_across_a_restart(forum, as_a_date):
    pause = formatdate(time.time() + 900, usegmt=True) if as_a_date else "900"
    forum.phones[1].answers.append((429, {"Retry-After": pause}))
    other = forum.service.browser().subscribe(forum.bob)
    forum.hit()
    assert await forum.after(HOUR) == [[], [MOVE], []]
    forum.ask(forum.tristan)
    assert await forum.after(600) == QUIET
    await forum.restart()
    await forum.start()
    assert await forum.after(400) == [[], [MOVE], []]
    assert (await forum.after(HOUR), other.news()) == (QUIET, [MOVE] * 2)


async def test_a_failing_service_is_tried_a_few_times_and_only_while_the_move_waits(forum):
    forum.phones[1].answers += [503] * 20
    request = forum.ask(forum.tristan)
    assert [len((await forum.after(HOUR))[1]) for _ in range(7)] == [1] * limits.PUSH_ATTEMPTS + [0, 0]
    again = forum.ask(forum.tristan)
    assert await forum.after(HOUR) == [[], [MOVE], []]
    for each in (request, again):
        forum.gm.play("request.cancel", {"request": each})
    assert await forum.after(HOUR) == QUIET


def test_a_real_server_sends_by_itself_and_plays_on_and_stops_while_a_service_is_silent(service, tmp_path):
    with Server(tmp_path / "store.sqlite3", push_stand_in=service.url, push_delay=0) as server:
        arena = Arena(server)
        silent, phone = (service.browser(*answers).subscribe(arena.bob) for answers in ([SILENCE], []))
        arena.hit()
        eventually(lambda: silent.posts and phone.posts)
        arena.bob.play("roll", {"notation": "d6"})
        metrics = server.http.get("/metrics", headers={"Authorization": f"Bearer {ADMIN_KEY}"}).text
        assert "unanswered" not in metrics  # That post was still under way.
    assert (silent.news(), phone.news()) == ([MOVE], [MOVE])


async def test_the_sender_gives_the_tables_public_address_or_the_hosts_contact(forum):
    public = forum.service.browser().subscribe(forum.bob, Origin="https://jeu.example.org:8443")
    forum.hit()
    await forum.after(HOUR)
    await forum.restart(push_contact="mailto:mj@example.org")
    forum.ask(forum.tristan)
    await forum.after(HOUR)
    assert [[each.claims(headers)["sub"] for headers, _ in each.posts] for each in (public, forum.phones[1])] == [
        ["https://jeu.example.org", "mailto:mj@example.org"],
        ["https://localhost", "mailto:mj@example.org"],
    ]


async def test_subscribing_again_changes_nothing_and_old_ones_make_room(forum):
    before = forum.endpoints(forum.ana)
    forum.phones[0].subscribe(forum.ana)
    assert forum.endpoints(forum.ana) == before
    tunnels = ("https://hier.trycloudflare.com", *["https://ce-soir.trycloudflare.com"] * 2)
    evenings = [forum.service.browser().subscribe(forum.ana, Origin=site).endpoint for site in tunnels]
    assert forum.endpoints(forum.ana) == before + evenings[1:]
    latest = [forum.service.browser().subscribe(forum.ana).endpoint for _ in range(limits.PUSH_SUBSCRIPTIONS)]
    assert forum.endpoints(forum.ana) == latest


async def test_a_row_that_cannot_be_read_is_dropped_and_silences_nobody_else(forum):
    forum.database.remember(f"push:{forum.gm.campaign}:{forum.ana.id}", '{"link": 3')
    forum.hit()
    assert await forum.after(HOUR) == [[], [MOVE], []]
    assert forum.ana.id not in forum.subscribers.read()


async def test_a_campaign_without_subscribers_is_never_opened_for_it(forum):
    forum.subscribers.drop_all()
    forum.hit()
    await forum.step(HOUR)
    assert forum.notifiers[0]._campaigns._heads() == {}


def test_a_bad_subscription_is_refused_on_its_field_and_not_stored(servers, service):
    gm, good = servers("sqlite").campaign("ardri"), service.browser().subscription
    faults = [
        ({"endpoint": f"{NOWHERE}/send/1"}, "unknown_push_service", "endpoint"),
        ({"endpoint": good["endpoint"] + "a" * limits.PUSH_ENDPOINT_CHARS}, None, "endpoint"),
        ({"keys": None}, None, "keys"),
        *(
            ({"keys": good["keys"] | keys}, "bad_push_keys", "keys")
            for keys in ({"auth": "AAAA"}, {"auth": "é"}, {"p256dh": "A"}, {"p256dh": encoded(b"\4" + bytes(64))})
        ),
    ]
    for fault, code, field in faults:
        problem = gm.request("POST", "push", json=good | fault).json()
        assert (problem["status"], code and problem["code"], problem["field"]) == (422, code, field)
    with open_database(gm.server.database) as database:
        assert gm.campaign not in subscribed_campaigns(database)


def test_a_host_can_turn_it_off_and_requests_are_limited(tmp_path):
    with Server(tmp_path / "store.sqlite3", push="off", push_stand_in=NOWHERE, rate_limit=50) as server:
        gm = server.campaign("ardri")
        assert gm.request("POST", "push", json=Browser(NOWHERE).subscription).json()["code"] == "push_off"
        assert {gm.request("GET", "push").status_code for _ in range(2 * limits.PUSH_REQUESTS_PER_MINUTE)} == {409, 429}


KNOWN = {
    "https://fcm.googleapis.com": "/fcm/send/dA_1-b:APA91b",
    "https://jmt17.google.com": "/fcm/send/dA",
    "https://updates.push.services.mozilla.com": "/wpush/v2/gAAAAAB-x_y=",
    "https://web.push.apple.com": "/QCZb",
    "https://wns2-par02p.notify.windows.com": "/w/?token=BQYAAAB%2bx%2f%3d",
}
UNKNOWN = """
    http://fcm.googleapis.com/a https://fcm.googleapis.com https://fcm.googleapis.com:8443/a https://fcm.googleapis.com./a
    https://fcm.googleapis.com.example.org/a https://fcm.googleapis.com@example.org/a https://me@fcm.googleapis.com/a
    https://example.org/fcm.googleapis.com/a https://example.org#.push.apple.com/a https://example.org\\.push.apple.com/a
    https://notpush.apple.com/a https://push.apple.com/a https://storage.googleapis.com/a https://jmt17.google.com/a
    https://jmt17.google.com/fcm/send/../../a https://fcm.googleapis.com/é https://ｆcm.googleapis.com/a http://127.0.0.1:9/a
"""


def test_only_the_known_services_are_posted_to_and_a_stand_in_replaces_them():
    assert [service_of(service + path) for service, path in KNOWN.items()] == list(KNOWN)
    assert list(filter(service_of, [*UNKNOWN.split(), "", "https://fcm.googleapis.com/a\n"])) == []
    near = [f"{NOWHERE}{rest}" for rest in ("/a", "0/a", "@example.org/a")]
    assert [each for each in (*near, *map("".join, KNOWN.items())) if service_of(each, NOWHERE)] == near[:1]
    assert list(filter(needs_a_contact, KNOWN)) == ["https://web.push.apple.com"]
    for setting in ({"push_stand_in": "http://example.org:80"}, {"push_contact": "mailto:mj@localhost"}):
        with pytest.raises(ValidationError):
            Settings(**setting)


def test_only_a_public_https_address_is_a_contact():
    private = ("", "null", "http://example.org", "https://localhost", "https://pc.local", "https://192.168.1.2:8765")
    assert public_site(*private) is None
    assert public_site(*private, "https://Club.example.org/greffier/") == "https://club.example.org"
