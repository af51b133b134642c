"""A sheet and its forms, laid out from the rules in force."""

from dataclasses import replace

from greffier_domain.screen import Action, Argument, Choice, Each, Gauge, Group, Screen, Stat

_WHICH = {"gauge": "$gauge.name"}
_GAUGE = Gauge(
    "sheet.gauges.{gauge.name}",
    "sheet.maxima.{gauge.name}",
    "{gauge.name}",
    Action("custom.gauge", _WHICH),
    down=Action("custom.gauge", {**_WHICH, "change": -1}),
    up=Action("custom.gauge", {**_WHICH, "change": 1}),
)
_FIRST = {"gauge_id": "0"}
_COLOURED = (replace(_GAUGE, style="life", when=_FIRST), replace(_GAUGE, unless=_FIRST))
_GAUGES = Group(None, [Each("gauge", "shared.game.gauges", _COLOURED)])

_WITH_A_STAT = "shared.forms.with_a_stat"
_ROLL = Action("custom.test", {"stat": "$stat.name"}, among={"test": _WITH_A_STAT}, when={_WITH_A_STAT: True})
_STATS = [Each("stat", "shared.game.stats", Stat("sheet.stats.{stat.name}", "{stat.name}", _ROLL))]
_TESTS = [Each("test", "shared.game.tests", Action("custom.test", {"test": "$test.name"}, "{test.name}"))]

_FORM = "shared.forms.by_test.{args.test}"

SCREEN = Screen(
    sheet=(_GAUGES, Group("stats", _STATS, "grid"), Group("tests", _TESTS, "grid")),
    glance=(_GAUGES, Group(None, _STATS, "grid"), Group(None, _TESTS, "grid")),
    choices={
        "test": Choice(["shared.game.tests"]),
        "stat": Choice(["shared.game.stats", "shared.game.gauges"], current=f"{_FORM}.stat"),
        "gauge": Choice(["shared.game.gauges"]),
    },
    arguments={
        "stat": Argument({f"{_FORM}.asks": "stat"}),
        "modifier": Argument({f"{_FORM}.asks": "modifier"}),
        "difficulty": Argument({f"{_FORM}.asks": "difficulty"}, current=f"{_FORM}.difficulty"),
        "opponent": Argument({f"{_FORM}.asks": "opponent"}),
    },
    defined_by="custom.define",
)
