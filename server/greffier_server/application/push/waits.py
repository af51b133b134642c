"""What waits for each member of a campaign, as far as that member may know of it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.commands.amendments import Correct, Reroll, Undo
from greffier_domain.commands.approval import Approve, SendBack
from greffier_domain.commands.disputes import ContestEntry, Uphold
from greffier_domain.commands.overdue import Remind
from greffier_domain.commands.turns import PassTurn
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json, read_back
from greffier_domain.support.pacing import paced
from greffier_domain.text import Language, Text
from greffier_projections.read_models.concerns import players_of
from greffier_projections.views.erased import readable
from greffier_projections.visibility import GM, STRANGER, Viewer
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.finding import Finder

WORDS = {
    "deadline": Text("Votre délai pour jouer touche à sa fin.", "Your time to move is running out."),
    "reminder": Text("On vous rappelle qu’un duel vous attend.", "You are reminded that a duel waits for you."),
    "move": Text("À vous de jouer.", "It is your move."),
    "ruling": Text("Une décision vous concerne.", "A ruling concerns you."),
    "contest": Text("Une contestation attend votre décision.", "A contest awaits your ruling."),
    "overdue": Text("Un duel a dépassé son délai.", "A duel is past its deadline."),
    "sheet": Text("Une fiche attend votre validation.", "A sheet awaits your approval."),
}
"""By kind of wait, the most pressing first. They name nobody, since anyone may read a locked screen."""

_ON_AN_ENTRY = {Undo.type, Correct.type, Reroll.type, Uphold.type}
_ON_A_CHARACTER = {Approve.type: "ruling", SendBack.type: "ruling", Remind.type: "reminder"}
_LAST_STRETCH = 1 / 4
"""Of the time allowed for a move."""


class Wait(NamedTuple):
    kind: str
    key: str | None
    """The same on every process, for as long as it waits. A ruling or a reminder goes by its `seq` instead."""
    at: float
    """When it begins, which for a deadline is still to come."""
    seq: int | None = None
    """Whoever has looked at the table since that entry knows of it. Nobody sees a deadline come."""


def message(world: World, member: str, kinds: Iterable[str], language: Language) -> Json:
    """The title is what an invite shows of the campaign."""
    title, told = STRANGER.under(world.register).mask(world.register.name), set(kinds)
    body = " ".join(words[language] for kind, words in WORDS.items() if kind in told)
    return {"title": readable(title, language), "body": body, "campaign": world.campaign, "seat": member}


@dataclass(slots=True)
class Lately:
    """What the latest entries say of each member. It holds none of their words."""

    seq: int = 0
    is_contested: bool = False
    """Whether any contest was open at that entry. Finding which ones a ruling settles is slow."""
    played_at: dict[str, float] = field(default_factory=dict)
    news: dict[str, dict[str, Wait]] = field(default_factory=dict)
    """By member, their latest ruling and their latest reminder."""

    def follow(self, world: World, journal: Journal) -> None:
        """It blocks."""
        if self.seq > world.seq:  # The campaign was restored.
            self.seq, self.news = 0, {}
        start = max(self.seq, world.seq - limits.PUSH_LOOK_BACK_ENTRIES)
        may_be_contested = self.is_contested or start > self.seq
        for line in paced(journal.lines(start + 1, world.seq)):
            stored = read_back(line)
            at, command = _seconds(stored["at"]), stored["command"]["type"]
            self.played_at[stored["author"]] = at
            may_be_contested |= command == ContestEntry.type
            if command in _ON_AN_ENTRY or command in _ON_A_CHARACTER:
                entry, kind = Entry.from_line(line, journal.games), _ON_A_CHARACTER.get(command, "ruling")
                concerned = _concerned(entry, world, journal, may_be_contested=may_be_contested)
                for member in concerned - _people(world, (entry.author, entry.member)):
                    self.news.setdefault(member, {})[kind] = Wait(kind, None, at, entry.seq)
        self.seq, self.is_contested = world.seq, bool(world.register.contests)


@dataclass(frozen=True, slots=True)
class Forum:
    """The waits that are nobody's move."""

    near: dict[str, Wait]
    """By duel, the last stretch before its deadline."""
    for_staff: list[Wait]

    @classmethod
    def read(cls, world: World, journal: Journal) -> "Forum":
        """It blocks."""
        forum, options, queries = cls({}, []), world.register.options, Finder(journal).duel_queries(world, GM)
        if options.turn_hours:
            for duel in queries.by_wait():
                if deadline := duel.get("deadline"):
                    end, stretch = _seconds(deadline), options.turn_hours * 3600 * _LAST_STRETCH
                    forum.near[duel["id"]] = Wait("deadline", _key("near", duel["id"], deadline), end - stretch)
                    forum.for_staff.append(Wait("overdue", _key("past", duel["id"], deadline), end))
        if options.approved_sheets:
            sheets = [key for key, each in world.characters() if each.review and each.review.status == "submitted"]
            for character, at in queries.approval_times(sheets).items():
                forum.for_staff.append(Wait("sheet", _key("sheet", character), _seconds(at), world.seq))
        return forum


def waits_of(viewer: Viewer, moves: Iterable[Json], forum: Forum, lately: Lately) -> list[Wait]:
    """`moves` are the viewer's own, as their table shows them."""
    waits = [*lately.news.get(viewer.member, {}).values(), *(forum.for_staff if viewer.is_staff else ())]
    for move in filter(_is_awaited, moves):
        waits.append(Wait("contest" if "entry" in move else "move", move["id"], _seconds(move["at"]), move["since"]))
        if near := forum.near.get(move.get("duel", "")):
            waits.append(near)
    return waits


def _is_awaited(move: Json) -> bool:
    """Ending one's turn is optional, but it is how the turn order says that the turn has come."""
    return not move.get("optional") or any(choice["command"]["type"] == PassTurn.type for choice in move["choices"])


def _concerned(entry: Entry, world: World, journal: Journal, *, may_be_contested: bool) -> set[str]:
    def readers(members: Iterable[str | None]) -> Iterator[Viewer]:
        viewers = (Viewer.of(world.register, member) for member in _people(world, members))
        return (viewer for viewer in viewers if viewer.sees_entry(entry))

    if entry.command.type in _ON_A_CHARACTER:
        character = world.character(entry.command.args.get("character", ""))
        owners = readers([character.owner] if character else [])
        return {viewer.id for viewer in owners if character and viewer.sees_sheet(character)}

    found = _people(world, entry.contesters or ())
    if may_be_contested:
        was, now = (journal.until(seq).campaign_alone().own.register.contests for seq in (entry.seq - 1, entry.seq))
        found |= {viewer.id for viewer in readers(contest.member for key, contest in was.items() if key not in now)}
    revisions = amendment.revisions if (amendment := amendment_of(entry)) else ()
    for revision in [each for each in revisions if each.strikes_out or each.restores][: limits.DIGEST_CANDIDATES]:
        players = players_of(next(journal.entries(revision.seq, revision.seq)))
        found |= {viewer.id for viewer in readers(players) if viewer.sees(revision.sight)}
    return found


def _people(world: World, members: Iterable[str | None]) -> set[str]:
    """Those who are still at the table, with its sponsor for a bot."""
    seats = world.register.members
    return {seats[member].sponsor or member for member in members if member and member in seats}


def _key(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


def _seconds(instant: str) -> float:
    return datetime.fromisoformat(instant).timestamp()
