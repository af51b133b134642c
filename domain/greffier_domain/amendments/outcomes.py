"""The ways in which a roll may turn out, explored without drawing a die."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from greffier_domain import limits
from greffier_domain.dice import Dice, Die, DieNeeded, ServerDice
from greffier_domain.refusals import Refused

T = TypeVar("T")


def possible_outcomes(decide: Callable[[Dice], T], kept: Sequence[Die]) -> list[T]:
    """Every outcome over the dice missing from `kept`; or, past `limits.CORRECTION_OUTCOMES`, a fixed sample."""
    outcomes: list[T] = []
    beginnings: deque[tuple[int, ...]] = deque([()])
    while beginnings:
        if len(outcomes) + len(beginnings) > limits.CORRECTION_OUTCOMES:
            return list(_sample(decide, kept))
        faces = beginnings.popleft()
        dice = ServerDice(partial(_next_face, iter(faces)))
        dice.keep(kept)
        try:
            outcomes.append(decide(dice))
        except DieNeeded as needed:
            beginnings.extend((*faces, face) for face in range(1, needed.sides + 1))
    return outcomes


def _next_face(faces: Iterator[int], sides: int) -> int:
    face = next(faces, None)
    if face is None:
        raise DieNeeded(sides)
    return face


def _sample(decide: Callable[[Dice], T], kept: Sequence[Die]) -> Iterator[T]:
    # Criticals hide in the extremes and in matching faces, which a random sample would rarely meet.
    matching = [ServerDice(partial(min, face)) for face in (*range(1, 101), limits.DIE_FACES)]
    spread = [ServerDice.seeded(b"sample", "", str(n)) for n in range(limits.CORRECTION_OUTCOMES - len(matching))]
    for dice in (*matching, *spread):
        dice.keep(kept)
        with suppress(Refused):  # Matching faces never break a tie that is rolled again.
            yield decide(dice)
