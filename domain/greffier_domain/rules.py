"""Commands: requests that decide, from the table and the dice, which events happen."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Literal

from greffier_domain import limits
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.entry_parts import Left
from greffier_domain.events import CharacterRetired, Event, EventRecord
from greffier_domain.notation import Notation, key_of
from greffier_domain.refusals import GM_ONLY, NO_EFFECT, Refusal, malformed
from greffier_domain.state import REGISTER, Caution, DuelState, Sight, system_of
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json, merge
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Overt, Value

SYSTEM_NOT_ENABLED = Refusal(
    "system_not_enabled",
    Text("Cette campagne ne se joue pas avec {game}.", "This campaign does not play {game}."),
)
IN_A_DUEL = Refusal("in_a_duel", Text("{name} est en plein duel.", "{name} is in a duel."))
GM_GRANTS = Refusal(
    "gm_only",
    Text("{what:word} : seul le MJ peut accorder cette valeur.", "{what:word}: only a GM may grant this value."),
    "forbidden",
)
ENTRY_TOO_LARGE = Refusal(
    "entry_too_large",
    Text(
        "Cette commande écrirait plus de {limit} Mio d’un coup dans le journal. "
        "Il faut qu’elle touche moins de fiches, ou des fiches plus courtes.",
        "This command would write over {limit} MiB to the journal at once. "
        "It must change fewer sheets, or shorter ones.",
    ),
    "too_large",
)
NOT_APPROVED = Refusal(
    "sheet_not_approved",
    Text(
        "{name} ne peut pas combattre tant que le staff n’a pas validé sa fiche.",
        "{name} cannot fight until staff have approved their sheet.",
    ),
    passing=True,
)
TWICE_IN_GROUP = malformed("twice_in_group", "{name} figure deux fois.", "{name} is listed twice.")


class Result(Value):
    """What the table is told. Unlike an event it may hold running totals, since undo does not compare it."""

    text: ClassVar[Text | None] = None
    """A closing phrase for the log, filled from the result's fields."""

    shown_left: ClassVar[Left | None] = None
    """A running total, which a screen shows in the row of its change, in place of `text`."""

    repeats: ClassVar[frozenset[str]] = frozenset()
    """Fields that only repeat those of its entry's first roll. Players get them whenever they get the roll's."""

    cut_short: Overt[tuple[Caution, ...] | None] = None
    """The core fills it in, from the command's `cuts_short`."""


Events = Generator[Event, None, None]
Decision = Generator[Event, None, Result | None]
Played = tuple[list[Event], Result | None]


@dataclass(frozen=True, slots=True)
class Odds:
    """Exact chances, and how the number to beat is made up. Keys are words of the game's vocabulary."""

    success: Fraction | None = None
    outcomes: Mapping[str, Fraction] = field(default_factory=dict)
    threshold: int | None = None
    breakdown: Sequence[tuple[str, int]] = ()
    headline: tuple[Text, Fraction] | None = None
    """The chance to show first, and what it is the chance of. By default it is `success`, as a plain success."""
    is_an_estimate: bool = False

    @classmethod
    def of_totals(cls, amount: Notation) -> "Odds | None":
        """The chance of each total. None if it has no dice, or too many to count."""
        chances = amount.distribution() if amount.has_dice else None
        return cls(outcomes={str(total): chance for total, chance in chances.items()}) if chances else None


INPUTS = "inputs"
"""An argument of this name is a map, each of whose members is asked for, fixed and corrected on its own."""


def plain_name(name: str) -> str:
    """An argument's, or "inputs.name" for one of the `inputs`, however that is spelt."""
    argument, dot, member = name.partition(".")
    return f"{argument}{dot}{key_of(member)}"


def names_in(args: Json) -> set[str]:
    """The plain names of some arguments, with each of their `inputs`."""
    inputs = args.get(INPUTS)
    return (
        {*args.keys() - {INPUTS}, *(plain_name(f"{INPUTS}.{name}") for name in inputs)}
        if type(inputs) is dict
        else {*args}
    )


@dataclass(frozen=True, slots=True)
class RuledField:
    """How a form asks for an argument, or for the member `key` of `inputs`. What is left out is its own."""

    argument: str
    key: str | None = None
    label: str | None = None
    schema: Json | None = None
    options: Sequence[tuple[str, str]] | None = None
    """Each value with its label."""
    default: object = None
    is_required: bool = False


