"""The names that a formula may use."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from greffier_domain.notation import key_of, read
from greffier_games.custom.definition import Game, Test

T = TypeVar("T")

BEFORE_THE_ROLL = ("stat", "modifier", "difficulty")
AFTER_THE_ROLL = ("total", "dice")
OPPONENT = "opponent"
RESERVED = (*BEFORE_THE_ROLL, *AFTER_THE_ROLL, OPPONENT)
_IN_FRENCH = {"stat": "carac", "modifier": "modificateur", "difficulty": "difficulte", "dice": "des"}
_OPPONENT_PREFIXES = (f"{OPPONENT}.", "adversaire.")


def keys_of_a_sheet(game: Game) -> list[str]:
    gauges = [key_of(gauge.name) for gauge in game.gauges]
    return [*(key_of(stat.name) for stat in game.stats), *gauges, *(f"{key}.max" for key in gauges)]


def in_a_test(own: Mapping[str, T], opponents: Mapping[str, T], of_the_test: Mapping[str, T]) -> dict[str, T]:
    """A sheet's own name comes before a French spelling of a test's."""
    french = {_IN_FRENCH[key]: value for key, value in of_the_test.items() if key in _IN_FRENCH}
    theirs = {prefix + key: value for prefix in _OPPONENT_PREFIXES for key, value in opponents.items()}
    return {**french, **theirs, **own, **of_the_test}


def keys_in(formulas: Iterable[str | int]) -> set[str]:
    return {reference.key for formula in formulas for reference in read(formula).references}


def names_opponent(keys: Iterable[str]) -> bool:
    return any(key.startswith(_OPPONENT_PREFIXES) for key in keys)


def names_roll(keys: Iterable[str]) -> bool:
    return any(key in (*AFTER_THE_ROLL, _IN_FRENCH["dice"]) for key in keys)


def uses(test: Test, game: Game) -> set[str]:
    """Which of the `RESERVED` names it needs."""
    own = keys_of_a_sheet(game)
    meanings = in_a_test(dict.fromkeys(own, ""), dict.fromkeys(own, OPPONENT), {key: key for key in RESERVED})
    falls_on_opponent = any(effect.on == OPPONENT for effect in test.effects)
    return {meanings.get(key, "") for key in keys_in(test.formulas)} - {""} | set([OPPONENT] * falls_on_opponent)
