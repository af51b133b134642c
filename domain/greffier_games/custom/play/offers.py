"""Opening a follow-up, and taking up again the action that it came from."""

from collections.abc import Iterator, Sequence
from typing import Any

from greffier_domain.events import SheetEvent
from greffier_domain.notation import key_of
from greffier_domain.refusals import Refused
from greffier_domain.table import Table
from greffier_domain.values import CharacterId, Overt
from greffier_games.custom.play.attempt import Attempt
from greffier_games.custom.play.cast import AtTable
from greffier_games.custom.play.costs import require_payable
from greffier_games.custom.play.events import Discreet
from greffier_games.custom.play.memory import FollowUp, FollowUps, Situation, waiting_in
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Offer
from greffier_games.custom.rules.names import OPPONENT
from greffier_games.custom.rules.rule import NO_OUTCOME, revises
from greffier_games.custom.sheets.sheet import Sheet


class FollowUpOpened(Discreet, SheetEvent[Sheet]):
    follow_up: Overt[str]
    waits: FollowUp
    veiled_by: Overt[tuple[CharacterId, ...] | None] = None
    """The hidden characters that the action involves."""

    def remember(self, memory: Any) -> Any:
        return FollowUps.of((*waiting_in(memory), self.waits))


class FollowUpsKept(Discreet, SheetEvent[Sheet]):
    """Those that are `gone` no longer apply. The others follow their action's new name."""

    gone: tuple[str, ...] = ()
    renamed: dict[str, str] = {}

    def remember(self, memory: Any) -> Any:
        def followed(situation: Situation) -> Situation:
            return (
                situation
                if situation.is_a_trigger
                else situation.but(rule=self.renamed.get(situation.rule, situation.rule))
            )

        kept = (each for each in waiting_in(memory) if each.id not in self.gone)
        return FollowUps.of(tuple(each.but(situation=followed(each.situation)) for each in kept))


def lapsed(cast: AtTable, character: str) -> Iterator[FollowUpsKept]:
    """A trigger's follow-up goes once none of its offers is open, as a death save does when its hero is healed."""
    gone = []
    for waiting in waiting_in(cast.table.character(character).memory):
        if waiting.situation.is_a_trigger and (attempt := resumed(cast, waiting.situation)):
            offers = offered_in(waiting, attempt.scope)
            gone += [waiting.id] * (not any(is_open(each, attempt.scope, character) for each in offers))
    if gone:
        yield FollowUpsKept(character=character, gone=tuple(gone), unseen=cast.is_hidden(character) or None)


def offers_of(scope: Scope) -> list[Offer]:
    return [*((scope.outcome and scope.outcome.offers) or ()), *scope.rule.offers]


def offered_in(waiting: FollowUp, scope: Scope) -> list[Offer]:
    """A follow-up's offers, as the rules now have them."""
    return [each for each in offers_of(scope) if each.by == waiting.by and each.name in waiting.offers]


def is_open(offer: Offer, scope: Scope, payer: str) -> bool:
    if scope.taken.get(key_of(offer.name)) and not offer.again:
        return False
    try:
        if is_wanted := scope.holds(offer.when):
            require_payable(scope, offer.cost or (), payer)
            for effect in offer.effects or ():
                scope.whose(effect.on)
    except Refused:
        return False
    return is_wanted


def on_offer(attempt: Attempt, by: str, *, revising: bool) -> Iterator[tuple[Scope, str, list[Offer]]]:
    """For each character who would answer: the action as it concerns them, who they are, and their choices."""
    scope = attempt.scope
    if offers := [offer for offer in offers_of(scope) if offer.by == by and revises(offer) == revising]:
        scope = scope.afresh()
        for each in map(scope.facing, attempt.targets) if by == OPPONENT else [scope]:
            who = str(each.opponent) if by == OPPONENT else scope.character
            if open_ones := [offer for offer in offers if is_open(offer, each, who)]:
                yield each, who, open_ones


def opened(
    table: Table, attempt: Attempt, scope: Scope, who: str, offers: Sequence[Offer], *, lapses: bool = False
) -> FollowUpOpened:
    rule, by, holds = scope.rule, offers[0].by, revises(offers[0])
    label, number = f"follow-up {who} {by} {rule.name}", 0
    while (key := table.new_id(f"{label} {number}")) in (each.id for each in waiting_in(table.character(who).memory)):
        number += 1
    targets = (who,) if by == OPPONENT and rule.targets == "several" else attempt.targets
    alike = [each for each in rule.outcomes if scope.outcome and each.name == scope.outcome.name]
    situation = Situation(
        rule=rule.name,
        is_a_trigger=rule.is_a_trigger or None,
        character=scope.character,
        targets=targets,
        item=scope.item,
        inputs=scope.inputs,
        handed=scope.handed,
        handed_by=scope.handed_by,
        happened=dict(scope.happened),
        rolled=scope.rolled,
        outcome=alike[0].name if alike else None,
        namesake=next((rank for rank, each in enumerate(alike) if each is scope.outcome), 0),
        taken=dict(scope.taken),
        dice=tuple(attempt.dice) if holds else (),
    )
    waits = FollowUp(
        id=key,
        situation=situation,
        by=by,
        offers=tuple(offer.name for offer in offers),
        holds=holds,
        lapses=lapses,
        may_be_declined=holds or any(offer.optional for offer in offers),
        secret=table.secret,
    )
    hidden = scope.hidden_ones()
    unseen = bool(hidden) or None
    return FollowUpOpened(character=who, follow_up=key, waits=waits, veiled_by=hidden or None, unseen=unseen)


def resumed(cast: AtTable, situation: Situation) -> Attempt | None:
    """None if its rule or its character has gone. A target that has left play is left out."""
    book, table = cast.book, cast.table
    try:
        rule = book.trigger(situation.rule) if situation.is_a_trigger else book.rule(situation.rule)
        targets = [each for each in situation.targets if table.find_character(each)]
        attempt = Attempt.facing(cast, rule, situation.character, targets)
    except Refused:
        return None
    alike = [each for each in rule.outcomes if each.name == situation.outcome]
    if situation.outcome is not None and situation.namesake >= len(alike):
        return None
    scope = attempt.scope
    scope.item, scope.inputs, scope.rolled = situation.item, dict(situation.inputs), dict(situation.rolled)
    scope.hand(situation.handed, filter(table.find_character, situation.handed_by))
    scope.happened, scope.taken = situation.happened, situation.taken
    scope.outcome = NO_OUTCOME if situation.outcome is None else alike[situation.namesake]
    attempt.dice = situation.dice
    return attempt
