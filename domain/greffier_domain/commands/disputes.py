"""Contesting an entry, upholding it, and revealing it."""

from collections.abc import Iterator
from itertools import chain, takewhile

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import EntryRevealed, EntryUnmasked, RegisterEvent
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, games_of, history_of, sight_now, stands
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import Contest, Register, Sight, Visibility
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import MemberId, Overt, Reason, Seq

_ENTRIES_AT_ONCE = 50

UNKNOWN_ENTRY = Refusal(
    "unknown_entry", Text("Il n’y a pas d’entrée n° {entry}.", "There is no entry {entry}."), "missing"
)
HIDDEN_ENTRY = Refusal(
    "hidden_entry",
    Text("L’entrée n° {entry} vous est cachée.", "Entry {entry} is hidden from you."),
    "forbidden",
)
ALREADY_UNDONE = Refusal(
    "already_undone", Text("L’entrée n° {entry} est déjà annulée.", "Entry {entry} is already undone.")
)
OUTSIDE_UNDO = Refusal(
    "outside_undo",
    Text(
        "L’entrée n° {entry} ({type:word}) est définitive : membres, options et contestations ne s’annulent pas.",
        "Entry {entry} ({type:word}) is permanent: members, options and contests are outside undo.",
    ),
)
ALREADY_CONTESTED = Refusal(
    "already_contested",
    Text("Vous contestez déjà l’entrée n° {entry}.", "You already contest entry {entry}."),
)
NOT_CONTESTED = Refusal(
    "not_contested", Text("Personne ne conteste l’entrée n° {entry}.", "Nobody contests entry {entry}.")
)
STILL_SECRET = Refusal(
    "still_secret",
    Text(
        "Cette entrée nomme {name}, que les joueurs ne connaissent pas encore sous ce nom.",
        "This entry names {name}, whom the players do not know by that name yet.",
    ),
)
NEVER_PUBLIC = Refusal(
    "never_public",
    Text(
        "L’entrée n° {entry} est une note privée : elle ne se révèle pas.",
        "Entry {entry} is a private note, which cannot be revealed.",
    ),
)
ALREADY_PUBLIC = Refusal(
    "already_public", Text("L’entrée n° {entry} est déjà publique.", "Entry {entry} is already public.")
)


class AboutAnEntry(Command):
    slow = True

    entry: Overt[Seq]

    def target(self, table: Table) -> Entry:
        if self.entry > history_of(table).seq:
            raise UNKNOWN_ENTRY(entry=self.entry)
        return next(history_of(table).entries(self.entry, self.entry))

    def standing_target(self, table: Table) -> Entry:
        target = self.target(table)
        if not games_of(table).command(target.command.type).undoable:
            raise OUTSIDE_UNDO(entry=self.entry, type=target.command.type)
        if not stands(self.entry, history_of(table).marks(self.entry)):
            raise ALREADY_UNDONE(entry=self.entry)
        return target

    def is_masked(self, table: Table) -> bool:
        return str(self.entry) in table.register.masks

    def target_sight(self, table: Table) -> Sight:
        return sight_now(self.target(table).sight, history_of(table).marks(self.entry))

    def inherits(self, table: Table) -> Sight | None:
        return self.target_sight(table)


class EntryContested(RegisterEvent):
    text = Text("{member} conteste l’entrée n° {entry} : {reason}", "{member} contests entry {entry}: {reason}")

    contest: str
    entry: int
    member: MemberId
    reason: str
    visibility: Visibility

    def evolve(self, state: Register) -> Register:
        contest = Contest(entry=self.entry, member=self.member, reason=self.reason, visibility=self.visibility)
        return state.but(contests={**state.contests, self.contest: contest})


class ContestOpened(Result):
    contest: Overt[str]


