"""The names that a formula may read at each place of a definition, in words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from greffier_domain.notation import Reference, key_of, read
from greffier_domain.text import Language, Text, same
from greffier_domain.values import Json
from greffier_games.custom.authoring.renaming import as_in_a_formula
from greffier_games.custom.rules.definition import Input, ItemList, Option, Stat
from greffier_games.custom.rules.names import IN_FRENCH, OPPONENT, TOTAL, word
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.rules.rulebook import Rulebook

_WORDS = {
    "total": Text("le total", "the total"),
    "dice": Text("la première poignée de dés", "the first handful of dice"),
    "stat": Text("la caractéristique choisie", "the chosen stat"),
    "modifier": Text("le modificateur", "the modifier"),
    "difficulty": Text("la difficulté", "the difficulty"),
    "success": Text("[{no:!}c’est][{no:?}ce n’est pas] une réussite", "it is[{no:?} not] a success"),
    "critical": Text("[{no:!}c’est][{no:?}ce n’est pas] un critique", "it is[{no:?} not] a critical"),
    "outcome": Text("la valeur de l’issue", "the outcome’s value"),
    "amount": Text("la variation", "the amount"),
    "excess": Text("ce qui dépasse la limite", "what goes past the bound"),
    "face": Text("la face du dé", "the die’s face"),
}
_OF_DICE = {
    "highest": Text("le plus haut dé de {name}", "the highest die of {name}"),
    "lowest": Text("le plus bas dé de {name}", "the lowest die of {name}"),
    "count": Text("le nombre de dés de {name}", "the number of dice in {name}"),
    "dice": Text("les dés seuls de {name}", "{name}, dice alone"),
    "max": Text("le maximum de {name}", "{name} at its highest"),
    "exploding": Text("{name} en dés explosifs", "{name}, exploding"),
}
_COUNT = Text("le nombre de {number} dans {name}", "the number of {number}s in {name}")
_FACE = Text("le dé n° {number} de {name}", "die {number} of {name}")
_MAXIMUM, _PART, _SUM = (
    same("{name} max"),
    same("{name} ({owner})"),
    Text("{name} (total : {owner})", "{name} (all {owner})"),
)
_THEIRS, _ITS = Text("{name} (cible)", "the target’s {name}"), Text("{name} (objet)", "the item’s {name}")
_IS, _QUANTITY = (
    Text("{name} [{no:!}est][{no:?}n’est pas] {option}", "{name} is[{no:?} not] {option}"),
    Text("quantité", "quantity"),
)
_OUTCOME, _TAKEN = (
    Text("l’issue [{no:!}est][{no:?}n’est pas] {name}", "the outcome is[{no:?} not] {name}"),
    Text("« {name} » [{no:!}a][{no:?}n’a pas] été choisi", "“{name}” was[{no:?} not] taken"),
)
_BEST = Text("{name} (au plus haut : {owner})", "{name} (best of {owner})")
_OF_KIND = Text("le type [{no:!}est][{no:?}n’est pas] {name}", "the kind is[{no:?} not] {name}")
_NOT, _IF_SO = Text("sans « {name} »", "not “{name}”"), Text("(1 si {name})", "(1 if {name})")
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "*": "×", "/": "÷", "-": "−"}
_JOINS = {"and": Text("et", "and"), "et": Text("et", "and"), "or": Text("ou", "or"), "ou": Text("ou", "or")}
_SIGN = re.compile(r" *(<=|>=|!=|==|[-+*/<>=]) *")
_PLACED = re.compile(r"\0([0-9]+)\0(?: = ([01])(?![0-9]))?")


class Name(NamedTuple):
    steps: tuple[str, ...]
    label: str
    type: str = "number"
    options: Sequence[Option] = ()
    is_changeable: bool = False
    denial: str | None = None
    """For a flag whose label is a statement: its opposite."""


class Vocabulary:
    def __init__(
        self, book: Rulebook, language: Language, rule: Rule | None = None, listing: ItemList | None = None
    ) -> None:
        """With no rule, it is that of the formulas of a sheet, or of the items of that list."""
        self._book, self._language = book, language
        if rule and rule.listing:
            listing = book.everything.lists.get(key_of(rule.listing))
        found: list[Name] = [*(self._of_rule(rule) if rule else ()), *(self._of_item(listing) if listing else ())]
        found += self._of_sheet(in_play=rule is not None)
        if rule and not rule.is_a_trigger:
            theirs = self._of_sheet(in_play=True, is_whole=False)
            found += (
                Name((self._word(OPPONENT), *each.steps), self._say(_THEIRS, each.label), *each[2:4]) for each in theirs
            )
        for kind in book.kinds.values() if rule else ():
            its = (each for each in self._of_sheet(in_play=True, is_whole=False, kind=kind.name) if kind.shared)
            found += (
                Name((kind.name, *each.steps), self._say(_PART, each.label, owner=kind.name), *each[2:4])
                for each in its
            )
        self._names: dict[str, Name] = {_normal(".".join(each.steps)): each for each in reversed(found)}
        self._in_order = found

    def offered(self) -> list[Json]:
        def options(name: Name) -> Json:
            values = (
                (rank if each.value is None else each.value, each.name) for rank, each in enumerate(name.options, 1)
            )
            return {"options": [{"value": value, "label": label} for value, label in values]} if name.options else {}

        return [
            {"formula": "@" + ".".join(map(as_in_a_formula, each.steps)), "label": each.label, "type": each.type}
            | options(each)
            for each in self._in_order
        ]

    def places(self) -> list[Json]:
        """What an effect's `stat` may name."""
        return [{"value": ".".join(each.steps), "label": each.label} for each in self._in_order if each.is_changeable]

    def is_a_flag(self, name: str) -> bool:
        return (found := self._names.get(_normal(name))) is not None and found.type == "flag"

    def label(self, name: str) -> str:
        if found := self._names.get(_normal(name)):
            return found.label
        *head, last = name.split(".")
        if len(head) > 1 and word(key_of(head[-1])) in ("count", "face") and re.fullmatch("[0-9]+", last):
            return self._say(_FACE if head[-1] == "face" else _COUNT, self.label(".".join(head[:-1])), number=last)
        if head and (reading := _OF_DICE.get(word(key_of(last)))):
            return self._say(reading, self.label(".".join(head)))
        return name.replace("_", " ")

    def spelt(self, formula: str | int | None) -> str:
        """A formula with its names in words. A flag that is compared with 1 or 0 reads as true or false."""
        references: list[Reference] = []

        def placed(reference: Reference) -> str:
            references.append(reference)
            return f"\0{len(references) - 1}\0"

        def named(found: re.Match[str]) -> str:
            written = references[int(found[1])].place.words.strip("@{}")
            label, known = self.label(written), self._names.get(_normal(written))
            if found[2] is None or not (known and known.type == "flag"):
                label = self._say(_IF_SO, label) if known and known.denial else label
                return label if found[2] is None else f"{label} = {found[2]}"
            return label if found[2] == "1" else known.denial or self._say(_NOT, label)

        text = _SIGN.sub(lambda sign: f" {_SIGNS.get(sign[1], sign[1])} ", read(formula or 0).rewritten(placed))
        text = re.sub(r"\b(and|et|or|ou)\b", lambda join: _JOINS[join[1]][self._language], text)
        text = re.sub(r"(?<=[dD])(\0[0-9]+\0)", r"(\1)", text)
        return _PLACED.sub(named, re.sub(r"(^|[(,]|[=≠<>≤≥×÷] ) *([−+]) ", r"\1\2", text).replace("\0d", "\0 d"))

    def _of_sheet(self, *, in_play: bool, is_whole: bool = True, kind: str | None = None) -> Iterator[Name]:
        model = self._book.model(kind) if kind else self._book.everything
        yield from self._of_stats(model.stats.values(), (), same("{name}"))
        for name in () if kind else (each.name for each in self._book.kinds.values()):
            yield self._statement((name,), _OF_KIND, name)
        for gauge in model.gauges.values() if in_play else ():
            yield Name((gauge.name,), gauge.name)
            yield Name((gauge.name, "max"), self._say(_MAXIMUM, gauge.name))
        yield from (
            Name((each.name,), each.name, "flag") for each in self._book.conditions.values() if in_play and not kind
        )
        for listing in model.lists.values() if is_whole else ():
            is_changeable = bool(listing.counted or any(not each.type for each in listing.stats or ()))
            yield from (Name((each.name,), each.name, is_changeable=is_changeable) for each in listing.items or ())
            numbers = (each for each in listing.stats or () if each.type in (None, "flag"))
            for each in numbers:
                yield Name((listing.name, each.name), self._say(_SUM, each.name, owner=listing.name))
                steps = (listing.name, each.name, self._word("highest"))
                yield from [] if each.type else [Name(steps, self._say(_BEST, each.name, owner=listing.name))]

    def _of_stats(
        self, stats: Iterable[Stat | Input], steps: tuple[str, ...], label: Text, owner: str = ""
    ) -> Iterator[Name]:
        for stat in (each for each in stats if each.type not in ("text", "clock")):
            own, told = (*steps, stat.name), self._say(label, stat.name, owner=owner)
            is_changeable = (isinstance(stat, Stat) and stat.formula is None and stat.type != "dice") or bool(
                stat.among
            )
            yield Name(
                own, told, stat.type if stat.type in ("flag", "dice") else "number", stat.options or (), is_changeable
            )
            yield from (self._statement((*own, each.name), _IS, told, option=each.name) for each in stat.options or ())
            if stat.type == "dice" or self._may_be_dice(stat.among or ()):
                for reading in ("dice", "exploding"):
                    yield Name((*own, self._word(reading)), self._say(_OF_DICE[reading], told), "dice")
                yield Name((*own, "max"), self._say(_OF_DICE["max"], told))
            lists = filter(None, map(self._book.everything.lists.get, map(key_of, stat.among or ())))
            for listing in lists if isinstance(stat, Input) else ():
                yield from self._of_stats(listing.stats or (), own, _PART, told)

    def _may_be_dice(self, among: Sequence[str]) -> bool:
        game, keys = self._book.game, set(map(key_of, among))
        fields = (each for listing in game.lists or () if key_of(listing.name) in keys for each in listing.stats or ())
        stats = (each for each in game.stats if key_of(each.section or "") in keys)
        return bool(keys) and any(each.type == "dice" for each in (*fields, *stats))

    def _of_item(self, listing: ItemList) -> Iterator[Name]:
        yield from self._of_stats(listing.stats or (), (self._word("item"),), _ITS)
        if listing.counted:
            steps = (self._word("item"), self._word("quantity"))
            yield Name(steps, self._say(_ITS, _QUANTITY[self._language]), is_changeable=True)

    def _of_rule(self, rule: Rule) -> Iterator[Name]:
        words = ["amount", "excess"] if rule.is_a_trigger else [TOTAL, "dice", "stat", "modifier", "difficulty"]
        words += ["success", "critical", "outcome"] * bool(rule.outcomes) + ["face"] * rule.may_be_rolled_again
        for key in words:
            steps, is_a_flag = (self._word(key),), key in ("success", "critical")
            yield self._statement(steps, _WORDS[key], "") if is_a_flag else Name(steps, _WORDS[key][self._language])
        yield from self._of_stats(rule.declared.values(), (), same("{name}"))
        for name in (each[0].name for each in rule.dice.values()):
            yield Name((name,), name)
            if any(read(each.roll).has_dice or "@" in str(each.roll) for each in rule.dice[key_of(name)]):
                yield from (
                    Name((name, self._word(key)), self._say(_OF_DICE[key], name)) for key in ("highest", "lowest")
                )
                yield Name((name, self._word("count"), "6"), self._say(_COUNT, name, number=6))
                yield Name((name, "face", "1"), self._say(_FACE, name, number=1))
        for name in dict.fromkeys(each.name for each in rule.outcomes):
            yield self._statement((self._word("outcome"), name), _OUTCOME, name)
        yield from (self._statement((each.name,), _TAKEN, each.name) for each in rule.all_offers)

    def _statement(self, steps: tuple[str, ...], text: Text, name: str, **more: object) -> Name:
        return Name(
            steps, self._say(text, name, no=None, **more), "flag", denial=self._say(text, name, no=True, **more)
        )

    def _word(self, key: str) -> str:
        """In French, unless the game has taken that name."""
        french = IN_FRENCH.get(key, key)
        return french if self._language == "fr" and not self._book.names_a_value(french) else key

    def _say(self, text: Text, name: str, **more: object) -> str:
        return text.fill(self._language, {"name": name, **more})


def _normal(name: str) -> str:
    return ".".join(map(word, key_of(name).split(".")))
