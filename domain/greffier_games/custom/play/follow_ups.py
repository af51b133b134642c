"""Answering a follow-up."""

from collections.abc import Collection, Generator, Iterable, Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from greffier_domain.dice import Dice
from greffier_domain.events import Event, EventRecord, SheetEvent
from greffier_domain.notation import key_of
from greffier_domain.refusals import GM_ONLY, Refusal
from greffier_domain.rules import INPUTS, Command, Decision, Events, Odds, RuledField, refuse_idle
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Id, Json, Name, Overt, Own, Reason
from greffier_games.custom.play import inputs
from greffier_games.custom.play.attempt import Attempt
from greffier_games.custom.play.cast import AtTable
from greffier_games.custom.play.costs import require_payable
from greffier_games.custom.play.forms import fields_of
from greffier_games.custom.play.memory import Face, FollowUp, FollowUps, waiting_in
from greffier_games.custom.play.odds import odds_of
from greffier_games.custom.play.offers import offered_in, resumed
from greffier_games.custom.play.playing import ANSWERING_ORDER, Play
from greffier_games.custom.play.rerolling import kept_by
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.play.testing import Tested, cast_at, for_staff_alone, refuse_fixed
from greffier_games.custom.rules.definition import ByName, Offer, Scalar
from greffier_games.custom.rules.names import GM, OPPONENT, at, defined, named
from greffier_games.custom.rules.rule import Rule, revises
from greffier_games.custom.sheets.sheet import Sheet

NOTHING_WAITS = Refusal(
    "no_follow_up", Text("Plus rien n’attend de réponse de {name}.", "Nothing waits for {name} any more.")
)
RULE_HAS_GONE = Refusal(
    "no_follow_up",
    Text(
        "Ce choix n’est plus possible : la situation ou les règles ont changé.",
        "This choice is no longer open: the situation or the rules have changed.",
    ),
)
MUST_CHOOSE = Refusal(
    "gm_only",
    Text("Il faut faire un choix : seul le MJ peut passer outre.", "A choice must be made: only the GM can waive it."),
    "forbidden",
)
_RUNS_NOTHING = Text("ce choix ne lance aucune action", "this choice runs no action")


class FollowUpClosed(SheetEvent[Sheet]):
    text = Text(
        "[{character} choisit : {choice}][{choice:!}{character} en reste là ({test})][ — {note}]",
        "[{character} chooses: {choice}][{choice:!}{character} leaves it there ({test})][ — {note}]",
    )

    follow_up: Overt[str]
    test: Overt[str]
    choice: Overt[str | None] = None
    note: Overt[str | None] = None

    def remember(self, memory: Any) -> Any:
        return FollowUps.of(tuple(each for each in waiting_in(memory) if each.id != self.follow_up))


class FollowUpRuled(FollowUpClosed):
    """By staff, in their own name."""

    text = Text(
        "[Pour {character}, le MJ choisit : {choice}]"
        "[{choice:!}Pour {character}, le MJ en reste là ({test})][ — {note}]",
        "[For {character}, the GM chooses: {choice}]"
        "[{choice:!}For {character}, the GM leaves it there ({test})][ — {note}]",
    )


class OutcomeRevised(SheetEvent[Sheet]):
    text = same("{character} — {test} → {outcome}")

    test: Overt[str]
    outcome: Overt[str]


class Taken(NamedTuple):
    """An offer that can be taken, with all that could refuse it behind it."""

    offer: Offer
    attempt: Attempt
    run: Attempt | None
    revised: Attempt | None
    """The same action with the inputs that the offer gives it, if it is to be worked out again."""
    kept: Sequence[Face]


def run_by(offer: Offer, attempt: Attempt, who: str) -> tuple[Rule, str | None, dict[str, int | str]]:
    """The action that an offer runs, whom it is against, and the inputs that it is handed."""
    scope = attempt.scope
    rule = scope.book.rule(offer.run or "")
    other = scope.character if who != scope.character else scope.opponent
    return rule, None if other == who else other, inputs.worked_out(rule, offer.given or {}, scope)


