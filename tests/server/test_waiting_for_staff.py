"""A duel that waits for staff, over a contest or an edited sheet: on the desk, in lists, digests and public pages."""

from datetime import datetime, timedelta

import pytest

from tests.pastes import Page

FORUM = {"permalinks": True, "approved_sheets": True, "marked_conflicts": True, "entered_dice": True, "turn_hours": 48}
WAIT = ("since", "deadline", "reminded", "held_by", "contested")


class Arena:
    """Ana's Ysane fights Bob's Tristan, and it is her turn."""

    def __init__(self, server):
        self.gm = server.campaign("aube", **FORUM)
        self.ana, self.bob = self.gm.invite("Ana"), self.gm.invite("Bob")
        self.ysane = self.gm.create("aube", "Ysane", owner=self.ana.id)
        self.tristan = self.gm.create("aube", "Tristan", owner=self.bob.id)
        self.opening = self.gm.play("aube.start_duel", {"characters": [self.ysane, self.tristan], "first": self.ysane})
        self.duel = self.opening["result"]["duel"]

    def hit(self, **envelope):
        attack = {"duel": self.duel, "character": self.ysane, "weapon": "Sabre laser"}
        return self.ana.play("aube.attack", attack, dice=[42], **envelope)

    def contest(self, entry, by=None):
        return (by or self.bob).play("contest", {"entry": entry["seq"], "reason": "Douteux"})

    def rule(self, type, entry, dice=None, **args):
        args |= {"entry": entry["seq"], "reason": "Tranché"}
        dependants = {} if type == "uphold" else {"drop": self.gm.preview(type, args)["drop"]}
        return self.gm.play(type, args | dependants, dice=dice)

    def edit(self, by, **patch):
        return by.play("character.edit", {"character": self.tristan, "patch": patch})

    def wait(self, member):
        [duel] = member.get("desk" if member is self.gm else "duels")["duels"]
        return {name: duel[name] for name in WAIT if name in duel}

    def published(self):
        page = self.gm.server.http.get(f"/c/{self.gm.campaign}/d/{self.duel}", params={"lang": "en"})
        return [text for text in Page(page.text).texts("p") if text.startswith("The duel")]


def fresh(entry):
    deadline = datetime.fromisoformat(entry["at"]) + timedelta(hours=48)
    return {"since": entry["at"], "deadline": f"{deadline:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"}


@pytest.fixture
def arena(sqlite_server):
    return Arena(sqlite_server)


@pytest.mark.parametrize(
    ("ruling", "more"),
    [("uphold", {}), ("undo", {}), ("correct", {"args": {"modifier": 5}}), ("reroll", {"dice": [43]})],
)
def test_no_deadline_runs_during_a_contest_and_it_starts_again_at_the_ruling(arena, ruling, more):
    hit = arena.hit()
    reminder = arena.gm.play("duel.remind", {"duel": arena.duel, "character": arena.tristan})
    arena.contest(hit)
    paused = {"since": hit["at"], "reminded": reminder["at"], "contested": [hit["seq"]]}
    assert [arena.wait(each) for each in (arena.gm, arena.ana, arena.bob)] == [paused] * 3
    awaited = f"A ruling by staff is awaited on entry {hit['seq']}."
    assert arena.published() == [f"The duel is under way: Tristan to move. {awaited}"]
    ruled = arena.rule(ruling, hit, **more)
    assert [arena.wait(each) for each in (arena.gm, arena.ana, arena.bob)] == [fresh(ruled)] * 3
    assert arena.published() == [f"The duel is under way: {'Ysane' if ruling == 'undo' else 'Tristan'} to move."]


def test_the_contest_of_a_correction_pauses_its_duel_too(arena):
    corrected = arena.rule("correct", arena.hit(), args={"modifier": 5})
    arena.contest(corrected)
    assert arena.wait(arena.bob)["contested"] == [corrected["seq"]]
    assert fresh(arena.rule("uphold", corrected)) == arena.wait(arena.bob)


def test_a_contest_of_something_else_and_an_undone_reminder_leave_the_deadline(arena):
    hit, roll = arena.hit(), arena.ana.play("roll", {"notation": "1d6"})
    arena.contest(roll)
    assert arena.wait(arena.bob) == fresh(hit)
    arena.rule("uphold", roll)
    arena.rule("undo", arena.gm.play("duel.remind", {"duel": arena.duel, "character": arena.tristan}))
    assert arena.wait(arena.bob)["deadline"] == fresh(hit)["deadline"]


def test_only_those_who_may_see_a_contest_are_told_that_it_pauses_the_duel(arena):
    hit = arena.hit(visibility="private")
    arena.contest(hit)
    assert [arena.wait(each).get("contested") for each in (arena.gm, arena.bob)] == [[hit["seq"]]] * 2
    assert (arena.wait(arena.ana), arena.published()) == (fresh(hit), ["The duel is under way: Tristan to move."])


def test_a_sheet_healed_in_mid_duel_shows_its_old_value_and_holds_the_duel(arena):
    left_at = arena.edit(arena.gm, pv=4)["seq"]
    arena.edit(arena.bob, pv=9)
    arena.edit(arena.bob, pv=12)
    arena.edit(arena.gm, volonte=1)
    [sheet] = arena.gm.get("desk")["sheets"]
    change = {"on": f"character:{arena.tristan}", "field": "pv", "before": 4, "after": 12}
    change |= {"subject": "Tristan", "label": "PV", "from": "4", "to": "12"}
    assert sheet["changes"] == [change | {"text": "Tristan — PV: 4 → 12"}]
    assert [(duel["id"], duel["held_by"]) for duel in sheet["duels"]] == [(arena.duel, [arena.tristan])]
    assert arena.published() == ["The duel is on hold until staff approve the sheet of Tristan."]
    [news] = arena.ana.get("digest", after=left_at)["duels"]
    assert news["text"] == "Duel between Ysane and Tristan: on hold until a sheet is approved"

    arena.gm.approve(arena.tristan)
    assert arena.published() == ["The duel is under way: Ysane to move."]
    arena.gm.play("character.send_back", {"character": arena.tristan, "reason": "Trop"})
    arena.edit(arena.bob, pv=5)
    assert [each["text"] for each in arena.gm.get("desk")["sheets"][0]["changes"]] == ["Tristan — PV: 12 → 5"]


@pytest.mark.parametrize(("missed", "more"), [(3, None), (4, True), (11, True)])
def test_a_digest_says_when_a_duel_has_more_entries_than_it_quotes(arena, missed, more):
    seqs = [arena.gm.play("duel.remind", {"duel": arena.duel, "character": arena.ysane})["seq"] for _ in range(missed)]
    [news] = arena.ana.get("digest", after=arena.opening["seq"])["duels"]
    assert ([each["seq"] for each in news["entries"]], news.get("more")) == (seqs[-3:], more)
