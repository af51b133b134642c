"""The events that change one value of a sheet, within its bounds."""

from collections.abc import Iterator

from greffier_domain.events import Event
from greffier_domain.table import Table
from greffier_domain.values import NUMBER, Json, clamp
from greffier_games.custom.play.events import StatChanged, StatSet
from greffier_games.custom.rules.definition import Gauge
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.fitting import Fitting, levels_of
from greffier_games.custom.sheets.reader import Cell, Reader, of_option
from greffier_games.custom.sheets.sheet import Sheet


def room_for(book: Rulebook, sheet: Sheet, gauge: Gauge, change: int) -> int:
    """The part of a change that stays within the gauge's bounds."""
    level = sheet.gauges[gauge.name]
    low = (
        gauge.min
        if isinstance(gauge.min, int)
        else levels_of(gauge, Fitting(book, is_lenient=True).value_on(sheet)).low
    )
    return clamp(level + change, low, sheet.maxima[gauge.name]) - level


def change_stat(
    book: Rulebook, table: Table, character: str, cell: Cell, amount: int, *, is_set: bool
) -> Iterator[Event]:
    """Nothing happens to a value that the sheet does not have. On a hidden sheet, even that is a secret."""
    before = table.sheet(character, Sheet)
    stat, held = cell.stat, Reader(book, before).held(cell)
    if held is None or (stat and stat.type == "dice") or (stat is None and not (cell.listing and cell.listing.counted)):
        return
    unseen = table.character(character).hidden or None
    about: Json = {
        "character": character,
        "list": cell.listing and cell.listing.name,
        "item": cell.item,
        "unseen": unseen,
    }
    about["stat"] = stat and stat.name
    if stat and stat.options:
        wanted = amount + (0 if is_set else of_option(stat.options, held, "") or 0)
        option = min(stat.options, key=lambda each: abs((of_option(stat.options or (), each.name, "") or 0) - wanted))
        event: Event | None = StatSet.load(about | {"option": option.name}) if option.name != held else None
    elif stat and stat.type == "flag":
        flag = (amount if is_set else held + amount) > 0
        event = StatSet.load(about | {"flag": flag}) if flag != held else None
    else:
        low, high = (stat.min, stat.max) if stat else (0, None)
        change = clamp(clamp(amount if is_set else held + amount, low, high), -NUMBER, NUMBER) - held
        event = StatChanged.load(about | {"change": change}) if change else None
    if event:
        yield event
        yield from table.sheet(character, Sheet).worked_out_again(table, character, before)
