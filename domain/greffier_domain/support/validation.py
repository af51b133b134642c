"""Turning pydantic's validation errors into refusals in both languages."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from greffier_domain import limits
from greffier_domain.refusals import MISSING_FIELD, Refused, malformed
from greffier_domain.support.names import nearest
from greffier_domain.text import Text

OUT_OF_RANGE = malformed(
    "out_of_range",
    "il faut un nombre de {low} à {high}, pas {value}.",
    "must be {low} to {high}, not {value}.",
)
WRONG_LENGTH = malformed(
    "wrong_length",
    "[{blank:?}ce champ ne peut pas rester vide.][{value:?}la longueur doit aller de {low} à {high}, pas {value}.]",
    "[{blank:?}this cannot be left empty.][{value:?}the length must be {low} to {high}, not {value}.]",
)
CONTROL_CHARACTER = malformed(
    "control_character",
    "le caractère de contrôle {code} n’est pas admis.",
    "the control character {code} is not allowed.",
)
UNKNOWN_FIELD = malformed(
    "unknown_field",
    "ce champ n’existe pas.[ Vouliez-vous dire « {near} » ?]",
    "there is no such field.[ Did you mean “{near}”?]",
)
UNKNOWN_CHOICE = malformed(
    "unknown_choice",
    "« {value} » n’est pas un choix possible ({choices}).",
    "“{value}” is not one of the choices ({choices}).",
)
WRONG_TYPE = malformed("wrong_type", "il faut {expected}.", "must be {expected}.")

_AN_OBJECT = Text("un objet", "an object")
_A_LIST = Text("une liste", "a list")
_EXPECTED = {
    "int": Text("un nombre entier", "a whole number"),
    "string": Text("un texte", "a text"),
    "bool": Text("vrai ou faux", "true or false"),
    "tuple": _A_LIST,
    "list": _A_LIST,
    "dict": _AN_OBJECT,
    "model": _AN_OBJECT,
}
_ANOTHER_VALUE = Text("une valeur d’une autre forme", "a value of another form")


def explain(error: ValidationError, model: type[BaseModel]) -> Refused:
    # A misspelt field also makes the right one missing; the misspelling is the cause.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    return retell(dict(first), model)


def retell(error: dict[str, Any], model: type[BaseModel] | None = None) -> Refused:
    path = [str(part)[: limits.NAME_CHARS] for part in error["loc"] if part != "[key]"]
    context = error.get("ctx", {})
    if isinstance(context.get("error"), Refused):
        refused: Refused = context["error"]
    elif error["type"] == "missing":
        refused = MISSING_FIELD()
    elif error["type"] == "extra_forbidden":
        refused = UNKNOWN_FIELD(near=nearest(path[-1], _fields_at(model, path[:-1])))
    elif error["type"] == "literal_error":
        choices = context["expected"].replace("'", "").replace(" or ", ", ")
        refused = UNKNOWN_CHOICE(value=str(error["input"])[: limits.NAME_CHARS], choices=choices)
    else:
        refused = WRONG_TYPE(expected=_EXPECTED.get(error["type"].split("_")[0], _ANOTHER_VALUE))
    return refused.at(".".join(path))


def _fields_at(model: type[BaseModel] | None, path: list[str]) -> list[str]:
    """The fields of the value that `path` leads to. Its other parts are indexes and keys."""
    for part in path:
        if model and part in model.model_fields:
            model = next(models_in(model.model_fields[part].annotation), None)
    return list(model.model_fields) if model else []


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)
