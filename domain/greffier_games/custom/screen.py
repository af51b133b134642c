"""A sheet, its card and the table's panel, laid out from the rules in force. `docs/layouts.md` gives the shapes."""

from collections.abc import Iterable, Iterator
from typing import Any

from greffier_domain.notation import key_of
from greffier_domain.refusals import Refused
from greffier_domain.screen import Argument, Canvas, Choice, Drawn, Screen
from greffier_domain.text import Text, same
from greffier_domain.values import Json, give_way
from greffier_games.custom.play.cast import Samples
from greffier_games.custom.play.inputs import left_open
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Gauge, ItemList, Stat
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.rules.rulebook import Rulebook, is_named_like_hit_points, rulebook_of
from greffier_games.custom.sheets.fitting import unmoved_gauges
from greffier_games.custom.sheets.reader import Cell, Reader
from greffier_games.custom.sheets.sheet import Rules, Sheet
from greffier_games.custom.sheets.values import MAPS
from greffier_games.custom.words import WORDS

_TEST, _CHANGE = Text("Faire un jet", "Roll a test"), Text("Modifier une jauge", "Change a gauge")
_GIVE, _GROUP = Text("Donner", "Give"), Text("Pour le groupe", "For the group")
_YES, _NO = Text("oui", "yes"), Text("non", "no")
_PARTS_ON_A_CARD = 24
"""A longer sheet has only its first gauges and its first section there."""


def _shape(kind: str, **fields: Any) -> Json:
    return {"kind": kind} | {name: value for name, value in fields.items() if value or type(value) is int}


def _group(title: str | None, layout: str, parts: Iterable[Json], beside: Iterable[Json] = ()) -> list[Json]:
    parts = list(parts)
    return [_shape("group", title=title, layout=layout, beside=list(beside), parts=parts)] if parts else []


