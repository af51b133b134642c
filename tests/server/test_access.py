"""Every route and every command, against every role, no token, and another campaign's token."""

from dataclasses import dataclass
from ipaddress import ip_network

import pytest

from greffier_games.custom.ready.pregens import GAME
from tests.installed import GAMES
from tests.organising import Founder
from tests.pushing import NOWHERE, Browser
from tests.serving import ADMIN_KEY, Member

C = "/api/v1/campaigns/{id}"
GMS = {"gm", "gm's bot"}
STAFF = GMS | {"moderator", "moderator's bot"}
BOTS = {"gm's bot", "moderator's bot", "owner's bot"}
OWNERS = STAFF | {"owner", "owner's bot"}
PLAYERS = OWNERS | {"other player"}
MEMBERS = PLAYERS | {"spectator"}
ADMIN = {"admin key"}
ORGANISER = {"an organiser with no campaign here"}
INVITED = {"invite"}
ANYONE = MEMBERS | ADMIN | ORGANISER | INVITED | {"no token", "another campaign's gm"}

ADDRESSES = ip_network("2001:db8::/64").hosts()
NOTE = {"id": "note", "type": "note", "args": {"text": "Bonsoir."}}
TEST = {"name": "x", "roll": "d6", "outcomes": [{"name": "x"}]}
RULES = {**GAME, "gauges": [{"name": "x", "max": 3}], "tests": [TEST]}
ROUTES = {
    "POST /api/v1/campaigns": ADMIN | ORGANISER,
    "GET /api/v1/campaigns": ADMIN | ORGANISER,
    "GET /api/v1/backups": ADMIN,
    "POST /api/v1/campaigns/import": ADMIN | ORGANISER,
    "POST /api/v1/organisers": ADMIN,
    "GET /api/v1/organisers": ADMIN,
    "POST /api/v1/organisers/{organiser}": ADMIN,
    "POST /api/v1/organisers/{organiser}/key": ADMIN,
    "DELETE /api/v1/organisers/{organiser}": ADMIN,
    "GET /api/v1/organiser": ORGANISER,
    "GET /api/v1/organiser/link": ORGANISER,
    f"DELETE {C}": ADMIN,
    f"POST {C}/members/{{member}}/recover": ADMIN,
    f"GET {C}/invitation": INVITED,
    f"GET {C}/seats": INVITED,
    f"POST {C}/seat-requests": INVITED,
    f"POST {C}/seat-requests/status": ANYONE,  # The asker's key is in the body.
    f"POST {C}/seat-requests/withdraw": ANYONE,
    f"GET {C}/seat-requests": GMS - BOTS,
    f"POST {C}/seat-requests/{{request}}/accept": GMS - BOTS,
    f"POST {C}/seat-requests/{{request}}/refuse": GMS - BOTS,
    f"POST {C}/members": ANYONE,  # The invite is in the body.
    f"POST {C}/members/{{member}}/token": GMS - BOTS,
    f"GET {C}/invites": GMS - BOTS,
    f"GET {C}/export": GMS,
    f"POST {C}/systems/{{key}}/definition": GMS,
    f"GET {C}/characters/template": MEMBERS,
    f"POST {C}/systems/{{key}}/explanation": MEMBERS,
    f"POST {C}/systems/{{key}}/renaming": GMS,
    "GET /api/v1/systems/{key}/starters": ANYONE,
    "GET /api/v1/systems/{key}/schema": ANYONE,
    f"POST {C}/bots": PLAYERS - BOTS,
    f"POST {C}/devices": PLAYERS,
    f"GET {C}/push": MEMBERS - BOTS,
    f"POST {C}/push": MEMBERS - BOTS,
    f"DELETE {C}/push/{{subscription}}": MEMBERS - BOTS,
    f"POST {C}/commands": PLAYERS,
    f"POST {C}/preview": PLAYERS,
    f"POST {C}/form": PLAYERS,
    f"POST {C}/rehearsal": MEMBERS,  # A spectator is told that nothing would be accepted.
    f"POST {C}/characters/import": PLAYERS,
    f"GET {C}/me": MEMBERS,
    f"GET {C}/state": MEMBERS,
    f"GET {C}/state/details": MEMBERS,
    f"GET {C}/layouts": MEMBERS,
    f"GET {C}/digest": MEMBERS,
    f"GET {C}/entries": MEMBERS,
    f"GET {C}/entries/{{seq}}": MEMBERS,
    f"GET {C}/entries/{{seq}}/moved": MEMBERS,
    f"GET {C}/entries/{{seq}}/assurance": MEMBERS,
    f"GET {C}/sessions": MEMBERS,
    f"GET {C}/desk": STAFF,
    f"GET {C}/standings": MEMBERS,
    f"GET {C}/results": MEMBERS,
    f"GET {C}/duels": MEMBERS,
    f"GET {C}/duels/{{duel}}": MEMBERS,
    f"GET {C}/duels/{{duel}}/turns": MEMBERS,
    f"GET {C}/characters/{{character}}/history": MEMBERS,
    f"GET {C}/characters/export": MEMBERS,
    f"GET {C}/log": MEMBERS,
    f"GET {C}/statistics": MEMBERS,
    f"GET {C}/waiting": MEMBERS,
    "GET /c/{id}/e/{seq}": ANYONE,
    "GET /c/{id}/d/{duel}": ANYONE,
    "GET /c/{id}/duels": ANYONE,
    "GET /c/{id}/f/{character}": ANYONE,
    "GET /c/{id}/standings": ANYONE,
    "GET /c/{id}": ANYONE,
    "GET /": ANYONE,
    "GET /static/{name}": ANYONE,
    "GET /service-worker.js": ANYONE,
    "GET /c/{id}/app.webmanifest": ANYONE,
    "GET /api/v1/systems": ANYONE,
    "GET /api/v1/systems/{key}/template": ANYONE,
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /metrics": ADMIN,
    "GET /api/v1/host": ADMIN,
}
CONTROLS = "/api/v1/host/"
"""`host/test_controls.py` tries every route under it."""

