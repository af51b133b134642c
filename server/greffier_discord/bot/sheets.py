"""A character's sheet in lines of Markdown, from the layout that the server resolved."""

from collections.abc import Iterable, Iterator

from greffier_discord.text import Json, Language, Text, inert

_HIDDEN = Text("Cette fiche est cachée aux joueurs.", "This sheet is hidden from the players.")
_EXTRAS = Text("Jauges et compteurs", "Gauges and counters")
_SAVED_ROLLS = Text("Jets enregistrés", "Saved rolls")
_CONDITIONS = Text("États", "Conditions")
_DOWN = Text("Hors de combat", "Down")
_ONE_ROUND = Text("{name} (1 tour)", "{name} (1 round)")
_ROUNDS = Text("{name} ({rounds} tours)", "{name} ({rounds} rounds)")
_TITLED = Text("__{title}__ : {items}", "__{title}__: {items}")
_LINE_CHARS = 500


def sheet_lines(character: Json, layout: Json | None, language: Language) -> Iterator[str]:
    yield f"### {inert(character['name'])}"
    states = [_DOWN(language)] if character.get("down") else []
    states += [_condition(each, language) for each in character.get("conditions", ())]
    yield from _lines(_CONDITIONS(language), states, language)
    if layout is None:
        yield _HIDDEN(language)
        return
    if subtitle := layout.get("subtitle"):
        yield f"-# {inert(subtitle)}"
    yield from _lines("", _drawn(layout["parts"], language), language)
    extras = [_valued(each["name"], each["value"], each.get("maximum")) for each in character.get("extras", ())]
    yield from _lines(_EXTRAS(language), extras, language)
    saved = [_valued(each["name"], each["notation"]) for each in character.get("saved_rolls", ())]
    yield from _lines(_SAVED_ROLLS(language), saved, language)


def _condition(condition: Json, language: Language) -> str:
    name, rounds = inert(condition["name"]), condition.get("rounds")
    return (_ONE_ROUND if rounds == 1 else _ROUNDS)(language, name=name, rounds=rounds) if rounds else name


def _drawn(parts: Iterable[Json], language: Language) -> Iterator[str | list[str]]:
    """A group comes as its lines, and anything else as a few words."""
    for part in parts:
        match part["kind"]:
            case "group":
                yield _lines(part.get("title", ""), _drawn(part["parts"], language), language)
            case "line":
                yield inert(part["text"])
            case "stat" | "gauge":
                yield _value(part, language)


def _lines(title: str, items: Iterable[str | list[str]], language: Language) -> list[str]:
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
    return [_TITLED(language, title=inert(title), items=lines[0]), *lines[1:]] if title and lines else lines


def _value(part: Json, language: Language) -> str:
    shown = part["value"] if part["kind"] == "stat" else str(part["value"]).replace("-", "−")
    if unit := part.get("unit"):
        shown += unit if (unit, language) == ("%", "en") else f"\u00a0{unit}"
    told = _valued(part["label"], shown, part.get("maximum", part.get("out_of"))) if shown else inert(part["label"])
    detail = part.get("detail", "")
    detail = detail[1:-1] if detail.startswith("(") and detail.endswith(")") else detail
    return f"{told} ({inert(detail)})" if detail else told


def _valued(name: str, value: object, maximum: int | None = None) -> str:
    return f"{inert(name)} **{inert(str(value))}**" + ("" if maximum is None else f"/{maximum}")
