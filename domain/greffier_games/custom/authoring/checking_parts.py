"""Checks that several parts of a definition share, and the sample sheets on which formulas are looked up."""

from collections.abc import Container, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import malformed
from greffier_domain.values import NAME_CHARS
from greffier_games.custom.play.cast import Samples
from greffier_games.custom.play.inputs import NOT_A_NUMBER, NOT_A_SWITCH, NOT_DICE
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Input, Stat
from greffier_games.custom.rules.names import RESERVED, at, defined
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.rules.rulebook import Model, Rulebook
from greffier_games.custom.sheets.values import Item, SheetValues
from greffier_games.custom.sheets.writing import option_among
from greffier_games.custom.words import WORDS

UNUSABLE_NAME = malformed(
    "unusable_name",
    "une formule ne pourrait pas désigner « {name} ». Choisissez un autre nom.",
    "a formula could not refer to “{name}”. Choose another name.",
)
NEEDS_ONE_OF = malformed(
    "one_of", "il faut un choix, et un seul, parmi : {labels}.", "it needs exactly one of: {labels}."
)
DOES_NOT_GO_WITH = malformed("no_effect", "cela ne va pas avec « {other} ».", "this does not go with “{other}”.")

SAMPLE, OTHER = "sample", "other"


def each_of(owner: object, field: str) -> Iterator[AbstractContextManager[Any]]:
    """The parts in one of its lists. A refusal that is raised `with` one of them gets its place."""

    @contextmanager
    def placed(index: int, part: object) -> Iterator[Any]:
        with at(field, index):
            yield part

    return (placed(index, part) for index, part in enumerate(getattr(owner, field) or ()))


def the_one_of(part: object, fields: Iterable[str]) -> str:
    fields = list(fields)
    if len(found := [field for field in fields if getattr(part, field) is not None]) != 1:
        raise NEEDS_ONE_OF(labels=[WORDS[field] for field in fields])
    return found[0]


def refuse_fields(part: object, fields: Iterable[str], other: str) -> None:
    for field in fields:
        if getattr(part, field) not in (None, ()) and getattr(part, field) is not False:
            raise DOES_NOT_GO_WITH(other=WORDS[other]).at(field)


def check_name(name: str, taken: Container[str] = ()) -> None:
    if not (key := key_of(name)) or "." in key or key in RESERVED or key in taken:
        raise UNUSABLE_NAME(name=name).at("name")


def check_answers(spec: Stat | Input, book: Rulebook) -> None:
    """What it may hold, and its default."""
    if spec.type != "choice":
        refuse_fields(spec, ["options", "among"], spec.type or "number")
    elif the_one_of(spec.but(options=spec.options or None, among=spec.among or None), ["options", "among"]) == "among":
        sections = [stat.section for stat in book.game.stats if stat.section]
        with at("among"):
            for name in spec.among or ():
                defined([*(each.name for each in book.game.lists or ()), *sections], name, "lists")
    with at("default"):
        _check_default(spec)


def _check_default(spec: Stat | Input) -> None:
    if (default := spec.default) is None:
        return
    if spec.type is None and type(default) is not int:
        raise NOT_A_NUMBER()
    if (spec.type == "flag") != isinstance(default, bool):
        raise NOT_A_SWITCH() if spec.type == "flag" else DOES_NOT_GO_WITH(other=WORDS[spec.type or "number"])
    if spec.type == "dice":
        read(default).require_an_amount()
        if not read(default).is_bare:
            raise NOT_DICE()
    elif spec.options:
        option_among([each.name for each in spec.options], str(default))
    elif spec.type in ("choice", "text", "clock") and not (isinstance(default, str) and 0 < len(default) <= NAME_CHARS):
        raise DOES_NOT_GO_WITH(other=WORDS[spec.type])


def sample_of(book: Rulebook, model: Model) -> SheetValues:
    """A sheet with one item in each list, and with dice wherever there may be some."""

    def dice(stats: Iterable[Stat] | None) -> dict[str, str]:
        return {stat.name: "1d6" for stat in stats or () if stat.type == "dice"}

    lists = {each.name: {SAMPLE: Item().but(dice=dice(each.stats))} for each in book.game.lists or ()}
    return SheetValues().but(kind=model.kind and model.kind.name, dice=dice(book.game.stats), lists=lists)


def sample_scope(book: Rulebook, rule: Rule) -> Scope:
    """Before its dice."""
    sheet = sample_of(book, book.everything)
    scope = Scope(Samples(book, {SAMPLE: sheet, OTHER: sheet}), rule, SAMPLE, None if rule.is_a_trigger else OTHER)
    scope.item = SAMPLE
    scope.inputs = {key: "1d6" for key, spec in rule.inputs.items() if spec.type == "dice"}
    return scope
