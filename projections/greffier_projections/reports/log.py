"""The readable log: each entry as one viewer reads it, in words, and ready for any format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from greffier_domain.dice import Die
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, Mark
from greffier_domain.journal.world import World
from greffier_domain.state import system_of
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.views import assurance
from greffier_projections.views.describing import Description
from greffier_projections.views.entries import entry_view, read_entry
from greffier_projections.views.erased import member_name, readable
from greffier_projections.views.roles import Roles
from greffier_projections.visibility import STRANGER, Viewer

Marked = tuple[Entry, Sequence[Mark]]

_EDITS = ("character.edit", "shared.edit")
_HIDDEN = Text("Une entrée cachée", "A hidden entry")
_CARRIED = Text("rejoue avec les mêmes dés : n° {seqs}", "plays again with the same dice: {seqs:entry|entries} {seqs}")
_TO = Text("pour {names}", "to {names}")
_GM_EDIT = Text("modification du MJ", "GM edit")
_GM_RULING = Text("décision du MJ", "GM’s ruling")
_GM_ARGS = Text("fixé par le MJ : {args:word}", "set by the GM: {args:word}")
_ACTS_FOR = Text("{author} agit pour {members}", "{author} acts for {members}")
_REVEALED = Text(
    "révélée après coup[ : {count} {count:jet caché|jets cachés} de son auteur dans la séance]",
    "revealed afterwards[: {count} hidden {count:roll|rolls} by its author in that session]",
)
_SECRET = {"private": Text("en privé", "private"), "blind": Text("à l’aveugle", "blind")}
_RETOLD = Text("recalculée après la n° {seq}", "worked out again after entry {seq}")
_CONTESTED = Text("contestée[ par {member}] : {reason}", "contested[ by {member}]: {reason}")
_UNDONE = Text(
    "annulée[ par {author_name}][ avec l’entrée n° {along_with}][ ({reason})], voir n° {seq}",
    "undone[ by {author_name}][ along with entry {along_with}][ ({reason})], see entry {seq}",
)
_REPLACED = {
    "correct": Text(
        "corrigée par {author_name} ({reason}), remplacée par la n° {seq}[ : {verdicts}]",
        "corrected by {author_name} ({reason}), replaced by entry {seq}[: {verdicts}]",
    ),
    "reroll": Text(
        "relancée par {author_name} ({reason}), remplacée par la n° {seq}[ : {verdicts}]",
        "rerolled by {author_name} ({reason}), replaced by entry {seq}[: {verdicts}]",
    ),
}


@dataclass(frozen=True, slots=True)
class Throw:
    name: str
    test: str
    faces: Sequence[int]
    threshold: str
    verdict: str
    success: bool | None = None
    critical: bool = False
    shown: Sequence[str] = ()

    @property
    def dice(self) -> Sequence[str]:
        """Each die in words, with its flags."""
        return self.shown or list(map(str, self.faces))


@dataclass(frozen=True, slots=True)
class Line:
    seq: int
    hash: str
    parts: Sequence[Throw | str]
    """Its rolls and their effects, in the order in which they happened."""
    at: datetime | None = None
    """None if the entry is hidden from the viewer."""
    author: str = ""
    dice: Sequence[Die] = ()
    labels: Sequence[str] = ()
    """Whatever a reader must know before trusting it."""
    fate: str = ""
    """For an undone entry: who struck it out, why, and what replaced it."""
    undone_by: int | None = None
    public: bool = False


@dataclass(frozen=True, slots=True)
class Log:
    """A journal as it reads at the moment of `world`."""

    history: History
    world: World
    viewer: Viewer
    language: Language

    def lines(self, after: int, entries: Iterable[Marked], keep: Callable[[Json], bool]) -> Iterator[Line]:
        """`entries` come after that seq, in order, and leave out none that moves the `Roles`."""
        roles = Roles(self.history.world(after))
        for entry, marks in entries:
            roles.follow(entry)
            marks = self._so_far(marks)
            view, description = read_entry(entry, self.viewer, self.language, marks)
            if not keep(view):
                continue
            if description is None:
                yield Line(entry.seq, entry.hash, [_HIDDEN[self.language]])
                continue
            yield Line(
                seq=entry.seq,
                hash=entry.hash,
                parts=self._parts(entry, description),
                at=datetime.fromisoformat(entry.at),
                author=view["author_name"],
                dice=entry.dice if view["dice"] else (),
                labels=[
                    *view.get("remarks", ()),
                    *assurance.labels(view, self.language),
                    *self._interventions(entry, view, roles),
                    *self._status(entry, view),
                ],
                fate=self._fate(view["undone_by"]) if "undone_by" in view else "",
                undone_by=view.get("undone_by", {}).get("seq"),
                public=STRANGER.sees_entry(entry, marks),
            )

    def _say(self, template: Text, /, **values: object) -> str:
        said = template.fill(self.language, self.viewer.mask(values), self.world.games.words(None))
        return readable(said, self.language)

    def _so_far(self, marks: Sequence[Mark]) -> list[Mark]:
        return [mark for mark in marks if mark.by <= self.world.seq]

    def _parts(self, entry: Entry, description: Description) -> list[Throw | str]:
        parts = [
            part if isinstance(part, str) else Throw(**{key: part[key] for key in part.keys() - {"character"}})
            for part in description.phrases
        ]
        return parts or [self.world.games.command(entry.command.type).caption[self.language]]

    def _interventions(self, entry: Entry, view: Json, roles: Roles) -> Iterator[str]:
        """Labels for each way in which a person, and not the dice and the rules, affected the outcome."""
        kind = self.world.games.command(view.get("rule", entry.command.type))
        args, by_staff = view["command"]["args"], entry.member in roles.gms
        if "on_behalf_of" in view:
            yield self._say(_ACTS_FOR, author=view["author_name"], members=view["on_behalf_of_name"])
        if not by_staff:
            return
        if kind.type in _EDITS or args.get("updates"):
            yield _GM_EDIT[self.language]
        elif system_of(kind) and kind.role == "gm":
            yield _GM_RULING[self.language]
        elif system_of(kind) or view["rolls"]:
            given = {**args, **args.get("args", {})}
            if fixed := [name for name in sorted(kind.gm_args) if given.get(name)]:
                yield self._say(_GM_ARGS, args=fixed)
            actors = [args["character"]] if "character" in args else [r.get("character") for r in view["rolls"]]
            players = dict.fromkeys(roles.player_of(actor, other_than=entry.member) for actor in actors)
            if members := [name for name in players if name]:
                names = self.viewer.mask({"author": entry.names[entry.member], "members": members})
                yield member_name(_ACTS_FOR.fill(self.language, names), self.language)

    def _status(self, entry: Entry, view: Json) -> Iterator[str]:
        if view.get("revealed"):
            yield self._say(_REVEALED, count=view.get("hidden_rolls"))
        elif entry.visibility != "public":
            yield _SECRET[entry.visibility][self.language]
        if "to_names" in view:
            yield self._say(_TO, names=view["to_names"])
        if seq := view.get("retold_by") or view.get("revised_by"):
            yield self._say(_RETOLD, seq=seq)
        if "carried" in view:
            yield self._say(_CARRIED, seqs=[step["seq"] for step in view["carried"]])
        register = self.world.register
        for contest in register.contests.values():
            if contest.entry == entry.seq and self.viewer.sees_contest(contest):
                member = register.members.get(contest.member)
                yield self._say(
                    _CONTESTED, member=member and member_name(member.name, self.language), reason=contest.reason
                )

    def _fate(self, undone_by: Json) -> str:
        if undone_by.get("kind") not in _REPLACED:
            return self._say(_UNDONE, **undone_by)
        amendment = next(self.history.entries(undone_by["seq"], undone_by["seq"]))
        view = entry_view(amendment, self.viewer, self.language, self._so_far(self.history.marks(amendment.seq)))
        verdicts = [roll["verdict"] for roll in view["rolls"] if view["status"] == "standing"]
        return self._say(_REPLACED[undone_by["kind"]], **undone_by, verdicts=verdicts)
