"""What changed for a member since an entry."""

import pytest

from greffier_domain import limits
from greffier_domain.journal.entry import Entry
from greffier_projections.read_models import postings
from greffier_projections.visibility import Viewer
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.digest import Digest
from greffier_server.storage.queries.reading import Reader

NOTHING = {"sheets": [], "amendments": [], "rulings": [], "duels": []}


class Forum:
    def __init__(self, server):
        self.gm = server.campaign("aube")
        self.player, self.other = self.gm.invite("Élodie"), self.gm.invite("Eudes")
        self.own, self.rival = self.player.create("aube", "Ysolde"), self.other.create("aube", "Tristan")
        self.pv = self.gm.state()["characters"][self.own]["sheet"]["pv"]
        self.leave()

    def leave(self):
        self.left_at = self.gm.get("state")["seq"]

    def digest(self, **params):
        return self.player.get("digest", after=self.left_at, **params)

    def news(self):
        """Sheets and duels in words, and each decision as its seq and those of the rolls that it is about."""
        digest = self.digest()
        return {
            "sheets": [change["text"] for sheet in digest["sheets"] for change in sheet["changes"]],
            "duels": [duel["text"] for duel in digest["duels"]],
            **{
                name: [(each["seq"], [roll["seq"] for roll in each["entries"]]) for each in digest[name]]
                for name in ("amendments", "rulings")
            },
        }

    def edit(self, character, **patch):
        return self.gm.play("character.edit", {"character": character, "patch": patch})["seq"]

    def rule(self, type, entry, reason="Erreur", **envelope):
        return self.gm.play(type, {"entry": entry, "reason": reason}, **envelope)["seq"]

    def roll(self, by=None, **envelope):
        return (by or self.player).play("roll", {"notation": "1d100"}, **envelope)["seq"]

    def duel(self):
        return self.gm.play("aube.start_duel", {"characters": [self.own, self.rival], "first": self.own})


@pytest.fixture
def forum(sqlite_server):
    return Forum(sqlite_server)


def test_a_sheet_is_told_from_then_to_now_and_an_undone_change_is_not(server):
    forum = Forum(server)
    forum.edit(forum.rival, pv=1)
    forum.rule("undo", forum.roll(forum.other))
    assert forum.news() == NOTHING

    first, second = forum.edit(forum.own, pv=5), forum.edit(forum.own, pv=3)
    change = {"on": f"character:{forum.own}", "field": "pv", "before": forum.pv, "after": 3}
    change |= {"subject": "Ysolde", "label": "PV", "from": str(forum.pv), "to": "3"}
    changes = [change | {"text": f"Ysolde — PV : {forum.pv} → 3"}]
    assert forum.digest(lang="fr")["sheets"] == [{"character": forum.own, "name": "Ysolde", "changes": changes}]
    forum.rule("undo", second)
    forum.rule("undo", first)
    assert forum.news() == NOTHING


def test_characters_that_came_went_or_changed_hands_are_told_latest_first(forum):
    spare = forum.player.create("aube", "Brune")
    forum.leave()
    forum.gm.play("character.retire", {"character": spare})
    forum.gm.play("character.update", {"character": forum.own, "owner": forum.other.id})
    forum.gm.create("aube", "Morgane", owner=forum.player.id)
    told = ["Morgane is in play", "Ysolde — Player: Élodie → Eudes", "Brune leaves play"]
    assert forum.news() == NOTHING | {"sheets": told}
    forum.leave()
    forum.edit(forum.own, pv=1)
    assert forum.news() == NOTHING


def test_amendments_of_ones_rolls_are_told_while_they_hold(forum):
    first, second = forum.roll(), forum.roll()
    forum.leave()
    undo, reroll = forum.rule("undo", first), forum.rule("reroll", second)
    assert forum.news() == NOTHING | {"amendments": [(reroll, [second]), (undo, [first])]}
    mended = forum.rule("undo", undo)
    assert forum.news() == NOTHING | {"amendments": [(reroll, [second])]}

    forum.left_at = reroll
    again = forum.rule("reroll", reroll)
    assert forum.news() == NOTHING | {"amendments": [(again, [reroll]), (mended, [first])]}


def test_a_ruling_that_settles_two_contests_is_told_once(forum):
    first, second = forum.roll(forum.other), forum.roll(forum.other)
    for entry in (first, second):
        forum.player.play("contest", {"entry": entry, "reason": "Dé cassé"})
    forum.leave()
    undo = forum.gm.play("undo", {"entry": first, "reason": "Revu", "drop": [second]})["seq"]
    assert forum.news() == NOTHING | {"rulings": [(undo, [first, second])]}


def test_a_ruling_is_told_to_whoever_contested_and_a_secret_one_no_further(forum):
    theirs, blind, pending = forum.roll(forum.other), forum.roll(visibility="blind"), forum.roll(forum.other)
    forum.player.play("contest", {"entry": theirs, "reason": "Dé cassé"})
    forum.leave()
    for entry in (blind, pending):
        forum.player.play("contest", {"entry": entry, "reason": "Dé cassé"})
    upheld, reroll = forum.rule("uphold", theirs), forum.rule("reroll", blind)
    assert forum.news() == NOTHING | {"rulings": [(reroll, [blind]), (upheld, [theirs])]}
    secret = forum.digest()["rulings"][0]
    assert secret["text"] == forum.player.get(f"entries/{reroll}")["entry"]["text"]
    assert secret["text"] != forum.gm.get(f"entries/{reroll}")["entry"]["text"]
    assert secret["entries"] == [{"seq": blind, "hidden": True, "status": "undone"}]
    assert forum.other.get("digest", after=forum.left_at)["rulings"] == []


