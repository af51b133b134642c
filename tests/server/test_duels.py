"""The lists of duels, the standings, the staff's desk, and their pages and pastes."""

import re
from datetime import datetime, timedelta

import pytest

from greffier_projections.reports.desk import Desk
from greffier_projections.visibility import Viewer
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.finding import Finder
from tests.pastes import Page

FORUM = {"permalinks": True, "approved_sheets": True, "marked_conflicts": True, "entered_dice": True, "turn_hours": 48}


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube", **FORUM)


def start(gm, first, other, **envelope):
    return gm.play("aube.start_duel", {"characters": [first, other], "first": first}, **envelope)["result"]["duel"]


def fight(gm, winner, loser, **envelope):
    """The entry that ends it."""
    return gm.play("aube.end_duel", {"duel": start(gm, winner, loser, **envelope), "winner": winner}, **envelope)


def scores(member):
    return [(each["rank"], each["name"], each["wins"], each["losses"]) for each in member.get("standings")["standings"]]


def published(member, path):
    return member.server.http.get(f"/c/{member.campaign}/{path}", params={"lang": "en"} if "?" not in path else None)


def test_standings_follow_undo_and_correction(server):
    gm = server.campaign("aube")
    a, b, c = (gm.create("aube", name) for name in "ABC")
    fight(gm, a, c)
    last = fight(gm, b, c)
    assert scores(gm) == [(1, "A", 1, 0), (1, "B", 1, 0), (3, "C", 0, 2)]
    corrected = gm.play("correct", {"entry": last["seq"], "reason": "Erreur", "args": {"winner": c}})
    assert scores(gm) == [(1, "A", 1, 0), (2, "C", 1, 1), (3, "B", 0, 1)]
    gm.play("undo", {"entry": corrected["seq"], "reason": "Non"})
    gm.play("undo", {"entry": last["seq"], "reason": "Non plus"})
    gm.play("character.retire", {"character": a})
    assert scores(gm) == [(1, "A", 1, 0), (2, "C", 0, 1)]
    assert [(duel["status"], duel.get("winner")) for duel in gm.get("duels")["duels"]] == [("open", None), ("ended", a)]


def test_duels_are_filtered_and_paged_from_the_latest(gm):
    a, b, c = (gm.create("aube", name) for name in "ABC")
    ended = [fight(gm, *pair)["command"]["args"]["duel"] for pair in ((a, b), (b, c), (a, c))]
    open_duel = start(gm, a, b)

    def ids(**query):
        page = gm.get("duels", **query)
        return [duel["id"] for duel in page["duels"]], page["more"]

    assert ids(status="", character="") == ([open_duel, *ended[::-1]], False)
    assert ids(status="open") == ids(status="live", character=a) == ids(duel=open_duel) == ([open_duel], False)
    assert ids(status="ended", character=a) == ([ended[2], ended[0]], False)
    assert ids(status="ended", limit=2) == (ended[:0:-1], True)
    assert ids(status="ended", before=gm.get("duels", duel=ended[1])["duels"][0]["seq"]) == (ended[:1], False)
    assert (gm.get("standings", limit=1, offset=1)["more"], ids(character="\0")) == (True, ([], False))


def test_a_declined_challenge_is_no_result_and_a_stopped_duel_is_a_draw(gm):
    ana = gm.invite("Ana")
    a, b = gm.create("aube", "A", owner=ana.id), gm.create("aube", "B")
    challenge = ana.play("aube.start_duel", {"characters": [a, b]})["result"]["duel"]
    gm.play("aube.decline", {"duel": challenge, "character": b})
    assert scores(ana) == []
    gm.play("aube.end_duel", {"duel": start(gm, a, b)})
    assert [each["draws"] for each in ana.get("standings")["standings"]] == [1, 1]
    assert Page(published(gm, "duels").text).texts("span", "aside") == ["no winner", "challenge not taken up"]