SERVER_ONLY = "campaign.create device.enrol member.join member.relink seeds.renew ardri.share"
FOR_GMS = "campaign.configure custom.define erase invites.renew member.erase member.remove"
FOR_STAFF = """
    turns.add turns.back turns.end turns.give turns.move turns.next turns.remove turns.roll turns.set turns.sort
    character.retire shared.edit request request.cancel
    request.conclude session.start session.end session.summarise scene.start scene.end
    undo correct reroll reveal uphold mask
    table.define table.remove
    request.lapse character.approve character.send_back duel.give_time duel.remind
    ardri.advance ardri.award
    arthurian.break_oath arthurian.close_trial arthurian.dilemma arthurian.end_quest arthurian.extend_past
    arthurian.lose_gift arthurian.lose_vertu arthurian.make_amends arthurian.open_opposition arthurian.open_trial
    arthurian.open_work arthurian.start_quest arthurian.swear_oath
    aube.end_duel aube.give_turn aube.set_gauges aube.time_out
    aventures.damage_gear aventures.deny_strat aventures.end_combat aventures.give_initiative aventures.grant_strat
    aventures.heal aventures.lower_pv aventures.misadventure_die aventures.next_round aventures.repair_gear
    aventures.restore_pv aventures.start_combat aventures.wound
    aventures.lower_group_pv aventures.offer_initiative aventures.restore_group_pv
    omnivers.narrate omnivers.offer omnivers.set_track omnivers.withdraw_offer
"""
FOR_OWNERS = """
    answer character.edit character.lend character.note character.return character.update roll
    condition.clear condition.set item.give
    extra.change extra.remove extra.set roll.forget roll.save turns.pass custom.follow custom.gauge
    custom.group custom.test
    ardri.act ardri.bank ardri.compete ardri.coordinate ardri.decline_advance ardri.gauge ardri.propose_advance
    arthurian.act arthurian.claim_scene arthurian.give_up arthurian.move_loss arthurian.recover arthurian.rush
    arthurian.sacrifice
    aube.accept aube.attack aube.decline aube.defend aube.forfeit aube.pass aube.standing_defence aube.start_duel
    aube.stop aube.use_item
    aventures.adventure_die aventures.attack aventures.damage aventures.defend aventures.rest aventures.set_posture
    aventures.pass aventures.take_hit aventures.take_initiative aventures.test aventures.use_gift
    omnivers.accept omnivers.act omnivers.decline omnivers.provoke
"""
FOR_PLAYERS = """
    character.claim character.create character.import contest note table.roll aventures.ask_strat aventures.end_strat
"""
SENDERS = {SERVER_ONLY: set(), FOR_GMS: GMS, FOR_STAFF: STAFF, FOR_OWNERS: OWNERS, FOR_PLAYERS: PLAYERS}
SENDERS["member.leave member.rename"] = MEMBERS
COMMANDS = {name: allowed for names, allowed in SENDERS.items() for name in names.split()}


@dataclass
class Stage:
    gm: Member
    tokens: dict
    characters: dict
    """Two for each game, both the owner's."""
    duel: str
    spare: str

    def call(self, caller, method, path, **more):
        headers = {"Authorization": f"Bearer {self.tokens[caller]}"} if self.tokens[caller] else {}
        headers["X-Forwarded-For"] = str(next(ADDRESSES))  # From one address, so many refusals would be limited.
        return self.gm.server.http.request(method, path, headers=headers, **more)