class _Drawing:
    def __init__(self, canvas: Canvas, rules: Rules, book: Rulebook, sheet: Sheet) -> None:
        self._canvas, self._rules, self._book, self._sheet = canvas, rules, book, sheet
        self._language, self._character = canvas.language, canvas.character
        held = canvas.state.conditions if canvas.state else None
        self._reader = Reader(book, sheet, [each.name for each in held or () if each.ruled])
        self._model = self._reader.model
        offered = (None, "sheet", "group", *["gm"] * canvas.is_staff)
        self._actions = [book.rule(each.name) for each in self._model.its(book.game.tests) if each.where in offered]

    def whole(self) -> list[Json]:
        """A long list comes last, or a weapon would lie under every skill."""
        in_order = sorted(
            self._model.lists.values(), key=lambda each: len(self._sheet.items(each.name)) > _PARTS_ON_A_CARD
        )
        lists = (part for listing in in_order for part in self._list(listing))
        return [
            *self._gauges(None),
            *self._sections(titled=True),
            *self._buttons(WORDS["tests"][self._language]),
            *lists,
        ]

    def card(self) -> list[Json]:
        items = sum(len(self._sheet.items(each.name)) for each in self._model.lists.values())
        if self._model.lists and items + len(self._model.stats) > _PARTS_ON_A_CARD:
            return [
                *self._gauges(None),
                *next(([part] for part in self._sections(titled=False) if part["layout"] == "grid"), []),
            ]
        lists = (part for listing in self._model.lists.values() for part in self._list(listing, titled=False))
        sections = self._sections(titled=False, is_brief=True)
        return [*self._gauges(None), *sections, *self._buttons(None), *lists]

    def _sections(self, *, titled: bool, is_brief: bool = False) -> Iterator[Json]:
        """In brief there is no text, nor a gauge that play has not moved."""
        shown = [each for each in self._model.gauges.values() if each.section]
        idle = unmoved_gauges(self._book, self._sheet) if is_brief and 0 < len(shown) < len(self._model.gauges) else ()
        stats = [stat for stat in self._model.stats.values() if not stat.hidden]
        names = [
            *(stat.section for stat in stats),
            *filter(None, (each.section for each in self._model.gauges.values())),
        ]
        for section in dict.fromkeys(names):
            title = (section or WORDS["stats"][self._language]) if titled else None
            own = [stat for stat in stats if stat.section == section]
            gauges = [self._gauge(each) for each in shown if each.section == section and each.name not in idle]
            tiles = [self._stat(stat) for stat in own if stat.type != "text"]
            texts = [
                self._stat(stat) for stat in own if not is_brief and stat.type == "text" and self._sheet.held(stat)
            ]
            for layout, parts in (("grid", tiles), ("rows", gauges + texts)):
                yield from _group(title, layout, parts)
                title = None if parts else title

    def _gauges(self, section: str | None) -> list[Json]:
        return _group(
            None, "rows", (self._gauge(each) for each in self._model.gauges.values() if each.section == section)
        )

    def _gauge(self, gauge: Gauge) -> Json:
        def button(**more: int) -> Json:
            return self._action(_CHANGE[self._language], "custom.gauge", gauge=gauge.name, **more)

        name, vital = gauge.name, self._sheet.vital or {}
        is_first = gauge is next(iter(self._model.gauges.values()))
        is_life = not (gauge.rises or gauge.start is not None) and (
            is_first or vital.get(name, is_named_like_hit_points(name))
        )
        levels = {"value": self._sheet.gauges[name], "maximum": self._sheet.maxima[name]}
        about = {"label": name, "character": self._character, "field": f"gauges.{name}", "action": button()}
        steps = {"down": button(change=-1), "up": button(change=1)}
        return _shape("gauge", **levels, style="life" if is_life else "energy", **about, **steps)

    def _stat(self, stat: Stat) -> Json:
        value, action = self._spelt(Cell(stat)), None
        if stat.type in (None, "dice"):
            choosing = self._choosing(stat.section) if stat.section else []
            tests = [
                each.name for each in self._actions if self._rules.forms and each.name in self._rules.forms.with_a_stat
            ]
            if choosing:
                action = self._test(choosing[0][0], inputs={choosing[0][1]: stat.name})
            elif tests and self._rules.forms and not stat.type:
                among = {"test": [name for name in self._rules.forms.with_a_stat if name in tests]}
                action = self._action(_TEST[self._language], "custom.test", stat=stat.name) | {"among": among}
        plain = self._sheet.held(stat)
        detail = f"({plain})" if not stat.type and self._reader.read(Cell(stat)) != plain else None
        about = {"character": self._character, "field": f"{MAPS[stat.type]}.{stat.name}"}
        return _shape("stat", value=value, detail=detail, label=stat.name, **about, action=action)

    def _spelt(self, cell: Cell) -> str:
        stat, held = cell.stat, self._reader.held(cell)
        if stat is None:
            return f"× {held}"
        if stat.type == "flag":
            return (_YES if held else _NO)[self._language]
        if stat.type in ("choice", "text"):
            return held or "—"
        try:
            value = self._reader.read(cell)
        except Refused:
            return "—"
        return (f"{value:+}" if stat.signed and value and isinstance(value, int) else str(value)).replace("-", "−")

    def _choosing(self, source: str) -> list[tuple[Rule, str]]:
        """The actions with an input that chooses among that list or section, and that input."""
        return [
            (rule, spec.name)
            for rule in self._actions
            for _, spec in left_open(rule)
            if not spec.hidden and not rule.listing and key_of(source) in map(key_of, spec.among or ())
        ]

    def _buttons(self, title: str | None) -> list[Json]:
        return _group(title, "grid", (self._test(rule) for rule in self._actions if not rule.listing))

    def _list(self, listing: ItemList, *, titled: bool = True) -> list[Json]:
        names, choosing = self._sheet.item_names(listing.name), self._choosing(listing.name)[:1]
        rules = [rule for rule in self._actions if key_of(rule.listing or "") == key_of(listing.name)]
        cast = Samples(self._book, {"": self._sheet})
        suitable = {rule: set(Scope(cast, rule, "").suitable_items()) for rule in rules}
        fields = [stat for stat in listing.stats or () if not stat.hidden]
        main = next((stat for stat in fields if stat.type in (None, "dice")), None)

        def row(name: str) -> Json:
            give_way()
            actions = [self._test(rule, item=name) for rule in rules if name in suitable[rule]]
            actions += (self._test(rule, inputs={spec: name}) for rule, spec in choosing)
            quantity = self._sheet.items(listing.name)[name].quantity
            details = [f"× {quantity}"] if main and quantity not in (None, 1) else []
            details += filter(None, (self._detail(Cell(stat, listing, name)) for stat in fields if stat is not main))
            value = self._spelt(Cell(main, listing, name)) if main or listing.counted else ""
            about = {"label": name, "character": self._character, "field": f"lists.{listing.name}.{name}"}
            first = actions[0] if actions else None
            return _shape("stat", detail=" · ".join(details), **about, action=first, beside=actions[1:]) | {
                "value": value
            }

        held = [name for name in names if self._sheet.items(listing.name)[name].quantity]
        give = [self._action(_GIVE[self._language], "item.give") | {"among": {"item": held}}] if held and titled else []
        return _group(listing.name if titled else None, "rows", map(row, names), give)

    def _detail(self, cell: Cell) -> str | None:
        stat = cell.stat
        if stat is None or (stat.type in ("flag", "text", "choice") and not self._reader.held(cell)):
            return None
        if stat.options and not self._reader.read(cell):
            return None
        return (
            f"✓ {stat.name}"
            if stat.type == "flag"
            else self._spelt(cell)
            if stat.type in ("choice", "text")
            else f"{stat.name} {self._spelt(cell)}"
        )

    def _test(self, rule: Rule, **args: object) -> Json:
        return self._action(rule.name, "custom.test", test=rule.name, **args)

    def _action(self, label: str, command: str, **args: object) -> Json:
        order = {"type": command, "args": {"character": self._character, **args}}
        return {"kind": "action", "label": label, "command": order, "character": self._character}


