"""A sheet whose fields are defined at the table, grouped as a player reads it."""

from collections.abc import Sequence

from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.system import SheetField
from greffier_projections.views.formatting import ValueFormatter

_TICK = "✓"


def regrouped(sheet: Json, fields: Sequence[SheetField], formatter: ValueFormatter) -> Json:
    """Its stats of every type go together, each gauge has its maximum, and each list has its own name."""
    language, shown = formatter.language, Json()
    maxima = {field.path: field.held_in(sheet) for field in fields if field.is_worked_out}
    for field in fields:
        if (value := field.held_in(sheet)) is None or field.is_optional:
            continue
        name = field.name[language]
        if field.type == "items":
            items = {own: _item(value[own], field.details, formatter) for own in sorted(value, key=fold)}
            shown[_own(name)] = items
        elif field.maximum:
            shown.setdefault("gauges", {})[name] = f"{value}/{maxima.get(field.maximum)}"
        elif field.type == "text" or len(field.path) == 1:
            shown[_own(name)] = value
        else:
            shown.setdefault("stats", {})[name] = value
    return shown | {"notes": sheet.get("notes")}


def _own(name: str) -> str:
    """A capital keeps it apart from the words that the formatter translates, such as "notes"."""
    return name[:1].upper() + name[1:]


def _item(item: Json, details: Sequence[SheetField], formatter: ValueFormatter) -> str:
    """As in "1d6 (Ability Might, × 2)"."""
    main, others = "", []
    for detail in details:
        value, name = detail.held_in(item), detail.name[formatter.language]
        if detail.path == ("quantity",) and detail is details[0]:
            main = f"× {value}"
        elif detail.path == ("quantity",):
            others += [f"× {value}"] * (value != 1)
        elif value is None or value is False or detail.is_optional:
            continue
        elif detail is details[0] and detail.type in ("number", "dice"):
            main = str(value)
        else:
            others.append(name if value is True else value if detail.type == "text" else f"{name} {value}")
    return f"{main} ({', '.join(others)})".lstrip() if others else main or _TICK
