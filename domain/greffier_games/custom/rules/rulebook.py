"""A definition, indexed for play. It is worked out once for each definition in memory."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Protocol, TypeVar

from greffier_domain.notation import key_of
from greffier_domain.refusals import malformed
from greffier_domain.values import by_identity, cached_property
from greffier_games.custom.rules.definition import Action, Game, Gauge, ItemList, Kind, Stat, Trigger
from greffier_games.custom.rules.names import at, by_key, defined, keys_in, named
from greffier_games.custom.rules.rule import Rule

CYCLE = malformed(
    "formula_cycle", "ces formules tournent en rond : {names}.", "these formulas go round in a circle: {names}."
)
LIKE_ITSELF = malformed(
    "formula_cycle",
    "ces actions se reprennent l’une l’autre : {names}.",
    "these actions are each like the next, in a circle: {names}.",
)
_HIT_POINTS = frozenset(
    map(
        key_of,
        ("PV", "PdV", "Points de vie", "Vie", "Santé", "Vitalité", "HP", "Hit points", "Life", "Health", "Vitality"),
    )
)


class _ForSomeKinds(Protocol):
    @property
    def only(self) -> Sequence[str] | None: ...


P = TypeVar("P", bound=_ForSomeKinds)


def is_named_like_hit_points(name: str) -> bool:
    return key_of(name) in _HIT_POINTS


class Model:
    """What a sheet of one kind has. With no kind, that is everything."""

    def __init__(self, book: "Rulebook", kind: Kind | None) -> None:
        self.kind, self._all_stats = kind, book.game.stats
        self.stats: dict[str, Stat] = by_key(self.its(book.game.stats))
        self.gauges: dict[str, Gauge] = by_key(self.its(book.game.gauges))
        self.lists: dict[str, ItemList] = by_key(self.its(book.game.lists))
        self.triggers: list[Trigger] = self.its(book.game.triggers)

    def its(self, parts: Iterable[P] | None) -> list[P]:
        return [part for part in parts or () if self.has(part)]

    def has(self, part: _ForSomeKinds) -> bool:
        return not (part.only and self.kind) or key_of(self.kind.name) in map(key_of, part.only)

    @cached_property
    def working_order(self) -> list[Stat]:
        """Each stat comes after those that its formula reads, even through the formulas of an item."""

        def read_by(stat: Stat) -> list[str]:
            keys = keys_in([stat.formula, stat.start])
            heads = {key.partition(".")[0] for key in keys}
            lists = (each for key, each in self.lists.items() if not heads.isdisjoint((key, *by_key(each.items))))
            keys |= keys_in(field.formula for each in lists for field in each.stats or ())
            keys = {key if key in self.stats else key.partition(".")[0] for key in keys}
            return sorted(keys & self.stats.keys())

        try:
            order = TopologicalSorter({key: read_by(stat) for key, stat in self.stats.items()}).static_order()
            return [self.stats[key] for key in order]
        except CycleError as error:
            cycle = [self.stats[key] for key in reversed(error.args[1])]
            place = f"stats.{self._all_stats.index(cycle[0])}.{'start' if cycle[0].formula is None else 'formula'}"
            raise CYCLE(names=" → ".join(stat.name for stat in cycle)).at(place) from None

    @cached_property
    def vital(self) -> dict[str, bool] | None:
        """For the gauges of which the rules say whether they are."""
        if self.kind and self.kind.vital is not None:
            said = {gauge.name: key in map(key_of, self.kind.vital) for key, gauge in self.gauges.items()}
        else:
            said = {gauge.name: gauge.vital for gauge in self.gauges.values() if gauge.vital is not None}
        return dict(sorted(said.items())) or None

    @cached_property
    def rising(self) -> dict[str, bool] | None:
        return dict.fromkeys(sorted(gauge.name for gauge in self.gauges.values() if gauge.rises), True) or None


class Rulebook:
    def __init__(self, game: Game) -> None:
        self.game = game.but()
        """A copy, so that the original can be freed."""
        self.everything = Model(self, None)
        self.kinds = by_key(game.kinds)
        self.conditions = by_key(game.conditions)
        self.fields = {listing.name: by_key(listing.stats) for listing in game.lists or ()}
        """The stats of each list's items."""
        self.stock = {key: listing for listing in game.lists or () for key in by_key(listing.items)}
        self._models = {kind.name: Model(self, kind) for kind in game.kinds or ()}
        self._actions = {action.name: action for action in game.tests}
        self._rules: dict[str, Rule] = {}
        self._triggers: dict[str, Rule] = {}

    @property
    def models(self) -> list[Model]:
        return list(self._models.values()) or [self.everything]

    @property
    def stats_and_gauges(self) -> list[str]:
        return [each.name for each in self.game.stats] + [each.name for each in self.game.gauges]

    def model(self, kind: str | None) -> Model:
        """The first kind stands in for none, or for one that the rules do not have."""
        return self._models.get(kind or "") or self.models[0]

    def names_a_value(self, key: str) -> bool:
        """Whether a formula's name is one of the game's own, which comes before a word of the language."""
        known = self.everything
        return any(
            each in names
            for each in (key, key.partition(".")[0])
            for names in (known.stats, known.gauges, known.lists, self.stock, self.conditions)
        )

    def rule(self, name: str) -> Rule:
        if name not in self._rules:
            action = self._actions[defined(self._actions, name, "tests")]
            return self._rules.get(action.name) or self._rules.setdefault(action.name, Rule(self, self._chain(action)))
        return self._rules[name]

    def trigger(self, name: str) -> Rule:
        """A trigger is played as an action with no roll."""
        if name not in self._triggers:
            trigger = named(self.game.triggers, name)
            action = Action.model_construct(name=trigger.name, effects=trigger.effects, offers=trigger.offers)
            self._triggers[name] = Rule(self, [action], is_a_trigger=True)
        return self._triggers[name]

    def _chain(self, action: Action) -> list[Action]:
        chain = [action]
        with at("like"):
            while like := chain[-1].like:
                base = self._actions[defined(self._actions, like, "tests")]
                if any(base is each for each in chain):
                    raise LIKE_ITSELF(names=" → ".join(each.name for each in (*chain, base)))
                chain.append(base)
        return chain


rulebook_of = by_identity(Rulebook)
