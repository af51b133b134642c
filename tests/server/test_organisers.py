"""Organisers: what their key opens, and their limits, on two processes that share each kind of store."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, cycle
from pathlib import Path

import pytest
from eventsourcing.persistence import OperationalError

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_server.bootstrap import open_database
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.indexes import marked_stream, marks_stream, sessions_stream
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import EVENTS
from greffier_server.storage.maintenance import organisers
from greffier_server.storage.maintenance.backup import opened_backup, write_copy
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.erasing import delete_campaign
from greffier_server.storage.maintenance.metering import Meter
from greffier_server.storage.maintenance.restoring import replace_file
from greffier_server.storage.maintenance.transfer import import_campaign
from tests.administering import admin
from tests.conftest import STORES
from tests.installed import GAMES
from tests.organising import CAMPAIGNS, LONG_NOTE, Founder, export, fill
from tests.serving import Server
from tests.tabletop import Tabletop

ROLL = {"notation": "d6"}
SEEDS = count()


@pytest.fixture(scope="module", params=STORES)
def servers(request, new_store):
    with Server(store := new_store(request.param), backups="off") as one, Server(store, backups="off") as other:
        yield one, other
        assert "Traceback" not in one.output() + other.output()


@pytest.fixture
def host(servers):
    return Founder(servers[0])


@pytest.fixture
def other(servers):
    return servers[1]


def refusal(reply):
    return reply.status_code, reply.json().get("code")


def journal_bytes(gm):
    return sum(map(len, export(gm).splitlines()[1:]))


def new_table():
    return Tabletop("ardri", seed=next(SEEDS))


def file_of(notes=0):
    table = new_table()
    for _ in range(notes):
        table.play("note", LONG_NOTE)
    return table.export().read()


def at_once(calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return sorted(map(refusal, threads.map(lambda call: call(), calls)))


def test_an_organiser_looks_after_their_own_campaigns_with_a_key_that_is_not_stored(host, other):
    odile = host.add("<b>Odile</b>")
    assert odile.link == f"{host.server.url}/#organiser={odile.key}"
    gm, own = odile.campaign(), host.campaign()
    shown = odile.on(other).get("organiser")
    assert shown == {
        "id": odile.id,
        "name": "<b>Odile</b>",
        "campaigns": 5,
        "storage_mib": 100,
        "storage": "ok",
        "used": {"campaigns": 1, "bytes": journal_bytes(gm)},
    }
    assert shown in host.get("organisers")["organisers"]
    assert [(found["id"], found["bytes"]) for found in odile.listed().values()] == [(gm.campaign, journal_bytes(gm))]
    whose = [host.listed()[each.campaign].get("organiser") for each in (gm, own)]
    assert whose == [{"id": odile.id, "name": "<b>Odile</b>"}, None]
    with open_database(host.server.database) as database:
        assert odile.key.rpartition(odile.id)[2] not in str(database.settings())
    assert odile.id.encode() not in export(gm)

    gm.token = odile.on(other).call("POST", f"{gm.path}/members/{gm.id}/recover").json()["token"]
    file = export(gm)
    odile.delete(gm)
    with open_database(host.server.database) as database:
        assert [name for name in database.settings() if gm.campaign in name] == []
    assert (odile.listed(), odile.used()) == ({}, {"campaigns": 0, "bytes": 0})
    assert (odile.bring(file).status_code, list(odile.on(other).listed())) == (201, [gm.campaign])


def test_anyone_elses_campaign_is_like_one_that_does_not_exist(host):
    odile, eudes = host.add(), host.add("Eudes")
    gms, replies = [eudes.campaign(), host.server.campaign("ardri", language="fr")], set()
    for campaign, gm in [*((gm.campaign, gm.id) for gm in gms), ("0" * 32, "gm"), ("no%00id", "gm")]:
        for method, path in ("DELETE", ""), ("POST", f"/members/{gm}/recover"):
            reply = odile.call(method, f"{CAMPAIGNS}/{campaign}{path}", language="")
            replies.add((*refusal(reply), reply.text))
    assert [reply[:2] for reply in replies] == [(404, "unknown_campaign")]
    assert (odile.listed(), [gm.get("me")["role"] for gm in gms]) == ({}, ["gm", "gm"])


def test_an_import_neither_takes_over_nor_inherits_a_campaign(host, other, tmp_path):
    odile, eudes = host.add(), host.add("Eudes")
    file = export(gm := odile.campaign())
    assert (refusal(eudes.bring(file)), eudes.listed()) == ((409, "campaign_exists"), {})
    assert (list(odile.listed()), gm.get("me")["role"]) == ([gm.campaign], "gm")

    host.delete(gm)
    racing = [partial(eudes.bring, file), partial(odile.on(other).bring, file)]
    assert at_once(racing) == [(201, None), (409, "campaign_exists")]
    assert [*eudes.listed(), *odile.listed()] == [gm.campaign]

    (tmp_path / "campaign.jsonl").write_bytes(file)
    admin(host.server.database, "delete", gm.campaign, "--yes")
    admin(host.server.database, "import", tmp_path / "campaign.jsonl")
    assert (odile.listed(), eudes.listed(), host.listed()[gm.campaign].get("organiser")) == ({}, {}, None)
    assert odile.call("DELETE", gm.path).status_code == 404


def test_an_import_cannot_take_a_stream_that_another_campaign_will_use(host):
    class Crafted(Tabletop):
        id = property(lambda _: stream.hex, lambda *_: None)

    odile, gm = host.add(), host.campaign()
    for stream in sessions_stream(gm.campaign), marked_stream(gm.campaign), marks_stream(gm.campaign, 2):  # noqa: B007
        assert refusal(odile.bring(Crafted("ardri").export().read())) == (409, "campaign_exists")
    gm.play("undo", {"entry": gm.play("roll", ROLL)["seq"], "reason": "A slip"})


def test_the_limit_on_campaigns_holds_against_two_processes_and_a_deletion_frees_a_place(host, other):
    odile = host.add(campaigns=3)
    both = odile, odile.on(other)
    calls = [*(each.create for each in both * 3), *(partial(each.bring, file_of()) for each in both * 2)]
    assert at_once(calls) == [(201, None)] * 3 + [(409, "limit_reached")] * 7
    assert len([found for found in host.listed().values() if found.get("organiser", {}).get("id") == odile.id]) == 3

    assert odile.call("DELETE", f"{CAMPAIGNS}/{min(odile.listed())}").status_code == 204
    failures = [odile.call("POST", CAMPAIGNS, json={"name": "T", "systems": ["none"]}), odile.bring(file_of()[:-9])]
    assert [reply.status_code for reply in (*failures, odile.create(), odile.create())] == [422, 422, 201, 409]
    assert host.change(odile, campaigns=4)["storage_mib"] == 100
    assert [odile.on(other).create().status_code for _ in range(2)] == [201, 409]


def test_imports_are_counted_before_they_are_stored(host, other):
    odile, files = host.add(storage_mib=1), [file_of(10), file_of(10)]
    assert limits.MIB / 2 < len(files[0]) < limits.MIB
    racing = [partial(odile.bring, files[0]), partial(odile.on(other).bring, files[1])]
    assert at_once(racing) == [(201, None), (409, "storage_full")]
    used, late = odile.used(), file_of(10)
    assert [refusal(odile.bring(body)) for body in (late, iter([late]))] == [(409, "storage_full")] * 2
    assert (odile.used(), used["campaigns"]) == (used, 1)


def test_play_stops_at_the_limit_after_a_warning_and_what_protects_people_still_works(host, other):
    odile = host.add(storage_mib=1)
    gm, spare, own = odile.campaign(), odile.campaign(), host.campaign()
    leaver, erased, removed = (gm.invite(name) for name in ("Léa", "Eudes", "Rémi"))
    first, states = gm.play("roll", ROLL, id="first"), []
    for member in cycle([gm, gm.on(other)]):
        states.append(odile.get("organiser")["storage"])
        if not (reply := member.send("note", LONG_NOTE)).is_success:
            break
    assert (refusal(reply), list(dict.fromkeys(states))) == ((409, "storage_full"), ["ok", "low", "full"])
    assert limits.MIB <= odile.used()["bytes"] < limits.MIB + 2 * limits.STORAGE_MEASURED_EVERY_BYTES

    gm = gm.on(member.server)
    assert "Nothing is lost" in reply.json()["detail"]
    french = gm.request("POST", "commands?lang=fr", json={"id": "fr", "type": "roll", "args": ROLL})
    assert "est plein" in french.json()["detail"]
    with gm.socket() as socket:
        socket.send({"type": "command", "command": {"id": "s", "type": "roll", "args": ROLL}})
        assert "storage_full" in str(socket.receive("error"))
    late = member.server.http.post(f"{gm.path}/members", json={"invite": gm.invites["player"], "name": "Tard"})
    undo = gm.send("undo", {"entry": first["seq"], "reason": "A slip"})
    refused = [late, undo, spare.send("roll", ROLL), odile.create()]
    assert list(map(refusal, refused)) == [(409, "storage_full")] * 4
    assert gm.play("roll", ROLL, id="first")["seq"] == first["seq"]
    own.play("roll", ROLL)

    leaver.on(gm.server).play("member.leave")
    gm.play("member.remove", {"member": removed.id})
    gm.play("mask", {"entry": first["seq"] + 1, "reason": "Trop long"})
    gm.play("member.erase", {"member": erased.id})
    gm.play("invites.renew")
    gm.token = odile.call("POST", f"{gm.path}/members/{gm.id}/recover").json()["token"]
    assert gm.request("POST", "devices", json={"key": "ab" * 32}).is_success
    assert odile.used()["bytes"] == journal_bytes(gm) + journal_bytes(spare)

    host.on(other).change(odile, storage_mib=2)
    spare.play("roll", ROLL)
    host.change(odile, storage_mib=1)
    assert refusal(spare.send("roll", ROLL)) == (409, "storage_full")
    before = odile.used()["bytes"]
    gm.play("erase", {"entry": first["seq"] + 2, "reason": "Trop long"})
    assert before > odile.used()["bytes"] == journal_bytes(gm) + journal_bytes(spare)
    odile.on(other).delete(gm)
    spare.play("roll", ROLL)


def test_a_new_key_or_a_revocation_holds_at_once_everywhere_and_loses_nothing(host, other):
    lost = host.add(campaigns=1, storage_mib=1)
    gm = lost.campaign()
    fill(lost.on(other), gm.on(other), "full")
    odile = Founder(other, **host.call("POST", f"organisers/{lost.id}/key").json())
    assert refusal(lost.on(other).call("GET", CAMPAIGNS)) == (401, "bad_organiser_key")
    assert (list(odile.listed()), refusal(gm.send("roll", ROLL))) == ([gm.campaign], (409, "storage_full"))

    host.revoke(odile)
    calls = [("GET", "organiser"), ("GET", CAMPAIGNS), ("POST", CAMPAIGNS), ("DELETE", gm.path)]
    assert {refusal(odile.call(*call)) for call in calls} == {(401, "bad_organiser_key")}
    for member in gm, gm.on(other):
        member.play("note", LONG_NOTE)
    assert "organiser" not in host.listed()[gm.campaign]
    assert odile.id not in str(host.get("organisers"))
    gone = f"organisers/{odile.id}"
    calls = [("DELETE", gone), ("POST", gone), ("POST", f"{gone}/key"), ("DELETE", "organisers/no%00id")]
    assert {refusal(host.call(*call, json={})) for call in calls} == {(404, "unknown_organiser")}


def test_a_full_campaign_cannot_grow_without_end_by_what_it_still_accepts(sqlite_server):
    odile = Founder(sqlite_server).add(storage_mib=1)
    player = (gm := odile.campaign()).invite("Léa")
    fill(odile, gm, "full")
    replies = [refusal(gm.send("invites.renew")) for _ in range(limits.SAFEGUARDS_PER_HOUR + 10)]
    assert (set(replies[:-10]), (429, "too_fast") in replies) == ({(200, None)}, True)
    player.play("member.leave")


@pytest.mark.parametrize(
    "wrong",
    [{"name": " "}, {"campaigns": 0}, {"campaigns": 1001}, {"campaigns": "3"}, {"storage_mib": -1}, {"digest": "0"}],
    ids=str,
)
def test_bad_terms_are_refused_by_their_field(sqlite_server, wrong):
    odile = (host := Founder(sqlite_server)).add()
    before = host.get("organisers")
    for path in "organisers", f"organisers/{odile.id}":
        reply = host.call("POST", path, json={"name": "Eudes", **wrong})
        assert (reply.status_code, reply.json()["field"]) == (422, *wrong)
    assert host.get("organisers") == before


def test_guesses_at_an_organisers_key_are_counted(sqlite_server):
    odile = Founder(sqlite_server).add()

    def status(key):
        headers = {"Authorization": f"Bearer {key}", "X-Forwarded-For": "192.0.2.29"}
        return sqlite_server.http.get(CAMPAIGNS, headers=headers).status_code

    assert {status(f"{odile.key}?") for _ in range(limits.WRONG_KEYS_PER_MINUTE)} == {401}
    assert any((status(f"{odile.key}?"), status(odile.key)) == (429, 429) for _ in range(limits.WRONG_KEYS_PER_MINUTE))


# On the store alone


def bring(database, organiser, table=None, *, then=lambda: None):
    """`then` runs once the rows are read, before they are stored."""
    table = table or new_table()

    def entries():
        yield from table.journal.entries(1, table.world.seq)
        then()

    import_campaign(database, table.id, entries(), organiser and partial(Meter(database).store, organiser))
    return table


def owned(database, organiser):
    return set(Meter(database).use(organisers.find(database, organiser.id)).sizes)


def test_a_campaign_and_its_owner_are_stored_together_or_not_at_all(store, monkeypatch):
    with open_database(store) as database:
        bring(database, None)
        odile, _ = organisers.add(database, "Odile", 1, 1)
        before, give = (database.campaigns(), database.settings()), organisers.give

        def crash(*args):
            give(*args)
            raise OperationalError("the process ends here")

        monkeypatch.setattr(organisers, "give", crash)
        with pytest.raises(OperationalError):
            bring(database, odile)
        monkeypatch.undo()
        assert (database.campaigns(), database.settings()) == before
        assert {bring(database, odile).id} == owned(database, odile)


@pytest.mark.parametrize("meanwhile", ["revoke", "renew_key", "bring"])
def test_what_happens_during_an_import_is_taken_into_account(store, meanwhile):
    with open_database(store) as database, open_database(store) as elsewhere:
        (odile, _), table = organisers.add(database, "Odile", 1, 1), new_table()
        event = partial(bring, elsewhere, odile)
        then = event if meanwhile == "bring" else partial(getattr(organisers, meanwhile), elsewhere, odile.id)
        with pytest.raises(Refused) as refused:
            bring(database, odile, table, then=then)
        assert refused.value.code == ("limit_reached" if meanwhile == "bring" else "bad_organiser_key")
        assert table.id not in database.campaigns()


def test_a_measure_reads_only_what_is_new_in_that_organisers_campaigns(new_store, monkeypatch):
    with open_database(new_store("sqlite")) as database:
        (odile, _), meter, table = organisers.add(database, "Odile", 1, 1), Meter(database), new_table()
        bring(database, None)
        for _ in range(260):
            table.play("note", {"text": "Bonsoir."})
        bring(database, odile, table)
        odile, lines = organisers.find(database, odile.id), list(Journal(database, table.id).lines(1, 300))
        assert meter.use(odile).size == sum(map(len, lines))
        last = f"originator_id = '{table.id}' AND originator_version = {len(lines)}"
        [row] = database.query(f"SELECT * FROM {EVENTS} WHERE {last}")
        database.query(f"DELETE FROM {EVENTS} WHERE {last}", write=True)  # As a restore may.
        assert meter.use(odile).size == sum(map(len, lines[:-1]))

        database.query(f"INSERT INTO {EVENTS} VALUES (?, ?, ?, ?)", row, write=True)
        select, read = database.events.select_events, []
        monkeypatch.setattr(database.events, "select_events", lambda *a, **k: read.append(select(*a, **k)) or read[-1])
        assert [meter.use(odile).size for _ in range(2)] == [sum(map(len, lines))] * 2
        assert list(map(len, read)) == [1]


def test_there_are_only_so_many_organisers(new_store, monkeypatch):
    monkeypatch.setattr(limits, "ORGANISERS", 1)
    with open_database(new_store("sqlite")) as database:
        odile, _ = organisers.add(database, "Odile", 1, 1)
        with pytest.raises(Refused, match="limit of 1 organisers"):
            organisers.add(database, "Eudes", 1, 1)
        organisers.revoke(database, odile.id)
        assert [organisers.add(database, "Eudes", 1, 1)[0]] == organisers.everyone(database)


def test_owners_survive_a_backup_restored_whole_or_one_campaign_at_a_time(store, new_store, tmp_path):
    with open_database(source := new_store("sqlite")) as database:
        odile, key = organisers.add(database, "Odile", 2, 1)
        first, second, _ = (bring(database, owner).id for owner in (odile, odile, None))
    admin(source, "backup", backup := tmp_path / "backup")
    admin(store, "restore", backup)
    with open_database(store) as database:
        assert owned(database, organisers.holder_of(database, key)) == {first, second}
        delete_campaign(database, first)
        third = bring(database, organisers.holder_of(database, key)).id
        admin(store, "restore", backup, "--campaign", first)
        assert owned(database, odile) == {first, second, third}


def test_a_backup_follows_organisers_and_has_the_owner_of_a_campaign_founded_as_it_begins(new_store, tmp_path):
    with open_database(store := new_store("sqlite")) as database:
        folder, (odile, _) = BackupFolder.of(StoreSettings(database=store)), organisers.add(database, "Odile", 1, 1)
        folder.make(database)
        assert not folder.is_behind(database)
        organisers.renew_key(database, odile.id)
        assert folder.is_behind(database)

        def rows():
            bring(database, organisers.find(database, odile.id))
            yield from database.dump()

        write_copy(database, rows(), tmp_path / "copy")
        with opened_backup(tmp_path / "copy", GAMES) as copy:
            assert [*owned(copy, odile)] == database.campaigns() != []


def test_mending_a_store_from_a_backup_brings_back_no_revoked_key_and_no_former_owner(new_store, tmp_path):
    with open_database(store := new_store("sqlite")) as database:
        (odile, _), (eudes, key) = (organisers.add(database, name, 2, 1) for name in ("Odile", "Eudes Leroy"))
        kept, moved = bring(database, odile), bring(database, odile)
        admin(store, "backup", tmp_path / "backup")
        organisers.revoke(database, eudes.id)
        delete_campaign(database, moved.id)
        bring(database, None, moved)
    with opened_backup(tmp_path / "backup", GAMES) as backup:
        replace_file(backup, Path(store), GAMES, lambda _: tmp_path / "aside")
    with open_database(store) as database:
        assert (organisers.holder_of(database, key), owned(database, odile)) == (None, {kept.id})
        assert "Leroy" not in str(database.settings())