def item_for(rule: Rule, attempt: Attempt, who: str) -> str | None:
    """An action on the same list, by the same character, is done with the same item."""
    scope = attempt.scope
    is_alike = scope.listing and key_of(rule.listing or "") == key_of(scope.listing.name)
    return scope.item if is_alike and who == scope.character else None


class Follow(Command):
    """Answer a follow-up with one of its choices, or with none to leave it there. By default it is the latest one."""

    type = "custom.follow"
    caption = Text("Donner suite", "Follow up")
    returns = Tested
    is_named_by_its_arguments = True
    ruled_args = frozenset({"choice", "item", INPUTS, OPPONENT})

    character: CharacterId
    follow_up: Overt[Annotated[Id | None, Field(json_schema_extra={"x-unasked": True})]] = None
    choice: Overt[Name | None] = None
    item: Own[Name | None] = None
    opponent: Overt[CharacterId | None] = None
    inputs: Own[ByName[Scalar] | None] = None
    note: Overt[Reason | None] = None

    def waiting(self, table: Table) -> FollowUp:
        """A player is told nothing of one that came from a roll that they did not see."""
        table.sheet(self.character, Sheet)
        for each in reversed(waiting_in(table.character(self.character).memory)):
            is_known = table.by_staff or not table.is_kept_from_player(self.character, each.secret)
            if is_known and (
                each.id == self.follow_up or not (self.follow_up or (each.by == GM and not table.by_staff))
            ):
                return each
        raise NOTHING_WAITS(name=table.name(self.character))

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        waiting = self.waiting(table)
        if not table.by_staff and waiting.by == GM:
            raise GM_ONLY(what=self.type)
        if not (table.by_staff or self.choice or waiting.may_be_declined):
            raise MUST_CHOOSE()

    def gm_values(self, table: Table) -> Iterable[str]:
        table.require_control(self.character)
        run = self._taken(table).run if self.inputs and self.choice else None
        return for_staff_alone(run.rule, self.inputs) if run else ()

    def vet(self, table: Table, given: Collection[str]) -> None:
        if not {"item", INPUTS, OPPONENT}.isdisjoint(given) and not (self.choice and self._taken(table).run):
            refuse_idle(given, ["item", INPUTS, OPPONENT], _RUNS_NOTHING)

    def inherits(self, table: Table) -> Sight | None:
        return self.waiting(table).secret

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        return (
            self.but(follow_up=events[0].data["follow_up"]) if events[0].data["character"] == self.character else self
        )

    def decide(self, table: Table, dice: Dice) -> Decision:
        waiting, play = self.waiting(table), Play(table, dice)
        taken = self._taken(table) if self.choice else None
        attempt = taken.attempt if taken else resumed(play.cast, waiting.situation)
        yield (FollowUpRuled if waiting.by == GM else FollowUpClosed)(
            character=self.character,
            follow_up=waiting.id,
            test=waiting.situation.rule,
            choice=taken.offer.name if taken else None,
            note=self.note,
        )
        if taken:
            attempt = yield from self._take(taken, play)
        elif attempt and waiting.holds:
            yield from play.settle(attempt, ANSWERING_ORDER[ANSWERING_ORDER.index(waiting.by) + 1 :])
        else:
            attempt = None
        return Tested.of(attempt, play.values)

    def _take(self, taken: Taken, play: Play) -> Generator[Event, None, Attempt | None]:
        """It gives the roll that the answer is about, if there is one."""
        offer, attempt, run, revised, kept = taken
        yield from play.apply(attempt, offer.cost or (), self.character)
        if run:
            yield from play.perform(run)
        yield from play.apply(attempt, offer.effects or ())
        if not revises(offer):
            return run
        attempt = revised or attempt
        scope, key = attempt.scope, key_of(offer.name)
        scope.taken = {**scope.taken, key: scope.taken.get(key, 0) + 1}
        if revised:
            yield from play.guarded(scope, lambda: self._roll_again(revised, kept, play))
        if offer.becomes:
            scope.outcome = named(attempt.rule.outcomes, offer.becomes, "outcomes")
            yield OutcomeRevised(character=scope.character, test=attempt.rule.name, outcome=scope.outcome.name)
        yield from play.settle(attempt)
        return attempt

    def _roll_again(self, attempt: Attempt, kept: Sequence[Face], play: Play) -> Events:
        play.require_dice(attempt.demand)
        yield from play.tell(attempt, attempt.throw(play.dice, kept), [each.shown for each in kept])

    def odds(self, table: Table) -> Odds | None:
        if not self.choice:
            return None
        taken = self._taken(table)
        is_afresh = taken.revised and not taken.kept and not taken.offer.becomes
        return odds_of(attempt) if (attempt := taken.revised if is_afresh else taken.run) else None

    def _offer(self, cast: AtTable) -> tuple[Offer, Attempt]:
        waiting = self.waiting(cast.table)
        with at("choice"):
            name = defined(waiting.offers, self.choice or "", "options")
        attempt = resumed(cast, waiting.situation)
        offers = [each for each in offered_in(waiting, attempt.scope) if each.name == name] if attempt else []
        if not (attempt and offers):
            raise RULE_HAS_GONE()
        return offers[0], attempt

    def _taken(self, table: Table) -> Taken:
        offer, attempt = self._offer(cast := cast_at(table))
        scope, run, revised = attempt.scope, None, None
        if not scope.holds(offer.when):
            raise RULE_HAS_GONE()
        require_payable(scope, offer.cost or (), self.character)
        if offer.run:
            rule, other, handed = run_by(offer, attempt, self.character)
            refuse_fixed(rule, self.inputs, {*rule.given, *handed})
            sent = inputs.declared(rule, self.inputs)
            item, targets = item_for(rule, attempt, self.character) or self.item, other or self.opponent
            handed_by = scope.handing(offer.given)
            run = Attempt.begun(cast, rule, self.character, [targets] if targets else [], item, sent, handed, handed_by)
        if offer.reroll or (offer.given and not offer.run):
            revised = self._offer(cast)[1]
            if not offer.run:
                revised.scope.inputs |= (changed := inputs.worked_out(attempt.rule, offer.given or {}, scope))
                revised.scope.hand(changed, scope.handing(offer.given))
            revised.scope.taken = {**scope.taken, key_of(offer.name): scope.taken.get(key_of(offer.name), 0) + 1}
            revised.check()
            revised.scope.taken = scope.taken
        return Taken(offer, attempt, run, revised, kept_by(offer, attempt) if revised else ())

    @classmethod
    def ruled_fields(cls, table: Table, args: Json) -> Sequence[RuledField] | None:
        command = cls.parse({name: args.get(name) for name in ("character", "follow_up", "choice")})
        table.require_control(command.character)
        waiting = command.waiting(table)
        if waiting.by == GM and not table.by_staff:
            return None
        fields = [RuledField("choice", options=[(name, name) for name in waiting.offers])]
        if command.choice:
            offer, attempt = command._offer(cast_at(table))
            fields += fields_for(offer, attempt, command.character, is_staff=table.by_staff) if offer.run else ()
        return fields


def fields_for(offer: Offer, attempt: Attempt, who: str, *, is_staff: bool) -> list[RuledField]:
    """What the action that an offer runs still has to ask."""
    rule, other, handed = run_by(offer, attempt, who)
    fields = fields_of(Scope(attempt.scope.cast, rule, who, other), is_staff=is_staff, handed=handed)
    return [each for each in fields if not (each.argument == "item" and item_for(rule, attempt, who))]