def _drawing(canvas: Canvas) -> _Drawing | None:
    rules, sheet = canvas.shared, canvas.state and canvas.state.sheet
    return _Drawing(canvas, rules, rulebook_of(rules.game), sheet) if rules.game and isinstance(sheet, Sheet) else None


def _sheet(canvas: Canvas) -> list[Json]:
    return drawing.whole() if (drawing := _drawing(canvas)) else []


def _card(canvas: Canvas) -> list[Json]:
    return drawing.card() if (drawing := _drawing(canvas)) else []


def _panel(canvas: Canvas) -> list[Json]:
    tests = canvas.shared.game.tests if canvas.is_staff and canvas.shared.game else ()
    orders = (
        (each.name, {"type": "custom.group", "args": {"test": each.name}}) for each in tests if each.where == "group"
    )
    return _group(
        _GROUP[canvas.language], "inline", (_shape("action", label=name, command=order) for name, order in orders)
    )


_FORM = "shared.forms.by_test.{args.test}"

SCREEN = Screen(
    subtitle=same("[{sheet.kind}]"),
    sheet=(Drawn(_sheet),),
    glance=(Drawn(_card),),
    table=(Drawn(_panel),),
    choices={
        "test": Choice(["shared.game.tests"], unless={"option.where": "nowhere"}),
        "stat": Choice(["shared.game.stats", "shared.game.gauges"], current=f"{_FORM}.stat"),
        "gauge": Choice(["shared.game.gauges"]),
    },
    arguments={
        "stat": Argument({f"{_FORM}.asks": "stat"}),
        "modifier": Argument({f"{_FORM}.asks": "modifier"}),
        "difficulty": Argument({f"{_FORM}.asks": "difficulty"}, current=f"{_FORM}.difficulty"),
    },
    defined_by="custom.define",
)
