"""Frozen values, and the field types that commands, events and sheets are made of.

Bounds hold for input alone (`parse`). What was stored is loaded without them (`load`), so that play which
takes a value past a bound, or a bound that is later tightened, never makes a campaign unloadable.

Games also take from here the limits that they apply, and the matching of names whatever their case and accents.
"""

import re
from collections.abc import Callable, Collection, Sequence, Sized
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    SerializerFunctionWrapHandler,
    StrictBool,
    ValidationError,
    ValidationInfo,
    WrapSerializer,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, PydanticSerializationError, core_schema

from greffier_domain import limits
from greffier_domain.limits import GROUP_SIZE as GROUP_SIZE
from greffier_domain.limits import LIST_ITEMS as LIST_ITEMS
from greffier_domain.limits import NAME_CHARS as NAME_CHARS
from greffier_domain.limits import NOTE_CHARS as NOTE_CHARS
from greffier_domain.limits import NUMBER as NUMBER
from greffier_domain.limits import OPEN_DUELS as OPEN_DUELS
from greffier_domain.limits import RULES_PER_ITEM as RULES_PER_ITEM
from greffier_domain.refusals import STORED_MISFIT, Refused
from greffier_domain.support import unicode
from greffier_domain.support.caching import by_identity as by_identity
from greffier_domain.support.caching import cached_property as cached_property
from greffier_domain.support.merge import Json as Json
from greffier_domain.support.merge import diff as diff
from greffier_domain.support.merge import merge as merge
from greffier_domain.support.names import find as find
from greffier_domain.support.names import find_key as find_key
from greffier_domain.support.names import fold as fold
from greffier_domain.support.names import nearest as nearest
from greffier_domain.support.names import require_distinct as require_distinct
from greffier_domain.support.pacing import Overrun
from greffier_domain.support.pacing import give_way as give_way
from greffier_domain.support.upcasts import Added as Added
from greffier_domain.support.upcasts import Dropped as Dropped
from greffier_domain.support.upcasts import Renamed as Renamed
from greffier_domain.support.upcasts import Upcast, is_about_a_former_shape, refuse_former_shape
from greffier_domain.support.validation import CONTROL_CHARACTER, OUT_OF_RANGE, WRONG_LENGTH, explain, models_in, retell
from greffier_domain.text import Text

T = TypeVar("T")
_INPUT, _NEW_VALUE, _NEW_PATCH = object(), object(), object()
_set = object.__setattr__


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    upcasts: ClassVar[Sequence[Upcast]] = ()
    """How its stored shapes are read, oldest change first: `Renamed`, `Dropped`, `Added`, or a function."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "upcasts" in vars(cls):  # Only then, since a validator slows every value that has it.
            validator: Any = classmethod(_upcast)
            cls._upcast = model_validator(mode="before")(validator)  # type: ignore[attr-defined]

    @classmethod
    def __pydantic_on_complete__(cls) -> None:
        # `verify` builds each class on first use. Pydantic 2.12 cannot dump one that was only met inside another.
        if cls.model_config.get("defer_build"):
            for field in cls.model_fields.values():
                for held in models_in(field.annotation):
                    held.model_rebuild()

    @classmethod
    def parse(cls, data: object) -> Self:
        """Read what a user sent, or refuse it with the field and the cause."""
        try:
            value: Self = cls.__pydantic_validator__.validate_python(data, context=_INPUT)
        except ValidationError as error:
            raise explain(error, cls) from None
        return value

    @classmethod
    def require_current(cls, data: Json, where: str = "", *, whole: bool = True) -> None:
        """For a new command: refuse what only an upcast could read. `parse` cannot, as it reads stored ones too."""
        if not _has_upcasts(cls):
            return
        try:
            cls.__pydantic_validator__.validate_python(data, context=_NEW_VALUE if whole else _NEW_PATCH)
        except ValidationError as error:
            for refused in (retell(dict(found), cls) for found in error.errors()):
                if is_about_a_former_shape(refused):
                    raise refused.at(where) from None

    @classmethod
    def load(cls, data: object, games: object = None) -> Self:
        """Read what was stored. `games` is for the core's values that hold a game's own, such as a character."""
        give_way()
        try:
            value: Self = cls.__pydantic_validator__.validate_python(data, context=games)
        except ValidationError as error:
            cause = error.errors()[0].get("ctx", {}).get("error")
            if isinstance(cause, Refused):
                raise cause from None
            if games is None:
                raise
            raise STORED_MISFIT(kind=cls.__name__, cause=_in_both_languages(explain(error, cls))) from None
        return value

    def dump(self) -> Json:
        try:
            data: Json = self.__pydantic_serializer__.to_python(self, mode="json", exclude_none=True)
        except PydanticSerializationError as error:  # It wraps whatever `give_way` raises among `Many` values.
            raise error.__cause__ if isinstance(error.__cause__, Overrun) else error from None
        return data

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. It is not validated."""
        # `model_copy` does the same in three times as long, and every event calls this.
        if self.__pydantic_extra__ is not None or self.__pydantic_private__ is not None:
            return self.model_copy(update=changes)
        twin = object.__new__(self.__class__)
        _set(twin, "__dict__", self.__dict__ | changes)
        _set(twin, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(changes))
        _set(twin, "__pydantic_extra__", None)
        _set(twin, "__pydantic_private__", None)
        return twin

    def telltale_fields(self) -> Collection[str]:
        """Fields that are `Overt` or `Own` as a rule, but that would give a hidden sheet away in this very value."""
        return ()

    def is_for_gm_only(self) -> bool:
        """Whether players' views leave it out.

        It is for an item in the state of a scene, a campaign or a duel, and for an event on a hidden character.
        """
        return False