def set_stage(server):
    gm = server.campaign(*GAMES.systems, permalinks=True)
    owner, moderator = gm.invite("Owner"), gm.invite("Maud", "moderator")
    tokens = {
        "no token": None,
        "another campaign's gm": server.campaign("ardri").token,
        **dict.fromkeys(ORGANISER, Founder(server).add().key),
        "admin key": ADMIN_KEY,
        "invite": gm.invites["gm"],
        "spectator": gm.invite("Spectator", "spectator").token,
        "other player": gm.invite("Other").token,
        "owner's bot": owner.request("POST", "bots", json={"name": "Bot"}).json()["token"],
        "owner": owner.token,
        "moderator's bot": moderator.request("POST", "bots", json={"name": "Maud's bot"}).json()["token"],
        "moderator": moderator.token,
        "gm's bot": gm.request("POST", "bots", json={"name": "GM bot"}).json()["token"],
        "gm": gm.token,
    }
    gm.play("custom.define", {"game": RULES})
    characters = {game: [owner.create(game, name) for name in ("Una", "Duo")] for game in GAMES.systems}
    duel = gm.play("aube.start_duel", {"characters": characters["aube"], "first": characters["aube"][0]})
    return Stage(gm, tokens, characters, duel["result"]["duel"], gm.invite("Spare").id)


@pytest.fixture(scope="module")
def for_routes(sqlite_server):
    return set_stage(sqlite_server)


@pytest.fixture(scope="module")
def for_commands(sqlite_server):
    return set_stage(sqlite_server)


def verdicts(allowed, forbidden):
    return {caller: "allowed" if caller in allowed else 403 if caller in forbidden else 401 for caller in ANYONE}


def test_the_tables_hold_every_route_and_every_command(sqlite_server):
    described = sqlite_server.http.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in described.items() for method in methods}
    assert {route for route in routes if CONTROLS not in route} == set(ROUTES)
    assert set(GAMES.commands) == set(COMMANDS)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_admits_only_its_callers(for_routes, route):
    stage, (method, template) = for_routes, route.split()
    place = {"id": stage.gm.campaign, "member": stage.spare, "duel": stage.duel, "seq": 1, "key": "ardri"}
    if template.endswith(("starters", "definition", "schema", "explanation", "renaming")):
        place["key"] = "custom"
    if route == f"DELETE {C}":
        place["id"] = stage.gm.server.campaign("ardri").campaign
    seat_asked = {"json": {"member": stage.spare, "key": route}}
    if "{request}" in template:
        stage.call("invite", "POST", f"{stage.gm.path}/seat-requests", **seat_asked)
        place["request"] = stage.gm.get("seat-requests")["requests"][-1]["id"]
    if "{organiser}" in template:
        place["organiser"] = Founder(stage.gm.server).add().id
    path = template.format(**place, character=stage.characters["aube"][0], name="icon.svg", subscription="0")
    bodies = {
        "campaigns": {"json": {"name": "Test", "systems": ["ardri"]}},
        "organisers": {"json": {"name": "Odile"}},
        place.get("organiser"): {"json": {"campaigns": 2}},
        "members": {"json": {"invite": stage.gm.invites["spectator"], "name": "Late"}},
        **dict.fromkeys(("seat-requests", "status", "withdraw"), seat_asked),
        "bots": {"json": {"name": "Bot"}},
        "devices": {"json": {"key": "ab" * 32}},
        "push": {"json": Browser(NOWHERE).subscription},
        "definition": {"json": RULES},
        "explanation": {"json": {"game": RULES}},
        "renaming": {"json": {"game": {"title": "Brume", "stats": [{"name": "A"}]}, "field": "stats.0", "name": "B"}},
        "commands": {"json": NOTE},
        "preview": {"json": NOTE},
        "form": {"json": {"type": NOTE["type"]}},
        "rehearsal": {"json": {"type": NOTE["type"], "variants": [NOTE["args"]]}},
        "import": {"content": stage.gm.server.http.get("/api/v1/systems/ardri/template").content},
    }
    body = bodies.get(path.rpartition("/")[2], {}) if method == "POST" else {}
    if path == "/api/v1/campaigns/import":
        moved = stage.gm.server.campaign("ardri")
        body = {"content": moved.request("GET", "export").content}
        stage.call("admin key", "DELETE", f"/api/v1/campaigns/{moved.campaign}")
    needed = {"details": {"of": stage.duel}, "layouts": {"of": "first"}}
    params = {"system": "ardri", "after": 1, **needed.get(template.rpartition("/")[2], {})}
    replies = {}
    for caller in stage.tokens:
        replies[caller] = stage.call(caller, method, path, params=params, **body)
        if path == "/api/v1/campaigns/import":  # The next caller imports it too.
            stage.call("admin key", "DELETE", f"/api/v1/campaigns/{moved.campaign}")

    allowed = ROUTES[route]
    forbidden = ANYONE if allowed == INVITED else set() if allowed <= ADMIN | ORGANISER else MEMBERS
    unknown = dict.fromkeys(ORGANISER, 404) if allowed == ADMIN and template.startswith(C) else {}
    # This server posts to real push services alone, so an allowed caller gets as far as the address.
    passed = {caller for caller, reply in replies.items() if reply.is_success or "unknown_push_service" in reply.text}
    found = {caller: "allowed" if caller in passed else reply.status_code for caller, reply in replies.items()}
    assert found == verdicts(allowed, forbidden) | unknown


