"""The ways in which a roll may turn out, explored without drawing a die."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from greffier_domain import limits
from greffier_domain.dice import Dice, Die, DieNeeded, ServerDice
from greffier_domain.refusals import Refused

T = TypeVar("T")


class Outcomes(NamedTuple, Generic[T]):
    found: list[T]
    is_a_sample: bool


def possible_outcomes(decide: Callable[[Dice], T], kept: Sequence[Die], most: int) -> Outcomes[T]:
    """Every outcome over the dice missing from `kept`; or, if there are more than `most`, a fixed sample."""
    outcomes: list[T] = []
    beginnings: deque[tuple[int, ...]] = deque([()])
    while beginnings:
        if len(outcomes) + len(beginnings) > most:
            return Outcomes(list(sample_outcomes(decide, kept, most)), is_a_sample=True)
        faces = beginnings.popleft()
        dice = ServerDice(partial(_next_face, iter(faces)))
        dice.keep(kept)
        try:
            outcomes.append(decide(dice))
        except DieNeeded as needed:
            beginnings.extend((*faces, face) for face in range(1, needed.sides + 1))
    return Outcomes(outcomes, is_a_sample=False)


def _next_face(faces: Iterator[int], sides: int) -> int:
    face = next(faces, None)
    if face is None:
        raise DieNeeded(sides)
    return face


def sample_outcomes(decide: Callable[[Dice], T], kept: Sequence[Die], size: int) -> Iterator[T]:
    # Criticals hide in the extremes and in matching faces, which a random sample would rarely meet.
    faces = (*range(1, size // 4 + 1), limits.DIE_FACES)
    matching = (ServerDice(partial(min, face)) for face in faces)
    spread = (ServerDice.seeded(b"sample", "", str(n)) for n in range(size - len(faces)))
    for dice in chain(matching, spread):
        dice.keep(kept)
        with suppress(Refused):  # Matching faces never break a tie that is rolled again.
            yield decide(dice)
