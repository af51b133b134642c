"""Commands over HTTP: idempotence, the dice proof, and bad input."""

import hashlib
import hmac
import struct
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest

from greffier_domain import limits
from greffier_server.api import shapes
from tests.serving import ADMIN_KEY, Server

ROLL = {"notation": "3d12"}


@pytest.fixture
def table(server):
    gm = server.campaign("ardri")
    player = gm.invite("Ana")
    return gm, player, player.create("ardri")


def test_a_player_checks_their_dice_against_the_commitment_that_they_saw_first(table):
    _, player, character = table
    commitment = player.get("me")["commitment"]
    entry = player.play("ardri.act", {"character": character, "domain": "corps"}, id="mine", commitment=commitment)

    seed = bytes.fromhex(entry["proof"]["seed"])
    block = hmac.digest(seed, f"greffier-dice-v1\n{player.campaign}\nmine\n0".encode(), "sha256")
    assert hashlib.sha256(seed).hexdigest() == commitment == entry["proof"]["commitment"]
    assert [die["face"] for die in entry["dice"]] == [word % 12 + 1 for word in struct.unpack(">8I", block)[:3]]
    assert player.get("me")["commitment"] == entry["next_commitment"] != commitment
    assert shapes.EntryView.model_validate(entry).model_dump(exclude_none=True) == entry


def test_a_stale_commitment_is_refused_with_the_new_one_but_a_retry_is_not(table):
    _, player, _ = table
    commitment = player.get("me")["commitment"]
    first = player.play("roll", ROLL, id="first", commitment=commitment)
    refusal = player.send("roll", ROLL, commitment=commitment).json()
    assert (refusal["status"], refusal["code"], refusal["commitment"]) == (
        409,
        "stale_commitment",
        first["next_commitment"],
    )
    assert player.play("roll", ROLL, id="first", commitment=commitment) == first


def test_a_double_tap_is_one_roll(table):
    _, player, _ = table
    with ThreadPoolExecutor(8) as pool:
        entries = list(pool.map(lambda _: player.play("roll", ROLL, id="tap"), range(8)))
    assert entries == [player.entries()[-1]] * 8


def test_an_id_belongs_to_one_body_and_one_member(table):
    gm, player, _ = table
    first = player.play("roll", ROLL, id="same")
    assert player.send("roll", {"notation": "1d6"}, id="same").json()["code"] == "id_reused"
    assert player.send("roll", ROLL, id="same", visibility="blind").json()["code"] == "id_reused"
    assert gm.play("roll", ROLL, id="same")["seq"] == first["seq"] + 1


def test_a_retry_gives_the_first_entry_even_when_the_rules_would_now_refuse_it(table):
    gm, player, _ = table
    roll = player.play("roll", ROLL, id="lost")
    undo = gm.play("undo", {"entry": roll["seq"], "reason": "no"}, id="undo")
    assert gm.play("undo", {"entry": roll["seq"], "reason": "no"}, id="undo") == undo
    struck = {"seq": undo["seq"], "kind": "undo", "author_name": "MJ", "reason": "no"}
    assert player.play("roll", ROLL, id="lost") == {**roll, "status": "undone", "undone_by": struck}


def test_a_join_that_is_sent_again_makes_one_member(server):
    gm = server.campaign("ardri")

    def join(name):
        body = {"invite": gm.invites["player"], "name": name}
        return server.http.post(f"{gm.path}/members", json=body, headers={"Idempotency-Key": "k" * 16})

    assert join("Ana").json() == join("Ana").json()
    assert join("Bob").json()["code"] == "id_reused"
    assert sorted(member["name"] for member in gm.state()["members"].values()) == ["Ana", "MJ"]


def test_a_new_link_leads_to_the_same_member_and_ends_the_old_one(table):
    gm, player, character = table
    renewed = gm.request("POST", f"members/{player.id}/token")
    assert (renewed.status_code, player.request("GET", "me").status_code) == (201, 401)
    player.token = renewed.json()["token"]
    assert player.state()["characters"][character]["owner"] == player.get("me")["id"]


def test_the_admin_key_brings_back_a_gm_who_cleared_their_browser(table):
    gm, _, _ = table
    admin = {"Authorization": f"Bearer {ADMIN_KEY}"}
    listed = gm.server.http.get("/api/v1/campaigns", headers=admin).json()["campaigns"]
    assert [campaign["gms"] for campaign in listed if campaign["id"] == gm.campaign] == [{gm.id: "MJ"}]
    gm.token = gm.request("POST", f"members/{gm.id}/recover", headers=admin).json()["token"]
    assert gm.get("me")["role"] == "gm"