@pytest.mark.parametrize("path", ["state", "entries", "entries/1", "log"])
def test_the_players_view_is_for_every_member_and_nobody_else(for_routes, path):
    stage, route = for_routes, f"{for_routes.gm.path}/{path}?view=players"
    replies = {caller: stage.call(caller, "GET", route) for caller in stage.tokens}
    found = {caller: "allowed" if reply.is_success else reply.status_code for caller, reply in replies.items()}
    assert found == verdicts(MEMBERS, ())


def well_formed(stage, name):
    """Arguments that get as far as the question of who may send them, in the name of the owner's character."""
    game = name.partition(".")[0] if name.partition(".")[0] in stage.characters else "ardri"
    first, second = stage.characters[game]
    sheet, roll = GAMES.system("ardri").pregens[0].sheet, {"notation": "d6", "character": first}
    samples = {
        **dict.fromkeys(("cost", "xp", "change", "level", "levels", "difficulty", "track", "pv", "amount", "value"), 1),
        "args": {},
        "patch": {},
        "character": first,
        "opponent": second,
        "to": second,
        "characters": [first, second],
        "rolls": [{"character": character, "domain": "corps"} for character in (first, second)],
        "command": {"type": "roll", "args": roll},
        "duel": stage.duel,
        "member": stage.spare,
        "entry": 1,
        "system": "ardri",
        "sheet": sheet,
        "disposable": "style",
        "substrate": "harmonie",
        "harm": "bodily",
        "defence": "esquiver",
        "penalty": "lost_turn",
        "posture": "focus",
        "stat": "mental",
        "game": RULES,
        "readers": "owner",
        "notation": "d6",
    }
    required = [field for field, described in GAMES.command(name).model_fields.items() if described.is_required()]
    args = {field: samples.get(field, "x") for field in required}
    match name:
        case "extra.set" | "extra.change" | "extra.remove":
            args["character"] = first
        case "roll":
            return roll
        case "answer":
            return {"request": stage.gm.play("request", {"command": samples["command"]})["result"]["request"]}
        case "contest":
            return args | {"entry": stage.gm.play("roll", roll)["seq"]}
        case "character.retire":
            return {"character": stage.gm.create("ardri")}
        case "character.import":
            return args | {"characters": [{"name": "Tri", "sheet": sheet}]}
        case "ardri.act" | "ardri.propose_advance":
            return args | {"domain": "corps"}
        case "turns.add":
            return {"name": "Horde"}
        case "aube.attack":
            return args | {"weapon": "x"}
    return args


@pytest.mark.parametrize("name", [name for name, allowed in COMMANDS.items() if allowed])
def test_a_command_admits_only_its_senders(for_commands, sqlite_server, name):
    stage, found, said = set_stage(sqlite_server) if name == "member.leave" else for_commands, {}, {}
    command = {"id": name.replace(".", "-"), "type": name, "args": well_formed(stage, name)}
    for caller in stage.tokens:
        reply = stage.call(caller, "POST", f"{stage.gm.path}/commands", json=command)
        # The rules may still refuse it, or find no such trial: by then the sender has been accepted.
        found[caller] = "allowed" if reply.status_code in (200, 404, 409) else reply.status_code
        said[caller] = reply.json().get("detail")
    assert found == verdicts(COMMANDS[name], MEMBERS), said["gm"]


@pytest.mark.parametrize("name", SERVER_ONLY.split())
def test_the_servers_own_commands_are_unknown_even_to_a_gm(for_commands, name):
    replies = [for_commands.gm.send(name, route=route) for route in ("commands", "preview")]
    assert [reply.json()["code"] for reply in replies] == ["unknown_command"] * 2


def test_a_socket_opens_for_members_only(for_routes):
    found = {}
    for caller, token in for_routes.tokens.items():
        with for_routes.gm.socket(token=token or "none") as socket:
            found[caller] = socket.receive().get("status", "allowed")
    assert found == verdicts(MEMBERS, ())
