import pytest

from greffier_projections.reports import FORMATS
from tests.pastes import Page, from_bbcode, from_csv


def log(member, format="csv", **params):
    reply = member.request("GET", "log", params={"format": format, **params})
    assert reply.status_code == 200, reply.text
    return reply.text


def seqs(member, **params):
    return [int(row["seq"]) for row in from_csv(log(member, **params)) if row["kind"] != "sheet"]


def test_the_log_takes_the_filters_of_entries(server):
    gm = server.campaign("aube")
    ana = gm.invite("Ana")
    hero = ana.create("aube")
    session = gm.play("session.start", {"title": "Veillée"})["result"]["session"]
    ana.play("roll", {"notation": "d6", "character": hero, "label": "Échelle"})
    gm.play("roll", {"notation": "d6", "label": "Échelle"}, visibility="blind")
    gm.play("session.end")
    ana.play("note", {"text": "Fin"})
    for filters in (
        *({}, {"character": hero}, {"type": "roll"}, {"text": "echelle"}, {"author": gm.id}),
        *({"after": 4, "before": 7}, {"after": 99}, {"before": 0}, {"session": session, "after": 7}),
    ):
        assert seqs(ana, **filters) == [entry["seq"] for entry in ana.get("entries", **filters)["entries"]]
    assert [entry["seq"] for entry in ana.get("entries", session=session)["entries"]] == [4, 5, 7]
    assert seqs(ana, session=session) == [4, 5, 6, 7]
    assert seqs(ana, session=session, type="roll") == [5]


def test_a_filtered_log_still_knows_who_played_whom(sqlite_server):
    gm = sqlite_server.campaign("aube")
    gm.play("roll", {"notation": "d6", "character": gm.invite("Ana").create("aube")})
    assert [row["labels"] for row in from_csv(log(gm, type="roll"))] == ["server’s word | MJ acts for Ana"]


def test_a_sessions_report_has_the_visible_sheets_before_and_after(server):
    gm = server.campaign("aube")
    ana = gm.invite("Ana")
    hero, shadow = ana.create("aube", "Ysane"), gm.create("aube", "Ombre", hidden=True)
    session = gm.play("session.start", {"title": "Veillée"})["result"]["session"]
    for character in (hero, shadow):
        gm.play("character.edit", {"character": character, "patch": {"pv": 12}})
    gm.play("session.end")
    gm.play("character.edit", {"character": hero, "patch": {"pv": 1}})

    def changes(member):
        rows = from_csv(log(member, session=session, view="mine"))
        return [(r["character"], r["field"], r["before"], r["after"]) for r in rows if r["before"] != r["after"]]

    assert changes(ana) == [("Ysane", "PV", "40", "12")]
    assert changes(gm) == [("Ombre", "PV", "40", "12"), ("Ysane", "PV", "40", "12")]
    assert Page(log(ana, "html", session=session)).texts("tr", "changed") == ["PV4012"]
    for format in ("text", "markdown", "bbcode"):
        assert log(ana, format, session=session).count("PV 40 → 12") == 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_blind_roll_is_nowhere_in_its_players_log(sqlite_server, format):
    gm = sqlite_server.campaign("aube")
    ana = gm.invite("Ana")
    ana.play("roll", {"notation": "d6+777000", "label": "Embuscade"}, visibility="blind")
    found = [
        [secret in log(member, format, view="mine") for secret in ("total 77700", "Embuscade")] for member in (gm, ana)
    ]
    assert found == [[True, True], [False, False]]


def test_a_paste_links_only_public_entries_and_only_with_permalinks_on(sqlite_server):
    gm = sqlite_server.campaign("aube")
    gm.play("roll", {"notation": "d6"})
    private = gm.play("roll", {"notation": "d6"}, visibility="private")
    assert from_bbcode(log(gm, "bbcode")).links == []
    gm.play("campaign.configure", {"options": {"permalinks": True}})
    pasted = from_bbcode(log(gm, "bbcode", after=1, before=4))
    assert pasted.links == [f"{sqlite_server.url}/c/{gm.campaign}/e/2"]
    assert pasted.texts("em")[-1] == f"Receipt 3:{private['hash']}"


def test_the_html_report_loads_nothing_and_runs_nothing(sqlite_server):
    reply = sqlite_server.campaign("aube").request("GET", "log", params={"format": "html"})
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert reply.headers["content-security-policy"].startswith("default-src 'none'; style-src 'sha256-")
    assert {"script", "link", "img", "a"} & set(Page(reply.text).tags) == set()
    assert "url(" not in reply.text


def test_a_log_longer_than_one_chunk_arrives_whole(sqlite_server):
    gm = sqlite_server.campaign("aube")
    for _ in range(260):
        gm.play("note", {"text": "…"})
    assert seqs(gm) == list(range(1, 262))
    assert len(log(gm, "markdown", short=True)) <= 2000


@pytest.mark.parametrize(
    ("params", "status", "code"),
    [
        ({"format": "pdf"}, 422, "bad_parameter"),
        ({"tz": "Paris"}, 422, "unknown_time_zone"),
        ({"tz": "Europe"}, 422, "unknown_time_zone"),
        ({"tz": "../UTC\0"}, 422, "unknown_time_zone"),
        ({"format": "csv", "short": True}, 422, "no_short_form"),
        ({"session": "none"}, 404, "not_found"),
        ({"duel": "none"}, 404, "not_found"),
    ],
)
def test_a_bad_request_for_the_log_names_its_cause(sqlite_server, params, status, code):
    reply = sqlite_server.campaign("aube").request("GET", "log", params=params)
    assert (reply.status_code, reply.json()["code"]) == (status, code)


def test_a_bad_parameter_and_bad_json_are_explained_in_french_throughout(sqlite_server):
    gm = sqlite_server.campaign("aube")
    replies = [
        gm.request("GET", "log", params={"lang": "fr", "format": "pdf"}),
        gm.request("GET", "entries", params={"lang": "fr", "limit": 0}),
        gm.request("POST", "commands", params={"lang": "fr"}, content=b"{"),
    ]
    assert [reply.json()["detail"] for reply in replies] == [
        "format : valeur non admise (il faut 'text', 'markdown', 'bbcode', 'html' ou 'csv').",
        "limit : valeur non admise (il faut au moins 1).",
        "Le JSON est illisible : erreur à la ligne 1, colonne 2.",
    ]