def test_lists_pages_and_pastes_keep_secrets(gm):
    ana = gm.invite("Ana")
    hero, rival, spy = (gm.create("aube", name) for name in ("Ysane", "Rival", "Espion"))
    masked = gm.create("aube", "Grossier")
    creation = gm.get("state")["seq"]
    fight(gm, hero, gm.create("aube", "Palpatine", alias="L’inconnu"))
    fight(gm, hero, masked)
    fight(gm, hero, spy)
    secret = fight(gm, rival, hero, visibility="blind")
    gm.play("character.update", {"character": spy, "offstage": True})
    gm.play("character.retire", {"character": spy})
    gm.play("mask", {"entry": creation, "reason": "Insulte"})

    assert scores(gm)[0] == (1, "Ysane", 3, 1)
    assert scores(ana) == [(1, "Ysane", 2, 0), (2, "[…]", 0, 1), (2, "L’inconnu", 0, 1)]
    pastes = ["results", "results?of=standings", f"results?character={hero}"]
    read = [ana.request("GET", path).text for path in ("duels", "standings", *pastes)]
    read += [gm.request("GET", f"{path}{'&' if '?' in path else '?'}view=players").text for path in pastes]
    read += [published(gm, path).text for path in ("duels", "standings", f"f/{hero}")]
    secrets = ("Palpatine", "Grossier", "Espion", "Rival", spy, rival)
    assert [("L’inconnu" in text, [word for word in secrets if word in text]) for text in read] == [(True, [])] * 11

    refused = [published(gm, f"f/{each}") for each in (spy, rival, "nobody")]
    gm.play("reveal", {"entry": secret["seq"]})
    assert scores(ana)[:2] == [(1, "Ysane", 2, 1), (2, "Rival", 1, 0)]
    gm.play("campaign.configure", {"options": {"permalinks": False}})
    refused += [published(gm, path) for path in ("duels", "standings", f"f/{hero}", "e/1")]
    assert {(reply.status_code, reply.text) for reply in refused} == {(404, refused[0].text)}


def test_an_erased_name_leaves_the_standings_even_once_retired(gm):
    ana = gm.invite("Ana")
    own = ana.create("aube", "Anatolienne")
    gm.approve(own)
    fight(gm, own, gm.create("aube", "B"))
    gm.play("character.retire", {"character": own})
    assert scores(gm)[0] == (1, "Anatolienne", 1, 0)
    gm.play("member.erase", {"member": ana.id})
    assert [("Anatolienne" in name, wins) for _, name, wins, _ in scores(gm)] == [(False, 1), (False, 0)]


def test_a_paste_has_only_tags_that_every_forum_knows(gm):
    a, b = gm.create("aube", "[s]A[/s]"), gm.create("aube", "B")
    fight(gm, a, b)
    table = f"{gm.server.url}/c/{gm.campaign}"
    assert gm.request("GET", "results?of=standings").text == (
        f"[b][url={table}/standings]Test — Standings[/url][/b]\n\n"
        f"1 · [b][url={table}/f/{a}]［s］A［/s］[/url][/b] · 1 win, 0 losses\n"
        f"2 · [b][url={table}/f/{b}]B[/url][/b] · 0 wins, 1 loss\n"
    )
    record = gm.request("GET", f"results?character={b}&lang=fr").text
    assert set(re.findall(r"\[/?(\w+)", record)) == {"b", "url"}
    assert "Rang 2 : 0 victoire, 1 défaite" in record


def test_a_wait_starts_again_with_a_move_more_time_or_an_approval_and_not_otherwise(gm):
    ana = gm.invite("Ana")
    a, b = gm.create("aube", "A", owner=ana.id), gm.create("aube", "B")
    move = {"duel": start(gm, a, b), "character": a}

    def wait():
        [duel] = ana.get("duels", status="live", character=a)["duels"]
        return {name: duel[name] for name in ("since", "deadline", "reminded", "held_by") if name in duel}

    def fresh(entry):
        deadline = datetime.fromisoformat(entry["at"]) + timedelta(hours=48)
        return {"since": entry["at"], "deadline": f"{deadline:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"}

    began = fresh(gm.entries()[-1])
    ana.play("aube.standing_defence", {**move, "against_weapons": "esquiver"})
    reminder = gm.play("duel.remind", move)
    assert wait() == began | {"reminded": reminder["at"]}
    assert fresh(gm.play("duel.give_time", move)) == wait()
    edit = ana.play("character.edit", {"character": a, "patch": {"habilete": 99}})
    assert wait() == {"since": edit["at"], "held_by": [a]}
    assert fresh(gm.approve(a)) == wait()
    assert fresh(ana.play("aube.pass", move)) == wait()


