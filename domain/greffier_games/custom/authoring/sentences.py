"""Each part of a definition, read back as a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from greffier_domain.notation import key_of
from greffier_domain.refusals import Refused
from greffier_domain.text import Language, Text
from greffier_games.custom.authoring import phrases
from greffier_games.custom.authoring.vocabulary import Vocabulary
from greffier_games.custom.rules.definition import (
    Action,
    ConditionRule,
    Effect,
    Gauge,
    Input,
    ItemList,
    Kind,
    Modifier,
    NamedDice,
    Offer,
    Outcome,
    Requirement,
    Stat,
    Trigger,
)
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, SELF, TOTAL, word
from greffier_games.custom.rules.rule import amount_of
from greffier_games.custom.rules.rulebook import Rulebook, is_named_like_hit_points
from greffier_games.custom.words import WORDS

_LISTS = ("inputs", "requires", "cost", "dice", "outcomes", "effects", "offers", "stats", "changes")


def parts_of(owner: object, path: str) -> Iterator[tuple[str, object]]:
    """It and all that it holds, each with its path."""
    yield path, owner
    for field in _LISTS:
        for rank, part in enumerate(getattr(owner, field, None) or ()):
            yield from parts_of(part, f"{path}.{field}.{rank}")


class Teller:
    def __init__(self, book: Rulebook, names: Vocabulary, language: Language) -> None:
        self._book, self._names, self._language = book, names, language

    def all_of(self, owner: object, path: str) -> dict[str, str]:
        found, dice = {}, list[str]()
        for place, part in parts_of(owner, path):
            with suppress(Refused):
                said = self._dice(part, dice) if isinstance(part, NamedDice) else self._of(part, place)
                found[place] = f"{said[:1].upper()}{said[1:]}{'' if said.endswith(('.', '?', '!')) else '.'}"
        return found

    def _of(self, part: object, place: str) -> str:
        match part:
            case Stat() | Input():
                return self._value(part)
            case Gauge():
                return self._gauge(part)
            case ItemList():
                fields = [each.name for each in part.stats or ()]
                return self._say(phrases.LIST, part, fields=fields, stock=len(part.items or ()) or None)
            case Kind():
                return self._say(phrases.KIND, part)
            case Action():
                return self._action(part)
            case Requirement():
                return self._say(phrases.REQUIREMENT, part, ["when"])
            case Outcome():
                verdict = phrases.VERDICTS[part.success, part.critical]
                return self._say(phrases.OUTCOME, part, ["when"], verdict=verdict)
            case Effect():
                return self.effect(part, place)
            case Offer():
                return self._offer(part)
            case ConditionRule():
                return self._say(phrases.CONDITION, part, changes=[self._modifier(each) for each in part.changes or ()])
            case Modifier():
                return self._modifier(part)
            case Trigger():
                return self._say(phrases.TRIGGER, part, ["when"], moment=self._say(phrases.MOMENTS[part.on], part))
        return ""

    def _dice(self, dice: NamedDice, earlier: list[str]) -> str:
        otherwise = dice.when is None and dice.name in earlier
        earlier.append(dice.name)
        return self._say(phrases.DICE, dice, ["roll", "when"], otherwise=otherwise)

    def _value(self, spec: Stat | Input) -> str:
        options = [each.name if each.value is None else f"{each.name} ({each.value})" for each in spec.options or ()]
        default = spec.default
        if spec.type == "dice" and default is not None:
            default = self._names.spelt(default)
        what = self._say(phrases.TYPES[spec.type], spec, options=options or spec.among)
        formulas = ["formula", "start"] if isinstance(spec, Stat) else []
        text = phrases.STAT if isinstance(spec, Stat) else phrases.INPUT
        return self._say(
            text, spec, formulas, what=what, default=None if spec.type == "flag" else default, on=default is True
        )

    def _gauge(self, gauge: Gauge) -> str:
        kinds = [each for each in self._book.models if each.has(gauge)]
        is_vital = all((each.vital or {}).get(gauge.name, is_named_like_hit_points(gauge.name)) for each in kinds)
        return self._say(phrases.GAUGE, gauge, ["min", "max", "start"], vital=is_vital)

    def _action(self, action: Action) -> str:
        targets, where = phrases.TARGETS.get(action.targets), phrases.WHERE.get(action.where)
        return self._say(
            phrases.ACTION, action, ["roll"], given=self._given(action.given), targets=targets, where=where
        )

    def effect(self, effect: Effect, place: str, amount: str | None = None) -> str:
        """`amount` stands in for its formula, and for its condition."""
        is_a_cost = ".cost." in place
        who = (
            phrases.WHO.get("payer" if is_a_cost and ".offers." in place and effect.on == SELF else effect.on)
            or effect.on
        )
        what = effect.gauge or (effect.stat and self._names.label(effect.stat)) or effect.clock
        kind = next((each for each in phrases.EFFECTS if getattr(effect, each) is not None), None)
        if kind is None:
            return "…"
        values = {"who": None if effect.clock else who, "what": what, "given": self._given(effect.given)}
        values["amount"] = amount or self._names.spelt(amount_of(effect))
        text = phrases.ON_A_CLOCK[kind] if effect.clock and kind in phrases.ON_A_CLOCK else phrases.EFFECTS[kind]
        if effect.stat and effect.set in (0, 1) and self._names.is_a_flag(effect.stat):
            text = phrases.SWITCHED[bool(effect.set)]
        said = self._say(text, effect, ["rounds"], **values)
        names = self._names
        if effect.each and effect.run:
            names = Vocabulary(self._book, self._language, self._book.rule(effect.run))
        when = names.spelt(effect.when) if effect.when and not amount else None
        return self._say(phrases.IF, effect, said=said, when=when, is_a_cost=is_a_cost)

    def _offer(self, offer: Offer) -> str:
        again = [phrases.THE_ROLL[self._language] if key_of(name) == TOTAL else name for name in offer.reroll or ()]
        given = self._given(offer.given)
        values = {
            "who": phrases.WHO[offer.by],
            "other": offer.run if offer.run != offer.name else None,
            "reroll": again,
            "given": offer.run and given,
            "changed": not offer.run and given,
        }
        return self._say(phrases.OFFER, offer, ["when", "keep"], **values)

    def _modifier(self, change: Modifier) -> str:
        what = change.stat or self._names.label(change.input or "")
        return self._say(phrases.MODIFIER, change, ["add", "set"], what=what)

    def _given(self, given: Mapping[str, int | str] | None) -> list[str]:
        def told(value: int | str) -> str:
            return (
                self._names.spelt(value) if "@" in str(value) else str(int(value) if isinstance(value, bool) else value)
            )

        def called(name: str) -> str:
            return WORDS[key][self._language].lower() if (key := word(key_of(name))) in BEFORE_THE_ROLL else name

        return [f"{called(name)} = {told(value)}" for name, value in sorted((given or {}).items())]

    def _say(self, text: Text, part: object, formulas: Iterable[str] = (), **more: object) -> str:
        spelt = {field: self._names.spelt(held) for field in formulas if (held := getattr(part, field)) is not None}
        return text.fill(self._language, vars(part) | spelt | more)