class ContestEntry(AboutAnEntry):
    """Ask the GM to look at an entry again."""

    type = "contest"
    caption = Text("Contester", "Contest")
    returns = ContestOpened
    undoable = False

    reason: Overt[Reason]

    def authorise(self, table: Table) -> None:
        sight = self.target_sight(table)
        if not (sight.admits(table.member) or table.member == self.target(table).member or table.by_staff):
            raise HIDDEN_ENTRY(entry=self.entry)

    def inherits(self, table: Table) -> Sight | None:
        hidden = self.target_sight(table).visibility != "public"
        return Sight(visibility="private", audience=table.member) if hidden else None

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.standing_target(table)
        own = [contest.entry for contest in table.register.contests.values() if contest.member == table.member]
        if self.entry in own:
            raise ALREADY_CONTESTED(entry=self.entry)
        if len(own) >= limits.OPEN_CONTESTS_PER_MEMBER:
            what = Text("contestations ouvertes par membre", "open contests per member")
            raise LIMIT_REACHED(limit=limits.OPEN_CONTESTS_PER_MEMBER, what=what)
        contest = table.new_id("contest")
        yield EntryContested(
            contest=contest,
            entry=self.entry,
            member=table.member,
            reason=self.reason,
            visibility=table.act.visibility,
        )
        return ContestOpened(contest=contest)


class EntryUpheld(RegisterEvent):
    text = Text("{author} maintient l’entrée n° {entry} : {reason}", "{author} upholds entry {entry}: {reason}")

    entry: int
    reason: str

    def evolve(self, state: Register) -> Register:
        return state.but(contests={key: c for key, c in state.contests.items() if c.entry != self.entry})


class Uphold(AboutAnEntry):
    """Settle the contests of an entry by leaving it as it is."""

    type = "uphold"
    caption = Text("Maintenir", "Uphold")
    role = "gm"
    undoable = False

    reason: Overt[Reason]

    def decide(self, table: Table, dice: Dice) -> Decision:
        if all(contest.entry != self.entry for contest in table.register.contests.values()):
            raise NOT_CONTESTED(entry=self.entry)
        yield EntryUpheld(entry=self.entry, reason=self.reason)
        return None


class Reveal(AboutAnEntry):
    """Lift an entry's mask or, if it has none, show a private or blind entry to everyone."""

    type = "reveal"
    caption = Text("Révéler", "Reveal")
    role = "gm"
    undoable = False

    def inherits(self, table: Table) -> Sight | None:
        return self.target_sight(table) if self.is_masked(table) else None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.is_masked(table):
            yield EntryUnmasked(entry=self.entry)
            return None
        if self.target_sight(table).visibility == "public":
            raise ALREADY_PUBLIC(entry=self.entry)
        target = self.target(table)
        if not games_of(table).command(target.rule).revealable:
            raise NEVER_PUBLIC(entry=self.entry)
        for key, name in target.names.items():
            character, shown = table.find_character(key), (target.aliases or {}).get(key, name)
            if character and (character.offstage or (character.known_as != character.name and shown == name)):
                raise STILL_SECRET(name=character.name)
        yield EntryRevealed(entry=self.entry, hidden_rolls=self.hidden_rolls(table, target))
        return None

    def hidden_rolls(self, table: Table, target: Entry) -> int | None:
        """How many its author has made in that session, since they could roll again and again, and show the best."""
        if not target.dice:
            return None
        history, reach = history_of(table), limits.HIDDEN_ROLLS_DISTANCE_ENTRIES
        earlier = _backwards(history, max(target.seq - reach, 1), target.seq - 1)
        later = history.entries(target.seq + 1, min(target.seq + reach, history.seq))
        others = (takewhile(lambda entry: entry.session == target.session, each) for each in (earlier, later))
        return 1 + sum(
            entry.member == target.member and entry.visibility != "public" and entry.has_new_dice
            for entry in chain(*others)
        )


def _backwards(history: History, first: int, last: int) -> Iterator[Entry]:
    for end in range(last, first - 1, -_ENTRIES_AT_ONCE):
        yield from reversed(list(history.entries(max(end - _ENTRIES_AT_ONCE + 1, first), end)))