def test_the_desk_lists_the_oldest_first_and_each_of_its_choices_is_accepted(gm):
    ana, mod = gm.invite("Ana"), gm.invite("Mod", "moderator")
    sheets = [ana.create("aube", name) for name in ("Z", "Y")]
    a, b, c, d = (gm.create("aube", name, owner=ana.id) for name in "ABCD")
    duels = [start(gm, a, b), start(gm, c, d)]
    attack = ana.play("aube.attack", {"duel": duels[0], "character": a, "weapon": "Sabre laser"}, dice=[42])
    ana.play("contest", {"entry": attack["seq"], "reason": "Mauvaise arme"})

    desk = mod.get("desk")
    assert desk["counts"] == {"contests": 1, "sheets": 2, "duels": 2, "overdue": 0}
    assert [(each["member_name"], each["entry"]["text"]) for each in desk["contests"]] == [("Ana", attack["text"])]
    assert [each["character"] for each in desk["sheets"]] == sheets
    assert [(each["id"], [choice["label"] for choice in each["choices"]]) for each in desk["duels"]] == [
        (duels[1], ["Remind", "Give more time", "Turn lost", "Duel lost"]),
        (duels[0], ["Remind", "Give more time", "Hit lands undefended", "Duel lost"]),
    ]
    assert mod.get("desk", offset=1)["duels"] == desk["duels"][1:]
    for choice in (choice for duel in desk["duels"] for choice in duel["choices"]):
        mod.preview(choice["command"]["type"], choice["command"]["args"] | {"reason": "Retard"})
    assert ana.request("GET", "desk").status_code == 403

    gm.play("uphold", {"entry": attack["seq"], "reason": "Bonne arme"})
    desk = mod.get("desk")
    with open_database(gm.server.database) as database:
        journal = Journal(database, gm.campaign, gm.get("state")["seq"])
        world = journal.world(journal.seq)
        duel_queries = Finder(journal).duel_queries(world, Viewer.of(world.register, gm.id))
        later = Desk(duel_queries, journal, "en", desk["duels"][1]["deadline"]).view(slice(2), lambda _: {})
    assert ([each["overdue"] for each in later["duels"]], later["counts"]["overdue"]) == ([True, False], 1)


def test_marks_are_in_the_duels_turns_pastes_and_page(gm):
    mod = gm.invite("Mod", "moderator")
    a, b = gm.create("aube", "A", owner=mod.id), gm.create("aube", "B")
    duel = start(gm, a, b)
    attack = mod.play("aube.attack", {"duel": duel, "character": a, "weapon": "Sabre laser"}, dice=[42])
    gm.play("contest", {"entry": attack["seq"], "reason": "Douteux"})
    mod.play("uphold", {"entry": attack["seq"], "reason": "Mais non"})
    edit = mod.play("character.edit", {"character": a, "patch": {"habilete": 99}})
    marks = ["staff ruling on their own roll", "edited in mid-duel"]
    turn = gm.get(f"duels/{duel}/turns")["turns"][-1]
    paste = gm.request("GET", "log", params={"duel": duel, "format": "bbcode", **turn}).text
    assert [mark for mark in marks if f"[i]({mark})[/i]" in paste] == marks
    assert [label for label in Page(published(gm, f"d/{duel}").text).texts("li") if label in marks] == marks
    assert marks[1] in Page(published(gm, f"e/{edit['seq']}").text).texts("li")


def test_an_edit_in_mid_duel_does_not_publish_a_secret_duel(gm):
    a, b = (gm.create("aube", name) for name in "AB")
    duel = start(gm, a, b, visibility="blind")
    gm.play("character.edit", {"character": a, "patch": {"habilete": 99}})
    assert published(gm, f"d/{duel}").status_code == 404
