"""Having a seat back: who may be asked for, who answers, who gets the token, and what is left afterwards."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from greffier_domain import limits
from greffier_server.application import seat_requests as rules
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign import seat_requests as stored
from greffier_server.storage.maintenance.backup import back_up
from tests.asking import Asker, answer, waiting
from tests.audits import audited
from tests.serving import ADMIN_KEY, Member, Server


def holding(member, token):
    return Member(member.server, member.campaign, member.id, token, member.invites)


def seats(gm, role):
    return [seat["name"] for seat in holding(gm, gm.invites[role]).get("seats")["seats"]]


def in_store(gm):
    with open_database(gm.server.database) as database:
        return stored.load(database, gm.campaign).text or ""


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("ardri")


def test_the_asker_alone_gets_the_seat_and_the_old_link_stops_working(server):
    gm = server.campaign("ardri")
    ana = gm.invite("Ana")
    phone, impostor = Asker(ana).ask(), Asker(ana).ask()
    assert phone.outcome() == phone.post().json() == {"status": "waiting", "name": "Ana", "code": phone.code}
    requests = waiting(gm)
    assert list(requests) == [phone.code, impostor.code]
    before = in_store(gm)
    with ana.socket() as lost_phone:
        lost_phone.receive("state")
        replies = [answer(gm, requests[phone.code], "accept") for _ in range(2)]
        assert lost_phone.receive("error")["code"] == "bad_token"
    assert [reply.json() for reply in replies] == [{"requests": []}] * 2
    assert answer(gm, requests[impostor.code], "accept").json()["code"] == "not_waiting"
    assert impostor.outcome() == {"status": "lapsed"}

    back = holding(ana, phone.outcome()["token"])
    assert (back.get("me")["id"], phone.post().json()["link"]) == (ana.id, back.link)
    assert ana.request("GET", "me").status_code == 401
    [entry] = [entry for entry in back.entries() if entry["command"]["type"] == "member.relink"]
    assert (entry["author"], entry["command"]["args"]) == (gm.id, {"member": ana.id})
    assert ana.id in before
    assert [secret for secret in (back.token, phone.key, "Ana", phone.address) if secret in before] == []
    audited(gm.request("GET", "export").content)

    gm.request("POST", f"members/{ana.id}/token")
    assert phone.outcome() == {"status": "lapsed"}


def test_an_invite_shows_only_people_with_no_more_rights_than_it_gives(gm):
    ana, maud = gm.invite("Ana"), gm.invite("Maud", "moderator")
    _, rude, gone, erased = gm.invite("Sam", "spectator"), *map(gm.invite, ("Malotru", "Bob", "Eve"))
    bot = Member(gm.server, gm.campaign, ana.request("POST", "bots", json={"name": "Bot"}).json()["id"], "", gm.invites)
    joined = next(entry["seq"] for entry in gm.entries() if entry["author"] == rude.id)
    gm.play("mask", {"entry": joined, "reason": "Grossier"})
    gone.play("member.leave")
    erased.play("member.erase", {"member": erased.id})
    assert {role: sorted(seats(gm, role)) for role in gm.invites} == {
        "spectator": ["Sam"],
        "player": ["Ana", "Sam", "[…]"],
        "moderator": ["Ana", "Maud", "Sam", "[…]"],
        "gm": ["Ana", "MJ", "Maud", "Sam", "[…]"],
    }
    askers = [*map(Asker, (gm, maud, bot, gone, erased)), Asker(ana, "spectator"), Asker(gm, "moderator")]
    assert {asker.post().status_code for asker in askers} == {404}
    assert Asker(rude).ask().outcome()["name"] == "[…]"
    assert [each["name"] for each in gm.get("seat-requests")["requests"]] == ["Malotru"]


def test_a_short_key_is_refused_and_another_key_learns_nothing(gm):
    ana = gm.invite("Ana")
    phone, other = Asker(ana).ask(), Asker(ana)
    assert other.post("/withdraw").json() == {"status": "lapsed"}
    assert answer(gm, waiting(gm)[phone.code], "accept").is_success
    assert other.outcome() == {"status": "lapsed"}
    other.key = "x" * (limits.KEY_MIN_CHARS - 1)
    assert (other.post().status_code, other.post().json()["field"]) == (422, "key")


@pytest.mark.parametrize("end", ["refused", "withdrawn", "expired", "invites renewed", "new link", "removed"])
def test_a_request_that_has_ended_cannot_be_accepted(gm, end):
    ana = gm.invite("Ana")
    phone = Asker(ana).ask()
    request = waiting(gm)[phone.code]
    match end:
        case "refused":
            assert answer(gm, request, "refuse").json() == {"requests": []}
        case "withdrawn":
            phone.post("/withdraw")
        case "expired":
            with open_database(gm.server.database) as database:
                held = stored.load(database, gm.campaign)
                earlier = [replace(each, until=each.until - 60 * limits.SEAT_REQUEST_MINUTES) for each in held.requests]
                stored.swap(database, gm.campaign, held, earlier)
        case "invites renewed":
            gm.play("invites.renew")
            assert Asker(ana).post().json()["code"] == "bad_invite"
        case "new link":
            ana.token = gm.request("POST", f"members/{ana.id}/token").json()["token"]
        case "removed":
            gm.play("member.remove", {"member": ana.id, "renew_invites": False})
    assert (waiting(gm), answer(gm, request, "accept").json()["code"]) == ({}, "not_waiting")
    assert phone.outcome() == {"status": "refused" if end == "refused" else "lapsed"}
    assert ana.request("GET", "me").is_success == (end != "removed")


def test_only_gms_in_person_are_told_on_their_sockets_even_if_they_come_later(gm):
    ana, maud = gm.invite("Ana"), gm.invite("Maud", "moderator")
    bot = holding(gm, gm.request("POST", "bots", json={"name": "Bot"}).json()["token"])
    phone = Asker(ana).ask()
    with ana.socket() as a, maud.socket() as b, bot.socket() as c, gm.socket(view="players") as d:
        for socket in (a, b, c, d):
            socket.receive("state")
        with gm.socket() as own:
            [told] = own.receive("seat_requests")["requests"]
            assert told == {"id": told["id"], "member": ana.id, "name": "Ana", "code": phone.code}
            answer(gm, told["id"], "refuse")
            assert own.receive("seat_requests")["requests"] == []
        gm.play("note", {"text": "Fin"})
        assert {socket.receive("entry", "seat_requests")["type"] for socket in (a, b, c, d)} == {"entry"}


def test_a_flood_is_slowed_and_pushes_out_only_its_own_requests(gm):
    ana = gm.invite("Ana")
    first = Asker(ana).ask()
    flood = [Asker(ana, address=f"2001:db8::{n + 1:x}") for n in range(2 * limits.SEAT_REQUESTS_PER_MINUTE)]
    statuses = [asker.post().status_code for asker in flood]
    assert (set(statuses[: limits.SEAT_REQUESTS_PER_MINUTE]), 429 in statuses) == ({201}, True)
    late = Asker(ana, address="198.51.100.2").ask()
    assert len(waiting(gm)) == limits.SEAT_REQUESTS
    assert (first.status, late.status, flood[0].status) == ("waiting", "waiting", "lapsed")


def test_a_code_that_is_taken_is_drawn_again(monkeypatch):
    draws = iter([42, 42, 7])
    monkeypatch.setattr(rules.secrets, "randbelow", lambda _: next(draws))
    assert rules._new_code({"0042"}) == "0007"


def test_nothing_of_a_request_outlives_an_erasure_or_a_deletion(server):
    gm = server.campaign("ardri")
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    _, other = Asker(ana).ask(), Asker(bob).ask()
    ana.play("member.erase", {"member": ana.id})
    assert (ana.id in in_store(gm), other.status) == (False, "waiting")
    server.http.delete(gm.path, headers={"Authorization": f"Bearer {ADMIN_KEY}"})
    assert (in_store(gm), other.outcome()["code"]) == ("", "unknown_campaign")


def test_expired_and_damaged_requests_are_swept_and_none_is_backed_up(store, tmp_path):
    now = time.time()
    old, new = (stored.SeatRequest("id", "ana", "0042", "", "", 0, "", until) for until in (now, now + 1))
    with open_database(store) as database:
        for campaign, requests in {"over": [old], "mixed": [old, new]}.items():
            stored.swap(database, campaign, stored.load(database, campaign), requests)
        database.remember(f"{stored.SEAT_REQUESTS}damaged", "[{")
        stored.forget_expired(database, stored.load_all(database), now)
        assert {campaign: held.requests for campaign, held in stored.load_all(database).items()} == {"mixed": [new]}
        back_up(database, tmp_path / "backup.sqlite3")
    assert stored.SEAT_REQUESTS.encode() not in (tmp_path / "backup.sqlite3").read_bytes()


def test_two_processes_take_requests_at_once_and_each_gets_one_answer_across_a_restart(store):
    with Server(store) as one, Server(store) as two, ThreadPoolExecutor(8) as pool:
        gm = one.campaign("ardri")
        phones = [Asker(gm.invite(f"Joueur {n}")) for n in range(6)]
        list(pool.map(Asker.ask, phones * 2, [one] * 6 + [two] * 6))
        requests = waiting(gm.on(two))
        assert (len(requests), set(requests)) == (6, {phone.code for phone in phones})
        with gm.on(two).socket() as socket:
            assert len(socket.receive("seat_requests")["requests"]) == 6

        for phone in phones[1:]:
            accepted, refused = pool.map(answer, (gm, gm.on(two)), [requests[phone.code]] * 2, ("accept", "refuse"))
            assert {accepted.status_code, refused.status_code} == {200, 409}
            assert phone.outcome(two)["status"] == ("accepted" if accepted.is_success else "refused")

        two.kill()
        one.kill()
        one.start()
        assert answer(gm, requests[phones[0].code], "accept").json() == {"requests": []}
        assert holding(gm, phones[0].outcome()["token"]).get("me")["name"] == "Joueur 0"
