"""Which of a roll's dice a follow-up leaves as they are."""

from copy import copy

from greffier_domain.notation import key_of
from greffier_games.custom.play.attempt import Attempt, purpose_of
from greffier_games.custom.play.memory import Face
from greffier_games.custom.rules.definition import Offer
from greffier_games.custom.rules.names import TOTAL


def kept_by(offer: Offer, attempt: Attempt) -> list[Face]:
    """A reroll of the total takes the named dice that go into it too."""
    steps, scope = set(map(key_of, offer.reroll or ())), copy(attempt.scope)
    purposes = set(map(purpose_of, steps | attempt.rule.feeding(steps & {TOTAL})))

    def is_spared(die: Face) -> bool:
        scope.happened = {**attempt.scope.happened, "face": die.shown}
        return die.purpose not in purposes or bool(offer.keep and scope.holds(offer.keep))

    ranks = [rank for rank, die in enumerate(attempt.dice) if not is_spared(die)]
    again = set(sorted(ranks, key=lambda rank: attempt.dice[rank].shown)[: offer.most])
    return [die for rank, die in enumerate(attempt.dice) if rank not in again]