class Command(Value):
    type: ClassVar[str]
    caption: ClassVar[Text]
    returns: ClassVar[Any] = Result
    """The class of its result."""

    role: ClassVar[Literal["player", "gm", "server"]] = "player"
    """Who may send it. "server" commands are never accepted from a client."""

    gm_args: ClassVar[frozenset[str]] = frozenset()
    """Arguments that only staff may set, such as an automatic success."""

    player_choices: ClassVar[frozenset[str]] = frozenset()
    """Arguments that a player may still add when answering a GM's request."""

    alternatives: ClassVar[frozenset[str]] = frozenset()
    """Arguments that exclude one another. A correction that gives one takes the others away."""

    ruled_args: ClassVar[frozenset[str]] = frozenset()
    """Arguments that a form asks for only as `ruled_fields` says."""

    confirmation: ClassVar[Text | None] = None
    """What goes and what stays, for a client to show before it sends the command."""

    as_request: ClassVar[Text | None] = None
    """What a player is asked, filled from the arguments. By default, its caption and a list of them."""
    is_named_by_its_arguments: ClassVar[bool] = False
    """Its caption says nothing that they do not, as "Roll a test". The log then leaves it out."""
    for_spectators: ClassVar[bool] = False
    for_moderators: ClassVar[bool] = True
    """False for a GM's command that concerns the campaign itself, and not play."""
    undoable: ClassVar[bool] = True
    revealable: ClassVar[bool] = True
    """False if not even a GM may show its entry to the table."""
    slow: ClassVar[bool] = False
    """Whether deciding reads the journal or takes long, and so is kept off the event loop."""

    restates: ClassVar[bool] = False
    """Whether its form sends back texts that its author did not touch. Those stay with the entry that gave them."""

    before_core: ClassVar[int | None] = None
    """For Greffier itself: this subclass is how its base was decided before that version of the core."""

    uses_game_types: ClassVar[bool] = False
    """For a core command that checks a game's sheet, options or shared state: that game's `changed` may name it."""

    def decide(self, table: Table, dice: Dice) -> Decision:
        """Yield events and return a result, or raise `Refused`: always before the first die is drawn."""
        raise NotImplementedError

    def odds(self, table: Table) -> Odds | None:
        """Called only on a command that the rules accept."""
        return None

    def forewarning(self, table: Table) -> Text | None:
        """What its sender should know first. Called only on a command that the rules accept."""
        return None

    def cuts_short(self, table: Table) -> Iterable[Caution]:
        """What it leaves unfinished, given the table as it found it. Everyone who sees the entry is told."""
        return ()

    def gm_values(self, table: Table) -> Iterable[str]:
        """The arguments that a player may set, but not to the values that they have here."""
        return ()

    def actors(self) -> Sequence[str]:
        """The characters for whom the sender acts."""
        character = getattr(self, "character", None)
        return (character,) if character else ()

    def authorise(self, table: Table) -> None:
        """Checks on the sender. Unlike those in `decide`, they are not run again by an undo."""
        if not table.by_staff:
            if self.role == "gm":
                raise GM_ONLY(what=self.type)
            for name in sorted(self.gm_args):
                if getattr(self, name) != self.__pydantic_fields__[name].default:
                    raise GM_ONLY(what=name).at(name)
            for name in self.gm_values(table):
                raise GM_GRANTS(what=name.rpartition(".")[2]).at(name)
        for character in self.actors():
            table.require_control(character)

    def vet(self, table: Table, given: Collection[str]) -> None:
        """Checks that only a new command meets: no undo or audit runs them, so they may be tightened at any time.

        `given` names the arguments that it sets or, in an answer or a correction, that it changes.
        """

    def additions(self, table: Table) -> Json:
        """For the core: arguments that the server adds to a new command. `support/additions.py` tells clients which."""
        return {}

    def stands_for(self, table: Table) -> "Command":
        """The command whose result and odds this one has."""
        return self

    def inherits(self, table: Table) -> Sight | None:
        """The sight of whatever it answers, which it may not be more open than."""
        return None

    def premise(self, table: Table) -> object:
        """What its sender was responding to, if no id in its events says so. It is struck out if this changes."""
        return None

    def as_decided(self, events: Sequence[EventRecord]) -> "Command":
        """The command to decide again, given its recorded events. They may fix an argument that it left to default."""
        return self

    @classmethod
    def ruled_fields(cls, table: Table, args: Json) -> Sequence[RuledField] | None:
        """The fields for its `ruled_args`, given a form's other values. None while those do not tell."""
        return None

    @classmethod
    def names_commands(cls, args: Json) -> Sequence[str]:
        """The types of other commands whose rules it consults."""
        return ()

    @classmethod
    def corrected(cls, args: Json, changes: Json) -> Json:
        replaced = cls.alternatives if any(changes.get(name) for name in cls.alternatives) else ()
        return merge(args, dict.fromkeys(replaced) | changes)


