"""A campaign goes from one version of its game to the next, and stays auditable."""

import re

from tests.serving import Member, Server, greffier
from tests.stores import held_by
from tests.tightrope import VERSION_2, source


def test_a_campaign_is_upgraded_played_on_undone_erased_exported_verified_and_imported(
    site, store, new_store, tmp_path
):
    def walk(member, character, face):
        return member.play("tightrope.walk", {"character": character}, dice=[face])["seq"]

    def walker(member, name):
        args = {"name": name, "system": "tightrope", "sheet": {"poise": 5}}
        return member.play("character.create", args)["result"]["character"]

    site.install("rope", source())
    with Server(store) as server:
        gm = server.campaign("tightrope", entered_dice=True)
        ana = gm.invite("Annabelle")
        hers, his = walker(ana, "Zéphyrine"), walker(gm, "Balthazar")
        note = ana.play("note", {"text": "Mon vrai nom est ici."})["seq"]
        her_slip, his_slip, his_second = walk(ana, hers, 6), walk(gm, his, 6), walk(gm, his, 6)

        server.stop()
        site.uninstall("rope")
        site.install("rope", source(*VERSION_2))
        server.start()
        walk(ana, hers, 6)
        assert gm.play("undo", {"entry": note, "reason": "Hors jeu"})["result"] == {"undone": [note]}
        preview = gm.preview("undo", {"entry": his_slip, "reason": "Le vent"})
        assert (preview["drop"], preview["older_rules"]) == ([], [his_second])
        gm.play("undo", {"entry": his_slip, "reason": "Le vent", "drop": [his_second]})
        gm.play("member.erase", {"member": ana.id})
        state, file = gm.state(), tmp_path / "campaign.jsonl"
        assert [state["characters"][key]["sheet"] for key in (hers, his)] == [
            {"notes": "", "balance": 2, "pole": False},
            {"notes": "", "balance": 5, "pole": False},
        ]
        assert held_by(store, "Annabelle", "Zéphyrine", "vrai nom", "Balthazar") == ["Balthazar"]
        file.write_bytes(gm.request("GET", "export").content)

    verified = greffier("verify", file)
    assert verified.returncode == 0
    assert f"3 entries ({her_slip}, {his_slip}, {his_second}) played under older rules" in verified.stdout
    assert greffier("verify", file, "--strict").returncode == 1
    assert greffier("replay", file).returncode == 0

    with Server(new_store("postgresql" if "://" in store else "sqlite")) as elsewhere:
        token = re.search(r"#token=(\S+)", greffier("import", file, database=elsewhere.database).stdout)[1]
        gm = Member(elsewhere, gm.campaign, gm.id, token, {})
        assert gm.state() == state
        walk(gm, his, 6)
        assert gm.state()["characters"][his]["sheet"]["balance"] == 4
