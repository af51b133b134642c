"""What a program gets when it states no option, and that what was stored under other defaults keeps its meaning."""

from pathlib import Path

import pytest

from greffier_server.client import Client
from tests.audits import audited
from tests.serving import Member, Server, greffier

STRICT = {"gm_grants_scores": True, "edits_hold": True}
LENIENT = {"gm_grants_scores": False, "edits_hold": False}


def rulings(gm):
    options = gm.state()["campaign"]["options"]["arthurian"]
    return {name: options[name] for name in STRICT}


def is_sound(gm):
    return audited(gm.request("GET", "export").content)


def test_in_a_campaign_made_through_the_api_a_player_grants_themself_no_bonus(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    player = gm.invite("Ana")
    action = {"character": player.create("arthurian"), "gift": "combat", "bonus": 6}
    refused = player.send("arthurian.act", action).json()
    assert (refused["code"], refused["field"], rulings(gm)) == ("gm_only", "bonus", STRICT)
    assert gm.entries()[0]["command"]["args"]["defaults"] == {"arthurian": STRICT}
    assert is_sound(gm)


def test_a_stated_option_wins_over_its_default_and_a_null_returns_to_it(sqlite_server):
    gm = sqlite_server.campaign("arthurian", arthurian={"edits_hold": False})
    gm.play("campaign.configure", {"systems": ["arthurian", "ardri"], "options": {"arthurian": {"risk_cost": 2}}})
    assert rulings(gm) == {"gm_grants_scores": True, "edits_hold": False}
    gm.play("campaign.configure", {"options": {"arthurian": {"edits_hold": None}}})
    assert rulings(gm) == STRICT
    assert is_sound(gm)


async def test_a_game_that_is_added_later_gets_its_defaults_once_and_raises_no_alarm(sqlite_server):
    gm, adding = sqlite_server.campaign("ardri"), {"systems": ["arthurian"]}
    previewed = gm.preview("campaign.configure", adding)["patch"]["campaign"]["options"]["arthurian"]
    async with Client(gm.link) as table:
        seqs = [(await table.send("campaign.configure", adding, id="adding")).seq for _ in range(2)]
    assert (seqs, rulings(gm), previewed) == ([3, 3], STRICT, gm.state()["campaign"]["options"]["arthurian"])
    assert is_sound(gm)


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_a_stored_campaign_keeps_the_defaults_of_its_day(version, new_store):
    store = new_store("sqlite")
    imported = greffier("import", Path(__file__).parents[1] / "stored" / version / "campaign.jsonl", database=store)
    campaign, token = imported.stdout.partition("/c/")[2].split()[0].split("#token=")
    with Server(store) as server:
        gm = Member(server, campaign, None, token, None)
        gm.play("campaign.configure", {"systems": ["arthurian"], "options": {"arthurian": {"risk_cost": 2}}})
        assert rulings(gm) == LENIENT


def joins_again(gm):
    return gm.request("POST", "members", json={"invite": gm.invites["player"], "name": "Troll"}).status_code == 201


@pytest.mark.parametrize("command", ["member.remove", "member.erase"])
@pytest.mark.parametrize(("more", "comes_back"), [({}, False), ({"renew_invites": False}, True)])
def test_whoever_is_put_out_cannot_join_again_unless_the_gm_says_so(sqlite_server, command, more, comes_back):
    gm = sqlite_server.campaign("ardri")
    troll, ana = gm.invite("Troll"), gm.invite("Ana")
    notices = gm.preview(command, {"member": troll.id, **more}).get("notices", [])
    gm.play(command, {"member": troll.id, **more})
    assert (joins_again(gm), ana.get("me")["name"]) == (comes_back, "Ana")
    assert ["The invites will be renewed" in notice for notice in notices] == ([] if comes_back else [True])
    assert is_sound(gm)


def test_the_invites_outlive_a_bot_and_those_who_go_of_their_own_accord(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    for remover in (ana, gm):
        remover.play("member.remove", {"member": ana.request("POST", "bots", json={"name": "Bot"}).json()["id"]})
    assert ana.send("member.erase", {"member": ana.id, "renew_invites": True}).status_code == 403
    ana.play("member.erase", {"member": ana.id})
    bob.play("member.leave")
    gm.play("member.erase", {"member": bob.id})
    assert joins_again(gm)


def test_a_join_with_a_key_that_others_could_guess_is_refused(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    body = {"invite": gm.invites["player"], "name": "Ana"}
    replies = [gm.request("POST", "members", {"Idempotency-Key": "k" * size}, json=body) for size in (15, 16)]
    assert ([reply.status_code for reply in replies], len(gm.state()["members"])) == ([422, 201], 2)


@pytest.mark.parametrize(
    ("hidden", "more", "is_shown"), [(True, {}, False), (True, {"saved": False}, True), (False, {}, True)]
)
async def test_a_saved_roll_is_as_secret_as_its_sheet_unless_its_sender_says_so(sqlite_server, hidden, more, is_shown):
    gm = sqlite_server.campaign("ardri")
    player, ogre = gm.invite("Ana"), gm.create("ardri", "Ogre", hidden=hidden)
    gm.play("roll.save", {"character": ogre, "name": "Venin", "notation": "1d6+777"})
    roll = {"character": ogre, "label": "Venin", "notation": "1d6+777", **more}
    async with Client(gm.link) as table:
        first, again = [await table.send("roll", roll, id="venin") for _ in range(2)]
    told = str(player.entries()[-1])
    assert ("Venin" in told, "1d6+777" in told, again.seq) == (is_shown, is_shown, first.seq)
    assert is_sound(gm)


@pytest.mark.parametrize("command", ["mask", "erase"])
def test_a_reason_cannot_repeat_the_words_that_it_takes_down(sqlite_server, command):
    gm = sqlite_server.campaign("ardri")
    named = gm.invite("Ana").play("note", {"text": "Jeanne Dupont"})["seq"]
    refused = gm.send(command, {"entry": named, "reason": "Jeanne Dupont est son vrai nom"}).json()
    assert (refused["code"], refused["field"]) == ("masked_words", "reason")
    gm.play(command, {"entry": named, "reason": "C’est son vrai nom"})