class GroupCommand(Command):
    """A roll by several characters. The GM rolls it whole, or asks and each player rolls their part."""

    def parts(self) -> Sequence[Command]:
        """One command per character."""
        raise NotImplementedError

    def conclude(self, table: Table, results: Sequence[Any]) -> Decision:
        """The group's outcome, from the result of each part."""
        raise NotImplementedError

    def check(self, table: Table) -> None:
        """Refuse a group whose parts do not go together."""

    def actors(self) -> Sequence[str]:
        return [character for part in self.parts() for character in part.actors()]

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        for part in self.parts():
            part.authorise(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        actors = self.actors()
        for character in actors:
            if actors.count(character) > 1:
                raise TWICE_IN_GROUP(name=table.name(character))
        self.check(table)
        for part in self.parts():
            rehearse(part, table)
        results = []
        for part in self.parts():
            results.append((yield from part.decide(table, dice)))
        return (yield from self.conclude(table, results))


def vet(command: Command, table: Table, former: Command | None = None) -> None:
    """`former` is the command that it modifies. An argument at its default value asks for nothing."""
    if command.__class__.vet is not Command.vet:
        args = command.model_dump(exclude_defaults=True)
        command.vet(table, [name for name in args if getattr(command, name) != getattr(former, name, None)])


def refuse_idle(given: Collection[str], idle: Iterable[str], cause: Text) -> None:
    """For `vet`: refuse the first of those arguments that was given."""
    for name in idle:
        if name in given:
            raise NO_EFFECT(cause=cause).at(name)


def refuse_under_automatic(given: Collection[str], automatic: bool, of_the_dice: Iterable[str]) -> None:
    """For `vet`. Granting a success overrules whatever comes with it, but nothing can be added to one afterwards."""
    if automatic and "automatic" not in given:
        refuse_idle(given, of_the_dice, Text("la réussite est automatique", "the success is automatic"))


def require_entry_within_limit(size: int, limit: int = limits.ENTRY_BYTES) -> None:
    """Refuse an entry of that size. Call it in `vet` with a lower bound, to refuse before doing the work."""
    if size > limit:
        raise ENTRY_TOO_LARGE(limit=limit // limits.MIB)


def retire(table: Table, character: str) -> Events:
    """Take a character out of play."""
    name = table.name(character)
    if any(table.duels_of(character, DuelState)):
        raise IN_A_DUEL(name=name)
    yield CharacterRetired(character=character)


def require_enabled(system: str, table: Table) -> None:
    if system and system not in table.register.rulings:
        raise SYSTEM_NOT_ENABLED(game=table.history.games.system(system).title)


def run(command: Command, table: Table, dice: Dice) -> Played:
    """Decide a command, letting the table follow each event as it is yielded."""
    require_enabled(system_of(command.__class__), table)
    if approves_sheets(table) and (rule := command.stands_for(table)).role == "player":
        return _run_if_approved(command, getattr(rule, "duel", None), table, dice)
    return _follow(command.decide(table, dice), table)


def _run_if_approved(command: Command, duel: str | None, table: Table, dice: Dice) -> Played:
    """A move in a duel that is on hold gets no dice, so that it is refused before any is drawn."""
    if duel and (fighter := unapproved_fighter(table, duel)):
        try:
            return _follow(command.decide(table, Dice()), table, _check_approval)
        except DieNeeded:
            raise NOT_APPROVED(name=table.name(fighter)) from None
    return _follow(command.decide(table, dice), table, _check_approval)


def approves_sheets(table: Table) -> bool:
    return table.get(REGISTER) is not None and bool(table.register.options.approved_sheets)


def unapproved_fighter(table: Table, duel: str) -> str | None:
    state = table.get(Key.duel(duel))
    fighters = state.characters if isinstance(state, DuelState) else ()
    return next((key for key in fighters if (found := table.find_character(key)) and found.review), None)


def _check_approval(table: Table, event: Event) -> None:
    """For an event that has just been recorded. One that ends its duel passes, so a fighter can always give up."""
    if event.on.kind == "duel" and (fighter := unapproved_fighter(table, event.on.id)):
        raise NOT_APPROVED(name=table.name(fighter))


def _follow(decision: Decision, table: Table, check: Callable[[Table, Event], None] | None = None) -> Played:
    events: list[Event] = []
    while True:
        try:
            event = next(decision)
        except StopIteration as end:
            return events, end.value
        table.record(event)
        if check:
            check(table, event)
        events.append(event)


def rehearse(command: Command, table: Table) -> None:
    """Raise whatever refusal the command would meet, and leave the table as it was."""
    changes = dict(table.changes)
    try:
        run(command, table, Dice())
    except DieNeeded:
        pass
    finally:
        table.changes = changes