def test_a_duel_is_told_as_it_now_stands_with_its_last_lines_and_the_waiting_move(forum):
    opening = forum.duel()
    duel, title = opening["result"]["duel"], "Duel between Ysolde and Tristan"
    assert forum.news() == NOTHING | {"duels": [f"{title}: the fight has begun"]}
    assert [move["duel"] for move in forum.digest()["moves"]] == [duel]

    forum.leave()
    ending = forum.gm.play("aube.end_duel", {"duel": duel, "winner": forum.rival})
    line = {name: ending[name] for name in ("seq", "at", "author_name", "text", "parts", "status")}
    line["type"] = ending["command"]["type"]
    ended = {"id": duel, "characters": [forum.own, forum.rival], "status": "ended", "winner": forum.rival}
    assert forum.digest()["duels"] == [ended | {"text": f"{title}: Tristan wins", "entries": [line]}]
    forum.rule("undo", ending["seq"])
    assert forum.news() == NOTHING
    forum.rule("undo", opening["seq"])
    assert forum.news() == NOTHING | {"duels": [f"{title}: it no longer takes place"]}


def test_an_approval_is_told_in_plain_words(forum):
    forum.gm.play("campaign.configure", {"options": {"approved_sheets": True}})
    forum.gm.play("character.send_back", {"character": forum.own, "reason": "Trop de PV"})
    assert forum.news()["sheets"] == ["Ysolde — Approval: approved → sent back"]
    forum.leave()
    forum.gm.approve(forum.own)
    assert forum.news()["sheets"] == ["Ysolde — Approval: sent back → approved"]


def test_a_reminder_is_told_though_the_duel_has_not_moved(forum):
    late = {"duel": forum.duel()["result"]["duel"], "character": forum.own, "reason": "Avant dimanche"}
    forum.leave()
    reminder = forum.gm.play("duel.remind", late)
    assert [line["text"] for duel in forum.digest()["duels"] for line in duel["entries"]] == [reminder["text"]]
    forum.rule("undo", reminder["seq"])
    assert forum.news() == NOTHING


def test_secrets_masks_and_erasures_hold(forum):
    roll = forum.roll()
    forum.gm.play("character.update", {"character": forum.own, "hidden": True})
    forum.gm.play("character.update", {"character": forum.rival, "offstage": True})
    forum.gm.create("aube", "Morgane", owner=forum.player.id, offstage=True)
    forum.leave()
    forum.edit(forum.own, pv=2)
    forum.duel()
    forum.gm.create("aube", "Viviane", owner=forum.player.id, offstage=True)
    assert forum.news() == NOTHING

    undo = forum.rule("undo", roll, "Gros mot")
    assert "Gros mot" in forum.digest()["amendments"][0]["text"]
    for remedy in ("mask", "erase"):
        forum.rule(remedy, undo)
        assert "Gros mot" not in str(forum.digest())
        assert forum.news() == NOTHING | {"amendments": [(undo, [roll])]}


def test_a_digest_is_bounded_and_needs_an_entry_that_exists(forum):
    rolls = [forum.roll() for _ in range(limits.DIGEST_ITEMS + 1)]
    undos = [forum.rule("undo", roll) for roll in rolls]
    for forum.left_at, more in ((0, True), (undos[0], False)):
        digest = forum.digest()
        assert ([each["seq"] for each in digest["amendments"]], digest["more"]) == (undos[:0:-1], more)
    assert forum.player.request("GET", "digest", params={"after": undos[-1] + 1}).json()["code"] == "unknown_entry"


def test_other_peoples_play_adds_nothing_to_what_is_read(forum, monkeypatch):
    forum.rule("undo", forum.roll())
    forum.edit(forum.own, pv=1)
    read, from_line = [], Entry.from_line
    monkeypatch.setattr(Entry, "from_line", lambda line, games: read.append(line) or from_line(line, games))

    def entries_read():
        seq = forum.digest()["seq"]
        with open_database(forum.gm.server.database) as database:
            journal = Journal(database, forum.gm.campaign, seq)
            register = journal.campaign_alone().own.register
            reader = Reader(journal, Viewer.of(register, forum.player.id), "en")
            read.clear()
            assert len(Digest(reader, register, forum.left_at).read()["amendments"]) == 1
            return len(read)

    few = entries_read()
    for pv in range(1, 11):
        forum.rule("undo", forum.edit(forum.rival, pv=pv))
    assert entries_read() == few > 0


def test_terms_come_by_their_last_entry_within_a_span_of_several_blocks():
    block = postings.BLOCK_ENTRIES
    cells = postings.postings([(3, "ab"), (5, "c"), (block + 1, "d"), (block + 2, "b"), (2 * block, "ce")])

    class Cells:
        def named(self, part, names):
            return {cell.name: value for cell, value in cells.items() if cell.part == part and cell.name in names}

    assert list(postings.latest_first(Cells(), "abcde", range(4, 2 * block))) == ["b", "d", "c"]
