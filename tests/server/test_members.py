"""Names that can be told apart, removals that hold, limits per member, and what a moderator cannot reach sideways."""

import pytest

from greffier_domain import limits
from tests.audits import audited
from tests.serving import Member


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("ardri", "custom")


def name_of(member):
    return member.get("me")["name"]


def names(member):
    return sorted(character["name"] for character in member.state()["characters"].values())


def add_bot(member, name="Bot", **headers):
    return member.request("POST", "bots", headers, json={"name": name})


def test_a_name_that_looks_taken_gets_a_number(gm):
    asked = ["Élise", "elise", "E\u200blise", "Еlisе", "EIise", "Élise (2)", "mj", "Admin", "Elsa"]
    given = [
        "Élise",
        "elise (2)",
        "E\u200blise (3)",
        "Еlisе (4)",
        "EIise (5)",
        "Élise (6)",
        "mj (2)",
        "Admin (2)",
        "Elsa",
    ]
    assert [name_of(gm.invite(name)) for name in asked] == given
    assert len(name_of([gm.invite("x" * limits.NAME_CHARS) for _ in range(2)][1])) == limits.NAME_CHARS


def test_a_numbered_join_bot_or_character_that_is_sent_again_counts_once(gm):
    body, key = {"invite": gm.invites["player"], "name": "MJ"}, {"Idempotency-Key": "once" * 4}
    first, again = (gm.request("POST", "members", key, json=body).json() for _ in range(2))
    assert first == again
    assert add_bot(gm, "MJ", **key).json() == add_bot(gm, "MJ", **key).json()
    args = {"name": "Gobelin", "system": "custom", "sheet": {}}
    seqs = [gm.play("character.create", args, id=id)["seq"] for id in ("a", "b", "b")]
    assert (seqs[1] == seqs[2], names(gm), len(gm.state()["members"])) == (True, ["Gobelin", "Gobelin (2)"], 3)


def test_a_number_does_not_betray_a_secret_name(gm):
    ana = gm.invite("Ana")
    for secrecy in ({"offstage": True}, {"alias": "Une ombre"}, {"alias": "Une ombre"}):
        gm.play("character.create", {"name": "Mordred", "system": "custom", "sheet": {}, **secrecy})
    ana.play("character.create", {"name": "Mordred", "system": "custom", "sheet": {}})
    assert names(ana) == ["Mordred", "Une ombre", "Une ombre (2)"]
    assert names(gm) == ["Mordred", "Mordred", "Mordred (2)", "Mordred (3)"]


def test_a_member_is_renamed_by_themselves_or_a_gm_and_erased_under_every_name(gm):
    ana, bob, maud = gm.invite("Anastasie"), gm.invite("Bob"), gm.invite("Maud", "moderator")
    assert ana.play("member.rename", {"name": "Perpétue"})["text"] == "Anastasie is now called Perpétue"
    assert [each.send("member.rename", {"name": "X", "member": ana.id}).status_code for each in (bob, maud)] == [
        403
    ] * 2
    gm.play("member.rename", {"name": "Cunégonde", "member": ana.id})
    bob.play("member.rename", {"name": "maud"})
    assert (name_of(ana), name_of(bob)) == ("Cunégonde", "maud (2)")
    gm.play("member.erase", {"member": ana.id})
    file = gm.request("GET", "export").content
    assert [name for name in ("Anastasie", "Perpétue", "Cunégonde") if name.encode() in file] == []
    assert audited(file)


def test_a_removal_can_be_told_to_renew_the_invite(gm):
    troll, ana = gm.invite("Troll"), gm.invite("Ana")
    gm.play("member.remove", {"member": troll.id, "renew_invites": True})
    again = gm.request("POST", "members", json={"invite": gm.invites["player"], "name": "Troll"})
    assert (again.status_code, troll.request("GET", "me").status_code, name_of(ana)) == (403, 401, "Ana")


def test_one_member_cannot_fill_the_campaign(gm):
    ana = gm.invite("Ana")
    assert [add_bot(ana).status_code for _ in range(limits.BOTS_PER_MEMBER + 1)][-2:] == [201, 409]
    many = [{"name": "Sbire", "sheet": {}}] * limits.CHARACTERS_PER_PLAYER
    ana.play("character.import", {"system": "custom", "characters": many})
    one_more = {"name": "Sbire", "system": "custom", "sheet": {}}
    assert ana.send("character.create", one_more).json()["code"] == "limit_reached"
    gm.play("character.create", one_more | {"owner": ana.id})
    assert len(set(names(gm))) == limits.CHARACTERS_PER_PLAYER + 1


def test_a_moderator_gets_no_gms_right_by_another_way(gm):
    maud = gm.invite("Maud", "moderator")
    bot = add_bot(maud).json()
    bot = Member(gm.server, gm.campaign, bot["id"], bot["token"], {})
    assert bot.send("invites.renew", on_behalf_of=gm.id).status_code == 403
    defined = gm.play("custom.define", {"game": {"title": "Brume"}})["seq"]
    correction = {"entry": defined, "reason": "Mieux", "args": {"game": {"title": "Autre"}}}
    assert maud.send("correct", correction).status_code == 403

    secret = gm.play("note", {"text": "Le traître est Gauvain"}, visibility="blind")["seq"]
    assert "Gauvain" in maud.get(f"entries/{secret}")["entry"]["text"]
    assert "Gauvain" not in maud.request("GET", "export", params={"view": "mine"}).raise_for_status().text
    maud.play("undo", {"entry": secret, "reason": "Hors sujet"})
    assert audited(gm.request("GET", "export").content)
