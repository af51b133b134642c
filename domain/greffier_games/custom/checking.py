"""Refusing a bad definition, with its place. What depends on a sheet's numbers is checked when they are known."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import Refused, malformed
from greffier_domain.text import Text
from greffier_domain.values import fold, nearest
from greffier_games.custom.definition import Game, Gauge, Stat, Test
from greffier_games.custom.names import (
    AFTER_THE_ROLL,
    BEFORE_THE_ROLL,
    RESERVED,
    in_a_test,
    keys_in,
    keys_of_a_sheet,
    uses,
)

CYCLE = malformed(
    "formula_cycle", "ces formules tournent en rond : {names}.", "these formulas go round in a circle: {names}."
)
UNUSABLE_NAME = malformed(
    "unusable_name",
    "une formule ne pourrait pas désigner « {name} ». Choisissez un autre nom.",
    "a formula could not refer to “{name}”. Choose another name.",
)
SAME_NAME = malformed(
    "duplicate_name", "« {name} » se confond avec « {other} ».", "“{name}” cannot be told from “{other}”."
)
NOT_DEFINED = malformed(
    "unknown_name",
    "ce jeu ne définit pas « {name} »[ parmi ses {kind}].[ Vouliez-vous dire « {near} » ?]",
    "this game does not define “{name}”[ among its {kind}].[ Did you mean “{near}”?]",
)
BOUNDS_CROSS = malformed("out_of_range", "{low} ne peut pas dépasser {high}.", "{low} cannot be greater than {high}.")
NO_LAST_RESORT = malformed(
    "no_default_outcome",
    "la dernière issue doit être sans condition, pour que chaque jet en ait une.",
    "the last outcome must have no condition, so that every roll has one.",
)
NEVER_REACHED = malformed(
    "unreachable_outcome",
    "cette issue ne serait jamais atteinte : « {name} », qui la précède, est sans condition.",
    "this outcome could never be reached: “{name}”, before it, has no condition.",
)
NO_SINGLE_DICE = malformed(
    "no_single_dice",
    "@dice demande un jet qui ne lance qu’une poignée de dés, comme 1d20+@stat.",
    "@dice needs a roll of one handful of dice, such as 1d20+@stat.",
)
_KINDS = {
    "stats": Text("caractéristiques", "stats"),
    "gauges": Text("jauges", "gauges"),
    "tests": Text("jets", "tests"),
}


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise refused.at(".".join(map(str, path))) from None


def defined(names: Iterable[str], name: str, kind: str | None = None) -> str:
    """The game's own spelling."""
    spellings = {fold(each): each for each in names}
    if (found := spellings.get(fold(name)) or {key_of(each): each for each in names}.get(key_of(name) or " ")) is None:
        raise NOT_DEFINED(name=name, kind=_KINDS.get(kind or ""), near=nearest(name, names))
    return found


def in_working_order(game: Game) -> list[Stat]:
    """Each stat comes after those that its formula reads."""
    stats = {key_of(stat.name): stat for stat in game.stats}
    reads = {key: sorted(keys_in([stat.formula or 0])) for key, stat in stats.items()}
    try:
        return [stats[key] for key in TopologicalSorter(reads).static_order()]
    except CycleError as error:
        cycle = [stats[key] for key in reversed(error.args[1])]
        place = f"stats.{game.stats.index(cycle[0])}.formula"
        raise CYCLE(names=" → ".join(stat.name for stat in cycle)).at(place) from None


def check(game: Game) -> None:
    _check_names(game)
    stats = [key_of(stat.name) for stat in game.stats]
    for index, stat in enumerate(game.stats):
        with at("stats", index):
            _check_formulas(stat, ["formula"], stats)
            _check_order(stat, ["min", "default", "max"])
    in_working_order(game)
    for index, gauge in enumerate(game.gauges):
        with at("gauges", index):
            _check_formulas(gauge, ["min", "start", "max"], stats)
            _check_order(gauge, ["min", "start", "max"])
    for index, test in enumerate(game.tests):
        with at("tests", index):
            _check_test(test, game)


def _check_names(game: Game) -> None:
    taken: dict[str, str] = {}
    for kind in ("stats", "gauges"):
        for index, each in enumerate(getattr(game, kind)):
            key, place = key_of(each.name), f"{kind}.{index}.name"
            if not key.strip(".") or key.partition(".")[0] in RESERVED or key.endswith(".max"):
                raise UNUSABLE_NAME(name=each.name).at(place)
            if key in taken:
                raise SAME_NAME(name=each.name, other=taken[key]).at(place)
            taken[key] = each.name


def _check_formulas(owner: Stat | Gauge, fields: Sequence[str], stats: Sequence[str]) -> None:
    for field in fields:
        if (formula := getattr(owner, field)) is not None:
            with at(field):
                read(formula).require_no_dice()
                read(formula).require_known(stats)


def _check_order(owner: Stat | Gauge, fields: Sequence[str]) -> None:
    known = [(field, number) for field in fields if isinstance(number := getattr(owner, field), int)]
    for (field, low), (_, high) in pairwise(known):
        if low > high:
            raise BOUNDS_CROSS(low=low, high=high).at(field)


def _check_test(test: Test, game: Game) -> None:
    sheet, gauges = dict.fromkeys(keys_of_a_sheet(game)), [gauge.name for gauge in game.gauges]
    before = in_a_test(sheet, sheet, dict.fromkeys(BEFORE_THE_ROLL))
    after = in_a_test(sheet, sheet, dict.fromkeys(BEFORE_THE_ROLL + AFTER_THE_ROLL))
    with at("roll"):
        read(test.roll).require_known(before)
        if "dice" in uses(test, game) and read(test.roll).split("dice") is None:
            raise NO_SINGLE_DICE()
    if test.stat:
        with at("stat"):
            defined([*(stat.name for stat in game.stats), *gauges], test.stat)
    for index, outcome in enumerate(test.outcomes):
        if index and test.outcomes[index - 1].when is None:
            raise NEVER_REACHED(name=test.outcomes[index - 1].name).at(f"outcomes.{index}")
        with at("outcomes", index, "when"):
            read(outcome.when or 0).require_known(after)
        for rank, effect in enumerate(outcome.effects):
            with at("outcomes", index, "effects", rank, "gauge"):
                if effect.gauge not in gauges:
                    defined(gauges, effect.gauge, "gauges")
            with at("outcomes", index, "effects", rank, "change"):
                read(effect.change).require_known(after)
    if test.outcomes[-1].when is not None:
        raise NO_LAST_RESORT().at(f"outcomes.{len(test.outcomes) - 1}.when")
