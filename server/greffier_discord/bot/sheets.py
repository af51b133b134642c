"""A character's sheet in lines of Markdown, laid out as its game lays it out in the browser."""

from collections.abc import Iterable, Iterator, Sequence

from greffier_discord.bot.scope import Scope
from greffier_discord.text import Json, Text, capitalised, inert

_HIDDEN = Text("Cette fiche est cachée aux joueurs.", "This sheet is hidden from the players.")
_EXTRAS = Text("Jauges et compteurs", "Gauges and counters")
_SAVED_ROLLS = Text("Jets enregistrés", "Saved rolls")
_TITLED = Text("__{title}__ : {items}", "__{title}__: {items}")
_LINE_CHARS = 500


def sheet_lines(character: Json, scope: Scope) -> Iterator[str]:
    yield f"### {inert(character['name'])}"
    if "sheet" not in character:
        yield _HIDDEN(scope.language)
        return
    screen = scope.game.screen
    if subtitle := scope.caption(screen.get("subtitle")):
        yield f"-# {inert(subtitle)}"
    every_field = [{"kind": "stat", "path": f"sheet.{name}", "style": "word"} for name in character["sheet"]]
    yield from _lines("", _drawn(screen["sheet"] or every_field, scope), scope)
    extras = [_valued(each["name"], each["value"], each.get("maximum")) for each in character.get("extras", ())]
    yield from _lines(_EXTRAS(scope.language), extras, scope)
    saved = [_valued(each["name"], each["notation"]) for each in character.get("saved_rolls", ())]
    yield from _lines(_SAVED_ROLLS(scope.language), saved, scope)


def _drawn(parts: Json | Sequence[Json], scope: Scope) -> Iterator[str | list[str]]:
    """A group comes as its lines, and anything else as a few words."""
    for part in filter(scope.shows, [parts] if isinstance(parts, dict) else parts):
        match part["kind"]:
            case "each":
                for inner in scope.each(part["name"], part["path"]):
                    yield from _drawn(part["part"], inner)
            case "group":
                yield _lines(scope.caption(part.get("caption")), _drawn(part["parts"], scope), scope)
            case "line" if text := scope.caption(part["caption"]):
                yield inert(text)
            case "stat" | "gauge" if scope.read(part["path"]) is not None:
                yield _value(part, scope)


def _lines(title: str, items: Iterable[str | list[str]], scope: Scope) -> list[str]:
    lines: list[str] = []
    is_open = False
    for item in items:
        if isinstance(item, list):
            lines += item
        elif is_open and len(lines[-1]) < _LINE_CHARS:
            lines[-1] += f" · {item}"
        else:
            lines.append(item)
        is_open = isinstance(item, str)
    return [_TITLED(scope.language, title=inert(title), items=lines[0]), *lines[1:]] if title and lines else lines


def _value(part: Json, scope: Scope) -> str:
    last = scope.steps(part["path"])[-1]
    name = scope.caption(part.get("caption")) or capitalised(scope.word(scope.values.get(f"{last}_id", last)))
    value, maximum = scope.read(part["path"]), part.get("maximum") or part.get("out_of")
    if "less" in part:
        value -= scope.read(part["less"]) or 0
    full = scope.read(maximum) if isinstance(maximum, str) else maximum
    shown = ("+" if part["style"] == "signed" and value > 0 else "") + scope.spell(
        value, in_words=part["style"] == "word"
    )
    if unit := part.get("unit"):
        shown += ("" if (unit, scope.language) == ("%", "en") else "\u00a0") + scope.word(unit)
    told = _valued(name, shown, None if part["kind"] == "stat" and value == full else full)
    return f"{told} ({inert(detail)})" if (detail := scope.caption(part.get("detail"))) else told


def _valued(name: str, value: object, maximum: int | None = None) -> str:
    return f"{inert(name)} **{inert(str(value))}**" + ("" if maximum is None else f"/{maximum}")
