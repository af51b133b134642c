"""The parts of a `Screen` as sections and values, in the reader's words. `docs/layouts.md` gives their shapes."""

from collections.abc import Iterable, Iterator
from typing import Any

from greffier_domain.screen import Action, Canvas, Drawn, Each, Gauge, Group, Line, Part, Stat
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_projections.layouts.scope import Scope, capitalised


def resolved(parts: Iterable[Part], scope: Scope) -> list[Json]:
    return [found for part in parts if scope.holds(part.when, part.unless) for found in _resolved(part, scope)]


def plainly(root: str, scope: Scope) -> list[Json]:
    """For a game that lays nothing out: each field in order."""
    fields = [name for name in scope.read(root) or () if name != "notes"]
    return resolved([Group(None, [Stat(f"{root}.{name}", style="word") for name in fields])], scope)


def _resolved(part: Part, scope: Scope) -> Iterator[Json]:
    give_way()
    match part:
        case Each():
            for inner in scope.each(part.name, part.path):
                yield from resolved([part.part] if isinstance(part.part, Part) else part.part, inner)
        case Group():
            parts, beside = resolved(part.parts, scope), resolved(part.beside, scope)
            if parts or beside:
                group = _shape("group", title=scope.caption(part.caption), layout=part.layout, beside=beside)
                yield group | {"parts": parts}
        case Stat() if (value := scope.read(part.path)) is not None:
            yield _stat(part, value, scope)
        case Gauge() if (value := scope.read(part.path)) is not None:
            maximum = part.maximum if isinstance(part.maximum, int) else scope.read(part.maximum)
            if maximum is not None:
                steps = {"down": _action(part.down, scope), "up": _action(part.up, scope)}
                yield _shape("gauge", value=value, maximum=maximum, style=part.style, **_of_value(part, scope), **steps)
        case Line() if text := scope.caption(part.caption):
            yield _shape("line", text=text, action=_action(part.action, scope), beside=resolved(part.beside, scope))
        case Action() if action := _action(part, scope):
            yield action
        case Drawn():
            yield from scope.seen.viewer.mask(part.draw(_canvas(scope)))


def _canvas(scope: Scope) -> Canvas:
    """Reading the states as the viewer gets them is what has the layout drawn again when they change."""
    world, character = scope.seen.world, scope.character
    scope.read("shared")
    state = world.character(character) if character and "sheet" in (scope.get("character", character) or ()) else None
    return Canvas(world.play.systems.get(scope.game.key), character, state, scope.language, scope.seen.viewer.is_staff)


def _stat(part: Stat, value: Any, scope: Scope) -> Json:
    if part.less:
        value -= scope.read(part.less) or 0
    full, is_number = scope.read(part.out_of) if part.out_of else None, isinstance(value, int)
    sign = "+" if part.style == "signed" and is_number and value > 0 else ""
    return _shape(
        "stat",
        value=sign + scope.spell(value, in_words=part.style == "word"),
        out_of=full if is_number and full is not None and value < full else None,
        pips=value if part.style == "pips" and is_number else None,
        unit=scope.word(part.unit) if part.unit else None,
        detail=scope.caption(part.detail),
        large=part.large,
        **_of_value(part, scope),
    )


def _of_value(part: Stat | Gauge, scope: Scope) -> Json:
    path = scope.full_path(part.path)
    label = scope.caption(part.caption) or capitalised(scope.word(path[-1]))
    return {
        "label": label,
        **({"character": scope.character, "field": ".".join(path[1:])} if path[0] == "sheet" else {}),
        "action": _action(part.action, scope, label),
        "beside": resolved(part.beside, scope),
    }


def _action(action: Action | None, scope: Scope, subject: str | None = None) -> Json | None:
    """`subject` is the value that a tap on it runs it for."""
    if action is None or not scope.holds(action.when, action.unless):
        return None
    command = scope.seen.world.games.command(action.type)
    if command.role == "gm" and not scope.seen.viewer.is_staff:
        return None
    implied = {"character": scope.character, "duel": scope.values.get("duel_id"), "label": subject}
    args = {name: value for name, value in implied.items() if value and name in command.model_fields}
    args |= scope.resolve(action.args or {})
    return _shape(
        "action",
        label=scope.caption(action.caption) or command.caption[scope.language],
        command={"type": action.type, "args": {name: value for name, value in args.items() if value is not None}},
        character=scope.character,
        without=[name for name, value in args.items() if value is None],
        among={name: _names(scope.read(path)) for name, path in (action.among or {}).items()},
        at_once=action.at_once,
    )


def _names(listed: Any) -> list[Any]:
    """The keys of a map, or the items of a list: by name, for those that have one."""
    return [each["name"] if isinstance(each, dict) else each for each in listed or ()]


def _shape(kind: str, **fields: Any) -> Json:
    """A field that would be empty or false is left out. Zero is a value."""
    return {"kind": kind} | {name: value for name, value in fields.items() if value or type(value) is int}