def _upcast(cls: type[Value], data: Any, info: ValidationInfo) -> Any:
    if not isinstance(data, dict):
        return data
    if info.context is _NEW_VALUE or info.context is _NEW_PATCH:
        refuse_former_shape(cls.upcasts, data, whole=info.context is _NEW_VALUE)
    return upcast(cls, data, whole=True)


@cache
def _has_upcasts(kind: type[BaseModel], holders: frozenset[type] = frozenset()) -> bool:
    """Of its own, or in a value that it holds."""
    held = {each for field in kind.model_fields.values() for each in models_in(field.annotation)} - holders
    return bool(getattr(kind, "upcasts", ())) or any(_has_upcasts(each, holders | {kind}) for each in held)


def upcast(kind: type[Value], data: Json, *, whole: bool) -> Json:
    """Only a whole value, and not a patch, gains the fields that were `Added`."""
    for step in kind.upcasts:
        if whole or not isinstance(step, Added):
            data = step(data)
    return data


def upcast_patch(value: object, patch: Json) -> Json:
    """A merge patch on `value`, with today's names for its fields."""
    if isinstance(value, Value):
        patch = upcast(value.__class__, patch, whole=False)
    inner = vars(value) if isinstance(value, Value) else value if isinstance(value, dict) else {}
    return {
        name: upcast_patch(inner.get(name), part) if isinstance(part, dict) else part for name, part in patch.items()
    }


def clamp(value: int, low: int | None, high: int | None) -> int:
    """The nearest number within the bounds. None is no bound, and `low` wins if they cross."""
    value = value if high is None else min(value, high)
    return value if low is None else max(value, low)


def _in_both_languages(refused: Refused) -> Text:
    return Text(refused.detail("fr"), refused.detail("en"))


def on_input(check: Callable[[Any], object]) -> AfterValidator:
    """Field metadata that runs `check`, which raises `Refused`, on input but not on stored data."""

    def validate(value: Any, info: ValidationInfo) -> Any:
        if info.context is _INPUT:
            give_way()
            check(value)
        return value

    return AfterValidator(validate)


@dataclass(frozen=True)
class Between:
    """Inclusive bounds on a whole number, or on the length of a text, list or map."""

    low: int
    high: int

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        inner = core_schema.int_schema(strict=True) if source is int else handler(source)
        if inner["type"] == "tuple":
            inner = {**inner, "fail_fast": True}  # Only one fault is told, and listing thousands is one long call.
        return core_schema.with_info_after_validator_function(self._check, inner)

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        described = handler(schema)
        low, high = _BOUND_KEYWORDS[described["type"]]
        return {**described, low: self.low, high: self.high}

    def _check(self, value: int | Sized, info: ValidationInfo) -> int | Sized:
        if info.context is _INPUT:
            size, refusal = (value, OUT_OF_RANGE) if isinstance(value, int) else (len(value), WRONG_LENGTH)
            if not self.low <= size <= self.high:
                raise refusal(low=self.low, high=self.high, value=size, blank=not size)
        return value


