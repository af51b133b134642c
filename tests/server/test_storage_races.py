"""Moments when another process writes between two reads."""

from greffier_server.live import access
from greffier_server.live.hall import Hall
from greffier_server.live.room import Room
from greffier_server.storage.journal import Journal
from greffier_server.storage.keyring import Keyring
from greffier_server.storage.locate import open_database


async def test_a_member_who_joins_while_another_process_loads_the_campaign_is_known_there(store):
    with open_database(store) as database:
        async with Hall.open(database) as hall:
            room, _ = await access.found_campaign(hall, {"name": "Test", "systems": ["ardri"], "gm_name": "MJ"})
            ledger = Journal(database, room.id).ledger()
            joined = await access.join(room, room.keyring.invites(0)["player"], "Ana")
            elsewhere = Room(hall, ledger, Keyring.load(database, room.id))
            assert (await elsewhere.authenticate(joined.token)).viewer.id == joined.member