def test_renewed_invites_replace_the_old_ones(table):
    gm, player, _ = table
    gm.play("invites.renew")
    old = gm.server.http.post(f"{gm.path}/members", json={"invite": gm.invites["player"], "name": "Bob"})
    gm.invites = {role: shown["invite"] for role, shown in gm.get("invites")["invites"].items()}
    assert (old.json()["code"], gm.invite("Bob").get("me")["role"]) == ("bad_invite", "player")
    assert player.get("me")["name"] == "Ana"


def command(type="roll", args=ROLL, **more):
    return orjson.dumps({"id": "x", "type": type, "args": args, **more})


BAD_INPUT = [
    (b"", 400, "bad_json", "unreadable"),
    (b'{"id": "x",', 400, "bad_json", "unreadable"),
    (b'{"id": "x", "type": "note", "args": {"text": "\\ud800"}}', 400, "bad_json", "surrogate"),
    (b"[]", 422, "wrong_type", "an object"),
    (b'{"args":' + b"[" * 40 + b"]" * 40 + b"}", 422, "too_deep", str(limits.JSON_DEPTH)),
    (b'{"id":"x","type":"undo","args":{"entry":123456789012345678901234567890}}', 422, "wrong_type", "args.entry"),
    (command("note", {"text": "x" * limits.COMMAND_BYTES}), 413, "too_large", str(limits.COMMAND_BYTES)),
    (command("note", {"text": "a\x00b"}), 422, "control_character", "U+0000"),
    (command(id="not an id"), 422, "bad_command_id", "id: "),
    (command("ardri.akt"), 422, "unknown_command", "“ardri.act”"),
    (command("member.join", {"name": "Me", "seat": "gm"}), 422, "unknown_command", "member.join"),
    (command(args={"notatoin": "d6"}), 422, "unknown_field", "“notation”"),
    (command(visibility="secret"), 422, "unknown_choice", "public, private, blind"),
    (command(args={"notation": "9999999d999999999"}), 422, "notation_limit", "100 dice"),
    (command("ardri.act", {"character": "Maelys des Tourbiere", "domain": "foi"}), 404, "unknown_character", "Maëlys"),
    (command("aube.start_duel", {"characters": ["a", "b"]}), 409, "system_not_enabled", "Aube"),
    (command(dice=[1, 2, 3]), 403, "entered_dice_off", "only a GM may enter real dice"),
    (command("undo", {"entry": 1, "reason": "x"}), 403, "gm_only", "Undo"),
]


@pytest.mark.parametrize(("body", "status", "code", "named"), BAD_INPUT, ids=[case[2] for case in BAD_INPUT])
def test_bad_input_gets_a_problem_that_names_the_cause_and_stores_nothing(sqlite_server, body, status, code, named):
    player = sqlite_server.campaign("ardri").invite("Ana")
    player.create("ardri")
    before = player.get("state"), player.get("me")
    reply = player.request("POST", "commands", content=body)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert (reply.json()["code"], named in reply.json()["detail"]) == (code, True), reply.text
    assert (player.get("state"), player.get("me")) == before


def test_errors_follow_the_clients_language_and_then_the_campaigns(table):
    gm, player, _ = table
    body = command("ardri.act", {"character": gm.create("ardri", "Rory"), "domain": "foi"})
    details = [
        player.request("POST", "commands", content=body, headers={"Accept-Language": wish}).json()["detail"]
        for wish in ("de, en-GB;q=0.8", "de")
    ]
    assert details == ["Rory is not your character.", "Rory n’est pas votre personnage."]


def test_rates_are_limited_per_member_and_failed_logins_per_address(new_store):
    with Server(new_store("sqlite"), rate_limit=0.01) as server:
        gm = server.campaign("ardri")
        player = gm.invite("Ana")
        assert [player.send("roll", ROLL).status_code for _ in range(2)] == [200, 429]
        assert gm.send("roll", ROLL).status_code == 200
        player.token = "guess"
        statuses = [player.request("GET", "me").status_code for _ in range(3 * limits.FAILED_LOGINS_PER_MINUTE)]
        assert (statuses[0], 429 in statuses, gm.get("me")["role"]) == (401, True, "gm")