_BOUND_KEYWORDS = {
    "integer": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
}


def _without(pattern: str) -> AfterValidator:
    forbidden = re.compile(pattern)

    def check(text: str) -> None:
        if found := forbidden.search(text):
            raise CONTROL_CHARACTER(code=f"U+{ord(found[0]):04X}")

    return on_input(check)


_REFERS_TO = "x-refers-to"


def _refers_to(kind: str) -> Any:
    return Field(json_schema_extra={_REFERS_TO: kind})


OVERT = "overt"
Overt = Annotated[T, OVERT]
"""A field that players still see when its value names a hidden character. All others are withheld."""

CONTEXT = "context"
Context = Annotated[T, CONTEXT]
"""An event's id of where it happened, such as its scene or its round. An amendment may carry the event to another.

Any other id that an event takes from an earlier command is what it answers, and it stands only while that holds.
"""

TURN = "turn"
TurnId = Annotated[str, TURN]
"""An event's id of a turn that it begins or answers. A turn stays the same when another entry comes to begin it."""

OWN = "own"
Own = Annotated[T, OWN]
"""A field that comes from the sheet of its value's `character` alone. It is withheld only if that one is hidden."""

FREE = "free"
"""Annotates free text: words whose meaning no rule reads, and that can therefore be masked or erased."""

Folded = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
"""For a `Literal` of a game's terms: "Épée" reads as "epee"."""


def _giving_way(value: object, dump: SerializerFunctionWrapHandler) -> Any:
    give_way()
    return dump(value)


def tidied(text: str) -> str:
    return unicode.composed(text).strip(unicode.SPACES)


_tidy = AfterValidator(tidied)
NOT_ON_ONE_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_one_line = _without(NOT_ON_ONE_LINE.pattern)
_many_lines = _without(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")

Flag = StrictBool
Count = Annotated[int, Between(0, NUMBER)]
Positive = Annotated[int, Between(1, NUMBER)]
Signed = Annotated[int, Between(-NUMBER, NUMBER)]
Seq = Annotated[int, Between(1, 2**40)]
Name = Annotated[str, _tidy, Between(1, NAME_CHARS), _one_line]
"""A name that the rules look up, such as a weapon's."""
Title = Annotated[Name, FREE]
"""A name in someone's own words, such as a character's, a scene's or an oath's."""
Label = Annotated[str, _tidy, Between(0, NAME_CHARS), _one_line, FREE]
Reason = Annotated[str, _tidy, Between(1, limits.REASON_CHARS), _many_lines, FREE]
Prose = Annotated[str, _tidy, Between(0, NOTE_CHARS), _many_lines, FREE]
Id = Annotated[str, Between(1, NAME_CHARS)]
CharacterId = Annotated[Id, OVERT, _refers_to("character")]
DuelId = Annotated[Id, OVERT, _refers_to("duel")]
MemberId = Annotated[Id, OVERT, _refers_to("member")]
Items = Annotated[tuple[T, ...], Between(0, LIST_ITEMS)]
Many = tuple[Annotated[T, WrapSerializer(_giving_way)], ...]
"""For the core: values that may come in thousands. Other threads can run between the dumps of two."""
NamedItems = Annotated[Items[T], on_input(lambda items: require_distinct(item.name for item in items))]


@cache
def character_fields(kind: type[Value]) -> tuple[str, ...]:
    """The fields that hold a `CharacterId`, or several."""
    return tuple(name for name, field in kind.model_fields.items() if refers_to(field, ("character",)))


def refers_to(hint: object, kinds: Collection[str]) -> bool:
    """Whether a field holds ids of one of those kinds: "character", "duel" or "member"."""
    if isinstance(hint, FieldInfo):
        is_annotated = any(hint.json_schema_extra == {_REFERS_TO: kind} for kind in kinds)
        return is_annotated or refers_to(hint.annotation, kinds)
    return any(refers_to(part, kinds) for part in get_args(hint))
