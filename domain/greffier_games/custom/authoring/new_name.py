"""Renaming one part of a draft, as the editor asks."""

from contextlib import suppress
from typing import Annotated, Any

from greffier_domain.notation import key_of
from greffier_domain.refusals import Refused, malformed
from greffier_domain.values import Between, Json, Name, Value
from greffier_games.custom.authoring.checking import SAME_NAME
from greffier_games.custom.authoring.renaming import renamed, role_of
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.rulebook import Rulebook, rulebook_of

NO_SUCH_PART = malformed("unknown_name", "rien ne porte de nom à cet endroit.", "nothing has a name there.")


class NewName(Value):
    game: Game
    field: Annotated[str, Between(1, 200)]
    name: Name


def rename(request: Json) -> Json:
    """Parts of the same name and role follow, such as the Damage of weapons and of spells.

    The inputs, dice, offers and outcomes of an action do so only in those that it is like, or that are like it.
    """
    asked = NewName.parse(request)
    book, steps = rulebook_of(asked.game), asked.field.removesuffix(".name").split(".")
    siblings, part = _found(asked.game, steps)
    role, key = role_of(steps[-2], steps[-4] if len(steps) > 3 else None), key_of(part.name) or part.name
    if role == "sheet":
        siblings = [
            each for place in ("stats", "gauges", "lists", "conditions") for each in getattr(book.game, place) or ()
        ]
    for other in siblings:
        if key != key_of(other.name) == key_of(asked.name):
            raise SAME_NAME(name=asked.name, other=other.name).at("name")
    family = _family(book, _found(asked.game, steps[:2])[1].name) if role in ("local", "outcome") else None
    is_elsewhere = any(
        key_of(spec.name) == key
        for each in book.game.tests
        if family and each.name not in family
        for spec in each.inputs or ()
    )

    def new(its_role: str, name: str, action: str | None) -> str | None:
        is_within = family is None or action in family or (action is None and not is_elsewhere)
        return asked.name if its_role == role and (key_of(name) or name) == key and is_within else None

    return {"game": renamed(asked.game, new, notes_former_names=True)}


def _found(game: Game, steps: list[str]) -> tuple[Any, Any]:
    """The list that holds a part, and the part."""
    siblings: Any = ()
    part: Any = game
    try:
        for place, rank in zip(steps[::2], steps[1::2], strict=True):
            siblings = getattr(part, place) if place in part.__class__.model_fields else None
            part = siblings[int(rank)]
        part.name  # noqa: B018
    except (AttributeError, LookupError, TypeError, ValueError):
        raise NO_SUCH_PART().at("field") from None
    return siblings, part


def _family(book: Rulebook, name: str) -> set[str]:
    roots = {name: name}
    for action in book.game.tests:
        with suppress(Refused):
            roots[action.name] = book.rule(action.name).chain[-1].name
    return {each for each, root in roots.items() if root == roots[name]}
