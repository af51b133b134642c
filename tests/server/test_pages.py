"""The files of the browser table, as they are served."""

import gzip
import re

import pytest

from greffier_domain.refusals import Refused
from greffier_server.api import bundle


def script_of(server):
    return re.search(r'src="\./(static/.*?)"', server.http.get("/").text)[1]


@pytest.mark.parametrize("path", ["/", "/c/anything"])
def test_a_page_may_run_only_its_own_files_and_they_are_all_there(sqlite_server, path):
    page = sqlite_server.http.get(path)
    policy = dict(directive.split(" ", 1) for directive in page.headers["content-security-policy"].split("; "))
    assert [policy[name] for name in ("default-src", "script-src", "style-src")] == ["'none'", "'self'", "'self'"]
    replies = [sqlite_server.http.get(page.url.join(link)) for link in re.findall(r'(?:href|src)="(.*?)"', page.text)]
    assert {(reply.status_code, reply.headers["content-type"].partition(";")[0]) for reply in replies} == {
        (200, "text/css"),
        (200, "text/javascript"),
        (200, "image/png"),
        (200, "image/svg+xml"),
    }
    assert [policy[name] for name in ("require-trusted-types-for", "trusted-types")] == ["'script'", "service-worker"]


def test_a_hashed_file_is_compressed_and_kept_for_good_and_nothing_else_is_kept(sqlite_server):
    script = script_of(sqlite_server)
    with sqlite_server.http.stream("GET", script) as reply:
        assert gzip.decompress(b"".join(reply.iter_raw())) == (bundle.FOLDER.parent / script).read_bytes()
    assert reply.headers["cache-control"] == "public, max-age=31536000, immutable"
    others = ["/", "/c/anything", "/service-worker.js", "/static/version.txt", "/static/icon.svg"]
    assert [sqlite_server.http.get(path).headers["cache-control"] for path in others] == ["no-cache"] * 5


def test_the_bundle_carries_the_licence_of_each_library(sqlite_server):
    notices = sqlite_server.http.get("/static/licences.txt").text.split("\n## ")[1:]
    names = {notice.partition(" ")[0] for notice in notices if "Permission is hereby granted" in notice}
    assert names >= {"@noble/hashes", "@preact/signals", "@preact/signals-core", "preact"}


def test_a_home_screens_manifest_names_a_seat_and_says_nothing_of_the_campaign(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    reply = sqlite_server.http.get(f"/c/{gm.campaign}/app.webmanifest", params={"seat": gm.id})
    manifest = reply.json()
    assert str(reply.url.join(manifest["start_url"])) == f"{sqlite_server.url}/c/{gm.campaign}?seat={gm.id}"
    assert {sqlite_server.http.get(reply.url.join(icon["src"])).status_code for icon in manifest["icons"]} == {200}
    other = sqlite_server.http.get("/c/nowhere/app.webmanifest", params={"seat": gm.id})
    assert other.text == reply.text.replace(gm.campaign, "nowhere")
    assert sqlite_server.http.get(reply.url.copy_with(params={"seat": "a#token=b"})).status_code == 422


def test_a_checkout_that_is_not_built_says_what_to_run(monkeypatch, tmp_path):
    monkeypatch.setattr(bundle, "FOLDER", tmp_path)
    with pytest.raises(Refused) as refused:
        bundle.current()
    assert refused.value.code == "not_built"


def test_an_unchanged_file_is_not_sent_twice(sqlite_server):
    paths = ("/service-worker.js", "/static/icon.svg")
    etag = sqlite_server.http.get(paths[0]).headers["etag"]
    replies = [sqlite_server.http.get(path, headers={"If-None-Match": etag}) for path in paths]
    assert [reply.status_code for reply in replies] == [304, 200]


@pytest.mark.parametrize(
    ("condition", "status"), [("W/{}", 304), ('"other", W/{}', 304), ("*", 304), ('W/"other"', 200)]
)
def test_if_none_match_compares_weakly_and_the_reply_keeps_its_headers(sqlite_server, condition, status):
    script = script_of(sqlite_server)
    first = sqlite_server.http.get(script).headers
    reply = sqlite_server.http.get(script, headers={"If-None-Match": condition.format(first["etag"])})
    kept = ("etag", "cache-control", "content-security-policy", "x-content-type-options")
    assert (reply.status_code, [reply.headers[name] for name in kept]) == (status, [first[name] for name in kept])


@pytest.mark.parametrize("name", ["nothing.js", "index.html", "manifest.json", "sources.sha256", "..%2Fbootstrap.py"])
def test_nothing_else_is_served(sqlite_server, name):
    reply = sqlite_server.http.get(f"/static/{name}")
    assert (reply.status_code, reply.json()["code"]) == (404, "not_found")
