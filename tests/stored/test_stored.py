"""What an earlier release stored opens whole. Each `v*` folder is frozen: add one, never regenerate one."""

import gzip
import re
from pathlib import Path

import orjson
import pytest

from greffier_projections.audit.campaign_file import FORMAT_VERSION
from greffier_server.storage.database import STORE_VERSION
from tests.serving import Member, Server, greffier

FOLDERS = sorted(Path(__file__).parent.glob("v*"))
every_version = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def expected_in(folder):
    return orjson.loads((folder / "expected.json").read_bytes())


def lines_in(folder):
    return (folder / "campaign.jsonl").read_bytes().splitlines()[1:]


def cut_to(actual, expected):
    """`actual` without the fields that a later release has added."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {name: cut_to(actual.get(name), value) for name, value in expected.items()}
    return actual


def assert_whole(gm, folder):
    expected, lines = expected_in(folder), lines_in(folder)
    assert gm.request("GET", "export").content.splitlines()[1 : len(lines) + 1] == lines
    assert cut_to(gm.state(), expected["state"]) == expected["state"]
    assert [entry["seq"] for entry in gm.entries() if entry["status"] == "undone"] == expected["undone"]
    commitment = gm.get("me")["commitment"]
    assert gm.play("roll", {"notation": "d6"})["proof"]["commitment"] == commitment


def test_every_format_has_a_fixture():
    assert {f"v{version}" for version in range(1, max(FORMAT_VERSION, STORE_VERSION) + 1)} <= {f.name for f in FOLDERS}


@every_version
def test_a_stored_database_opens_with_its_tokens_invites_and_seeds(folder, tmp_path):
    expected, path = expected_in(folder), tmp_path / "greffier.sqlite3"
    path.write_bytes(gzip.decompress((folder / "greffier.sqlite3.gz").read_bytes()))
    with Server(path) as server:
        gm = Member(server, expected["campaign"], "gm", expected["tokens"]["gm"], expected["invites"])
        assert_whole(gm, folder)
        assert gm.invite("Zoé").get("me")["role"] == "player"


@every_version
def test_a_stored_file_verifies_and_imports_into_either_store_with_the_same_state_and_hashes(folder, store):
    run = greffier("import", folder / "campaign.jsonl", "--database", store)
    assert run.returncode == 0, run.stderr
    with Server(store) as server:
        token = re.search(r"#token=(\S+)", run.stdout)[1]
        assert_whole(Member(server, expected_in(folder)["campaign"], "gm", token, {}), folder)
