"""The rules in force, and a sheet that follows them."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, NoReturn, Self

from greffier_domain import state
from greffier_domain.notation import key_of, read
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import (
    LIST_ITEMS,
    NUMBER,
    Between,
    Flag,
    Json,
    Name,
    Signed,
    clamp,
    on_input,
    require_distinct,
)
from greffier_games.custom.checking import at, defined, in_working_order
from greffier_games.custom.definition import Game, Gauge, Stat, is_named_like_hit_points
from greffier_games.custom.forms import Forms

NO_RULES = Refusal(
    "no_rules", Text("Le MJ n’a pas encore défini les règles du jeu.", "The GM has not defined the game’s rules yet.")
)
ONLY_BY_DEFINING = malformed(
    "only_by_defining",
    "les règles se modifient par la commande custom.define.",
    "the rules are changed by the command custom.define.",
)
OUT_OF_BOUNDS = malformed(
    "out_of_range",
    "il faut un nombre[ d’au moins {low}][{both:?} et][ d’au plus {high}], pas {value}.",
    "must be[ at least {low}][{both:?} and][ at most {high}], not {value}.",
)
WORKED_OUT = malformed(
    "derived_field",
    "ce nombre se calcule ({formula}) : modifiez plutôt ce dont il dépend.",
    "this number is worked out ({formula}): edit what it depends on instead.",
)

Numbers = Annotated[dict[Name, Signed], Between(0, LIST_ITEMS), on_input(require_distinct)]


def _refuse(rules: object) -> NoReturn:
    raise ONLY_BY_DEFINING()


class Rules(state.Shared):
    game: Annotated[Game | None, on_input(_refuse)] = None
    forms: Annotated[Forms | None, on_input(_refuse)] = None


def game_in_force(table: Table) -> Game:
    if (game := table.shared(Rules).game) is None:
        raise NO_RULES()
    return game


class FormerNames(NamedTuple):
    """For those of a game's stats and gauges that a sheet holds, the names under which it does."""

    stats: dict[str, str]
    gauges: dict[str, str]


class Sheet(state.Sheet):
    """Until the rules are defined, it holds whatever it is given."""

    derived = {"maxima": "stats", "vital": "gauges"}

    stats: Numbers = {}
    gauges: Numbers = {}
    maxima: Numbers = {}
    vital: Annotated[dict[Name, Flag], Between(0, LIST_ITEMS)] | None = None

    @property
    def is_down(self) -> bool:
        vital = self.vital or {}
        return any(
            value <= 0 and vital.get(name, is_named_like_hit_points(name)) for name, value in self.gauges.items()
        )

    def numbers_for_notation(self) -> Json:
        maxima = {f"{name}.max": number for name, number in self.maxima.items()}
        return {key_of(name): number for name, number in {**self.stats, **self.gauges, **maxima}.items()}

    def fitted_to_table(self, table: Table, before: Self | None) -> Self:
        game = table.shared(Rules).game
        return self.written_for(game, before) if game else self

    def written_for(self, game: Game, before: Self | None = None) -> Self:
        """Only what someone has just written is held to the bounds, which may have narrowed since the rest was."""
        stats, gauges = _spelt(self.stats, game.stats, "stats"), _spelt(self.gauges, game.gauges, "gauges")
        fitted = self.but(stats=stats, gauges=gauges).fitted_to(game)
        for stat in game.stats:
            if (value := stats.get(stat.name)) is None or (before and value == before.stats.get(stat.name)):
                continue
            if stat.formula is None:
                _require_within(value, stat.min, stat.max, f"stats.{stat.name}")
            elif before and value != fitted.stats[stat.name]:
                raise WORKED_OUT(formula=stat.formula).at(f"stats.{stat.name}")
        for name, (low, high, _) in fitted.levels(game).items():
            if (value := gauges.get(name)) is not None and not (before and value == before.gauges[name]):
                _require_within(value, low, high, f"gauges.{name}")
        return fitted

    def fitted_to(self, game: Game) -> Self:
        """With the game's stats and gauges and no others, and with all that follows from them."""
        stats, numbers, former = {}, dict[str, int](), self.former_names(game)
        for stat in in_working_order(game):
            written = self.stats.get(former.stats.get(stat.name, ""))
            if stat.formula is not None:
                with at("stats", stat.name):
                    written = clamp(_worked_out(stat.formula, numbers), stat.min, stat.max)
            value = clamp(stat.default or 0, stat.min, stat.max) if written is None else written
            stats[stat.name] = numbers[key_of(stat.name)] = value
        gauges, maxima = {}, {}
        for gauge in sorted(game.gauges, key=lambda gauge: gauge.name):
            with at("gauges", gauge.name):
                low, maxima[gauge.name], start = _levels(gauge, numbers)
            value = self.gauges.get(former.gauges.get(gauge.name, ""), start)
            gauges[gauge.name] = clamp(value, low, maxima[gauge.name])
        return self.but(stats=dict(sorted(stats.items())), gauges=gauges, maxima=maxima, vital=game.vital)

    def former_names(self, game: Game) -> FormerNames:
        return FormerNames(_names_in(self.stats, game.stats), _names_in(self.gauges, game.gauges))

    def levels(self, game: Game) -> dict[str, tuple[int, int, int]]:
        """For each gauge: its bounds, and where it would start."""
        numbers = _by_key(self.stats)
        return {gauge.name: _levels(gauge, numbers) for gauge in game.gauges}

    def room_for(self, gauge: Gauge, change: int) -> int:
        """The part of a change that stays within the gauge's bounds."""
        value = self.gauges[gauge.name]
        return clamp(value + change, *_bounds(gauge, _by_key(self.stats))) - value


def _spelt(numbers: Mapping[str, int], known: tuple[Stat, ...] | tuple[Gauge, ...], kind: str) -> dict[str, int]:
    with at(kind):
        spellings = dict.fromkeys(each.name for each in known)
        names = [name if name in spellings else defined(spellings, name, kind) for name in numbers]
        require_distinct(names)
    return dict(zip(names, numbers.values(), strict=True))


def _names_in(held: Mapping[str, int], wanted: tuple[Stat, ...] | tuple[Gauge, ...]) -> dict[str, str]:
    by_key, found = {key_of(name): name for name in sorted(held)}, {}
    for each in wanted:
        if each.was is None and each.name in held:
            found[each.name] = each.name
        elif name := by_key.get(key_of(each.was or each.name)) or by_key.get(key_of(each.name)):
            found[each.name] = name
    return found


def _by_key(stats: Mapping[str, int]) -> dict[str, int]:
    return {key_of(name): number for name, number in stats.items()}


def _bounds(gauge: Gauge, numbers: Mapping[str, int]) -> tuple[int, int]:
    low = _worked_out(gauge.min, numbers)
    return low, max(low, _worked_out(gauge.max, numbers))


def _levels(gauge: Gauge, numbers: Mapping[str, int]) -> tuple[int, int, int]:
    low, high = _bounds(gauge, numbers)
    return low, high, high if gauge.start is None else clamp(_worked_out(gauge.start, numbers), low, high)


def _worked_out(formula: str | int, numbers: Mapping[str, int]) -> int:
    value = formula if isinstance(formula, int) else read(formula).given(numbers).value(numbers)
    return clamp(value, -NUMBER, NUMBER)


def _require_within(value: int, low: int | None, high: int | None, field: str) -> None:
    if clamp(value, low, high) != value:
        raise OUT_OF_BOUNDS(value=value, low=low, high=high, both=None not in (low, high)).at(field)
