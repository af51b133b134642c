"""A game whose screen raises an error loses that layout, and nothing else."""

from tests.serving import Server
from tests.tightrope import source

SCREEN = 'screen=Screen(sheet=[Stat("sheet.poise"), Action("tightrope.fly", when={"sheet.poise": 3})]),'
FAULTY = source(
    ("from greffier_domain.system", "from greffier_domain.screen import *\nfrom greffier_domain.system"),
    ("sheet=Sheet,", f"sheet=Sheet, {SCREEN}"),
)


def test_entries_and_the_state_still_come_and_the_host_is_told(site, tmp_path):
    site.install("rope", FAULTY)
    with Server(tmp_path / "store.sqlite3") as server:
        gm = server.campaign("tightrope")
        created = gm.play("character.create", {"name": "Zoé", "system": "tightrope", "sheet": {"poise": 5}})
        walker = created["result"]["character"]
        key = f"sheet:{walker}"
        with gm.socket(layouts=[key]) as socket:
            socket.receive("state")
            slip = gm.play("tightrope.walk", {"character": walker}, dice=[6])
            assert socket.receive("entry")["layouts"][key]["faulty"]
            assert gm.get("state", layouts=key)["layouts"][key]["faulty"]
            gm.play("undo", {"entry": slip["seq"], "reason": "Le vent"})
            assert socket.receive("entry")["layouts"][key]["parts"][0]["value"] == "5"
        assert "tightrope.fly" in server.output()
