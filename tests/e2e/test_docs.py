"""The examples and tables in the docs are true."""

import gzip
import json
import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest
from nacl.signing import SigningKey, VerifyKey

from greffier_domain import limits
from greffier_domain.dice import ServerDice
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.signatures import Signature, Witness, command_digest, dice_label
from greffier_domain.support import proof
from tests.audits import forged
from tests.installed import GAMES
from tests.serving import ADMIN_KEY, environment
from tests.tabletop import Tabletop

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def block(text, language):
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


@pytest.fixture(scope="module")
def verifier():
    namespace = {"__name__": "verifier"}
    exec(block(page("audit.md"), "python"), namespace)
    return namespace


def test_the_first_exchange_prints_what_the_page_shows(sqlite_server):
    text, env = page("protocol.md"), environment(url=sqlite_server.url, admin_key=ADMIN_KEY)
    run = subprocess.run([sys.executable, "-X", "utf8", "-c", block(text, "python")], capture_output=True, env=env)
    assert run.stdout.decode() == block(text, "text"), run.stderr


def test_the_test_vectors_hold_for_both_verifiers(verifier):
    text, seed, campaign = page("audit.md"), bytes(range(32)), "00112233445566778899aabbccddeeff"
    vectors = re.findall(r"^\| `([\w-]+)` \| ([\d ]+) \| ([\d ]+) \|$", text, re.MULTILINE)
    assert len(vectors) == 3
    for command, *columns in vectors:
        sides, faces = ([int(number) for number in column.split()] for column in columns)
        dice = ServerDice.seeded(seed, campaign, command)
        assert [dice.roll(n, "vector") for n in sides] == verifier["faces"](seed, campaign, command, sides) == faces
    assert proof.commitment(seed) in text
    assert verifier["link"](proof.GENESIS, {"text": "é", "seq": 1}) in text


def test_the_signed_vector_holds_for_both_verifiers(verifier):
    text, seed, campaign = page("audit.md"), bytes(range(32)), "00112233445566778899aabbccddeeff"
    entry = json.loads(block(text, "json"))
    for signed, _, said in verifier["signatures"](campaign, entry):
        VerifyKey(bytes.fromhex(signed["key"])).verify(said, bytes.fromhex(signed["value"]))
    command, signature, witness = (
        SentCommand.parse(entry["command"]),
        *(kind.parse(entry[name]) for kind, name in ((Signature, "signature"), (Witness, "witness"))),
    )
    request = signature.request(subject := command.subject(campaign, "gm"))
    assert (signature.is_valid(subject), witness.is_valid(campaign, request)) == (True, True)
    assert signature.digest == command_digest(signature.salt, command.dump())
    assert [signature.key, witness.key] == [bytes(SigningKey(bytes([n]) * 32).verify_key).hex() for n in (1, 2)]
    rolls = []
    for signers in ([signature], [signature, witness]):
        faces = verifier["faces"](seed, campaign, command.id, [12] * 3, *(each.value for each in signers))
        dice = ServerDice.seeded(seed, campaign, dice_label(command.id, *[*signers, None][:2]))
        assert list(dice.roll_many(3, 12, "vector")) == faces
        rolls.append(" ".join(map(str, faces)))
    assert re.findall(r"^\| Th.* \| `(.+)` \|$", text.partition("Of that entry")[2], re.MULTILINE) == [
        signature.fingerprint,
        request,
        *rolls,
    ]


def test_the_other_verifier_accepts_a_signed_campaign_and_refuses_its_rewritten_past(verifier, tmp_path):
    stored, path = gzip.decompress((ROOT / "tests/stored/v3-core-7.jsonl.gz").read_bytes()), tmp_path / "evening.jsonl"
    header, *lines = stored.splitlines()
    # It reads no erasure, so it gets what comes before the first erased entry.
    lines = list(takewhile(lambda line: b'"erased_by"' not in line, lines))
    ending = {"entries": len(lines), "head": json.loads(lines[-1])["hash"]}
    path.write_bytes(evening := b"\n".join([json.dumps(json.loads(header) | ending).encode(), *lines]))
    assert (verifier["verify"](path), b'"witness"' in evening, b'"asked"' in evening) == (len(lines), True, True)
    path.write_bytes(forged(evening, lambda entries: entries[2].update(at="2020-01-01T00:00:00.000Z")))
    with pytest.raises(AssertionError, match="rewritten past"):
        verifier["verify"](path)


def test_the_other_verifier_accepts_a_stored_campaign_and_refuses_an_edited_one(verifier, tmp_path):
    stored, edited = ROOT / "tests/stored/v1/campaign.jsonl", tmp_path / "edited.jsonl"
    assert verifier["verify"](stored) == stored.read_bytes().count(b"\n") - 1
    edited.write_bytes(stored.read_bytes().replace(b'"face":1,', b'"face":2,', 1))
    with pytest.raises(AssertionError, match="broken chain"):
        verifier["verify"](edited)


