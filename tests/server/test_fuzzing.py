"""Generated requests and frames, on a real server: never a 500, and replies as described."""

import json
import re
from itertools import count, islice

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from websockets.exceptions import ConnectionClosed

from greffier_domain import limits
from tests.installed import GAMES
from tests.organising import Founder
from tests.seeds import seeds
from tests.serving import ADMIN_KEY, Socket

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = {"commands": 60, "preview": 30}
ADMIN_ROUTES = re.compile(r"/(campaigns|campaigns/import|recover|metrics|backups|host.*|organisers.*)$")
[SEED] = seeds("FUZZING_SEED")
IDS = map("fuzz-{}".format, count())


def bounded(examples):
    """With no shrinking, since the campaign changes under each try."""
    chosen = settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    return lambda test: seed(SEED)(chosen(test))


@pytest.fixture(scope="module")
def table(sqlite_server):
    """A GM, and the ids of things that exist, which random text would never find."""
    gm = sqlite_server.campaign(*GAMES.systems, permalinks=True)
    fighters = [gm.create("aube", name) for name in ("Una", "Duo")]
    gm.play("session.start", {"title": "Veillée"})
    duel = gm.play("aube.start_duel", {"characters": fighters})["result"]["duel"]
    return gm, {"member": gm.invite("Ana").id, "character": fighters[0], "duel": duel, "seq": 5, "key": "aube"}


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_every_route_answers_generated_requests_as_described(table, mode):
    gm, existing = table
    schema = schemathesis.openapi.from_dict(gm.server.http.get("/openapi.json").json())
    statuses, organiser = set(), Founder(gm.server).add()
    existing = {**existing, "organiser": Founder(gm.server).add().id}
    for operation in (found.ok() for found in schema.get_all_operations()):
        if mode.is_negative and not (operation.body or operation.query):
            continue

        @bounded(EXAMPLES.get(operation.path.rpartition("/")[2], 8))
        @given(case=operation.as_strategy(mode), aimed=st.booleans())
        def exchange(case, aimed):
            secret = ADMIN_KEY if ADMIN_ROUTES.search(case.path) else gm.token
            if case.path.endswith(("/organiser", "/organiser/link")):
                secret = organiser.key
            known = {"id": gm.campaign, **(existing if aimed else {})}
            if (case.method, case.path) == ("DELETE", "/api/v1/campaigns/{id}"):
                secret, known = ADMIN_KEY, {"id": gm.server.campaign("aube").campaign} if aimed else {}
            case.path_parameters = {name: known.get(name, value) for name, value in case.path_parameters.items()}
            reply = case.call(gm.server.url, headers={"Authorization": f"Bearer {secret}"})
            case.validate_response(reply, checks=CHECKS)
            statuses.add(reply.status_code)

        exchange()
    assert statuses >= ({422} if mode.is_negative else {200, 201})


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20)


def json_values(leaves):
    return st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=6)


@st.composite
def near_commands(draw, existing):
    """A real type and its real fields, with any values."""
    kind = draw(st.sampled_from(list(GAMES.commands.values())))
    values = st.sampled_from([1, 2, "d6", "x", *existing.values()]) | json_values(scalars)
    fields = {name: st.just(existing[name]) if name in existing else values for name in kind.model_fields}
    required = {name: fields.pop(name) for name, field in kind.model_fields.items() if field.is_required()}
    command = {"id": next(IDS), "type": kind.type, "args": draw(st.fixed_dictionaries(required, optional=fields))}
    spoilt = st.dictionaries(st.sampled_from([*command, "dice", "visibility", "commitment"]), values, max_size=1)
    return {"type": "command", "command": command | draw(spoilt)}


def frames(messages):
    return st.binary() | st.text() | messages.map(json.dumps)


def test_every_frame_gets_one_answer_and_the_socket_goes_on(table):
    gm, existing = table
    with gm.socket() as socket:
        socket.receive("state")

        @bounded(500)
        @given(frames(json_values(scalars)) | near_commands(existing).map(json.dumps))
        def exchange(frame):
            socket.raw.send(frame)
            answer = socket.receive("result", "error")
            assert answer["type"] == "result" or (400 <= answer["status"] < 500 and answer["code"] and answer["detail"])

        exchange()
        socket.send({"type": "command", "command": {"id": "last", "type": "note", "args": {"text": "Fin."}}})
        assert socket.receive("result", "error") == {"type": "result", "id": "last", "seq": gm.get("state")["seq"]}


@bounded(80)
@given(data=st.data())
def test_any_first_frame_is_greeted_or_told_not_to_reconnect(table, data):
    gm, _ = table
    position = {name: json_values(scalars) for name in ("after", "hash", "lang")}
    hellos = st.fixed_dictionaries({"type": st.just("hello"), "token": st.just(gm.token) | scalars}, optional=position)
    with Socket(f"ws://127.0.0.1:{gm.server.port}{gm.path}/ws") as socket:
        socket.raw.send(data.draw(frames(hellos) | hellos.map(json.dumps)))
        if socket.receive("state", "error")["type"] == "error":
            with pytest.raises(ConnectionClosed) as closed:
                socket.receive()
            assert 4400 <= closed.value.rcvd.code <= 4499


@bounded(250)
@given(st.text("0123456789dD%khl+-− \u00a0²٣", max_size=12) | st.text(max_size=limits.NOTATION_CHARS + 1))
def test_any_notation_is_rolled_or_refused_by_name(table, notation):
    gm, _ = table
    for route in ("preview", "commands"):
        reply = gm.send("roll", {"notation": notation}, route=route)
        assert (reply.status_code, reply.json().get("field")) in ((200, None), (422, "notation"))


plain_dice = st.integers(1, limits.DIE_FACES).filter(lambda sides: sides not in (66, 666))  # Those are read as digits.
pools = st.tuples(st.sampled_from([1, -1]), st.integers(1, 20), plain_dice, st.integers(1, 20))


@bounded(60)
@given(st.lists(pools, min_size=1, max_size=5), st.integers(0, limits.NUMBER))
def test_a_total_is_the_sum_of_the_dice_that_were_kept(table, pools, constant):
    gm, _ = table
    terms = [f"{sign * size:+}d{sides}kh{min(kept, size)}" for sign, size, sides, kept in pools]
    entry = gm.play("roll", {"notation": f"{constant}{''.join(terms)}"})
    faces, total = (die["face"] for die in entry["dice"]), constant
    for sign, size, _, kept in pools:
        total += sign * sum(sorted(islice(faces, size))[-kept:])
    assert (entry["result"], list(faces)) == ({"total": total}, [])