def test_the_other_verifier_accepts_a_campaign_of_today_that_has_no_erasure(verifier, tmp_path):
    table = Tabletop("ardri")
    roll = table.play("roll", {"notation": "3d6", "label": "Été"})["seq"]
    table.play("mask", {"entry": roll, "reason": "Hors sujet"})
    table.amend("correct", roll, args={"notation": "4d6"})
    (tmp_path / "campaign.jsonl").write_bytes(table.export().read())
    assert verifier["verify"](tmp_path / "campaign.jsonl") == 4


def test_the_small_game_plays_as_its_page_says():
    table = Tabletop("custom", options={"entered_dice": True})
    table.play("custom.define", {"game": json.loads(block(page("rules-language.md"), "json"))})
    ada, bo = table.create("Ada", {}), table.create("Bo", {})
    table.play("custom.test", {"character": ada, "test": "Strike", "item": "Club", "opponent": bo}, dice=[9])
    table.play("custom.follow", {"character": ada, "choice": "Try again"}, dice=[10, 5])
    assert (table.sheet(ada)["gauges"]["Luck"], table.sheet(bo)["gauges"]["HP"]) == (1, 7)
    again = table.play("custom.test", {"character": ada, "test": "Strike", "item": "Club", "opponent": bo}, dice=[8, 1])
    assert again["result"]["outcome"] == "Hit"


def test_every_limit_is_in_the_table_with_its_value():
    rows = re.findall(r"\| ([\d,]+)( KiB| MiB)? \| `(\w+)` \|", page("limits.md"))
    units = {"": 1, " KiB": limits.KIB, " MiB": limits.MIB}
    listed = {name: int(number.replace(",", "")) * units[unit] for number, unit, name in rows}
    assert listed == {
        name: value for name, value in vars(limits).items() if name.isupper() and name not in ("KIB", "MIB")
    }


def test_every_command_is_on_its_page():
    pages = {"": page("protocol.md"), **{key: page(f"games/{key}.md") for key in GAMES.systems}}
    commands = [(key, kind) for key in pages for kind in GAMES.needed(key).commands if kind.role != "server"]
    assert [
        kind.type
        for key, kind in commands
        if not re.search(rf"`({key}\.)?{kind.type.removeprefix(key + '.')}`", pages[key])
    ] == []


def test_every_route_is_on_the_protocol_page(sqlite_server):
    paths = sqlite_server.http.get("/openapi.json").json()["paths"]
    routes = [
        f"{method.upper()} {path.replace('/api/v1/campaigns/{id}', 'C')}" for path in paths for method in paths[path]
    ]
    text = page("protocol.md")
    assert [route for route in routes if not re.search(f"`{re.escape(route)}[`?]", text)] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_to_a_file_and_a_heading(path):
    def leads(file, anchor):
        target = path.parent / file if file else path
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', path.read_text(encoding="utf-8"))
    assert [link for link in links if not leads(*link)] == []


def test_every_file_and_folder_that_the_architecture_names_exists():
    files = [path.as_posix() for top in ("domain", "projections", "server") for path in (ROOT / top).rglob("*.*")]
    named = set(re.findall(r"`([\w/]+(?:\.py|\.tsx?|/))`", page("architecture.md").partition("## Tests")[0]))
    assert len(named) > 50
    assert [name for name in sorted(named) if not any(f"/{name}" in file for file in files)] == []


GUIDES = ["gm-guide", "guide-mj", "moderator-guide", "guide-moderation", "player-guide", "guide-joueur"]
GUIDES += ["play-online", "jouer-en-ligne"]


@pytest.fixture(scope="module")
def labelling():
    """The browser's code, and the rules, which give it captions."""
    sources = [*(ROOT / "server/web/src").rglob("*.ts*"), *(ROOT / "domain").rglob("*.py")]
    return "".join(path.read_text("utf-8") for path in sources).lower().replace("`", '"')


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_names_real_buttons_and_no_route(guide, labelling):
    """What is in bold is a label. One that goes on with a name or a number ends in an ellipsis."""
    text = " ".join(page(f"{guide}.md").split())
    named = {bold.removeprefix("+ ") for bold in re.findall(r"\*\*(.+?)\*\*", text) if re.search(r"\w", bold)}
    quoted = [f'"{name}"'.removesuffix('…"').replace("'", "’").lower() for name in sorted(named)]
    assert [label for label in quoted if label not in labelling] == []
    assert re.findall(r"\b(?:GET|POST) |/api/", text) == []
