"""Whether a cost can be paid. Only what is lost can fall short: a cost that adds to something never refuses."""

from collections import Counter
from collections.abc import Iterable

from greffier_domain.notation import key_of
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Effect
from greffier_games.custom.rules.names import SELF
from greffier_games.custom.sheets.fitting import Fitting, levels_of

CANNOT_PAY = Refusal(
    "cannot_pay",
    Text("{what} : il en faut {needed}, et il en reste {left}.", "{what}: this takes {needed}, with {left} left."),
)


def require_payable(scope: Scope, cost: Iterable[Effect], payer: str) -> None:
    spent = Counter[tuple[str | None, str]]()
    for effect in cost:
        who = payer if effect.on == SELF else scope.whose(effect.on)
        if who and effect.lose is not None and scope.holds(effect.when):
            what, left = _available(scope, effect, who)
            spent[who, what] += max(scope.value(effect.lose), 0)
            if spent[who, what] > left:
                raise CANNOT_PAY(what=what, needed=spent[who, what], left=left)


def _available(scope: Scope, effect: Effect, who: str) -> tuple[str, int]:
    """What it is taken from, in words, and how much of that lies above its minimum."""
    reader = scope.reader(who)
    if effect.clock:
        return effect.clock, scope.cast.clocks().get(scope.clock(effect.clock) or "", 0)
    if effect.gauge:
        if (gauge := reader.model.gauges.get(key_of(effect.gauge))) is None:
            return effect.gauge, 0
        low = levels_of(gauge, Fitting(scope.book).value_on(reader.sheet)).low
        return gauge.name, reader.sheet.gauges[gauge.name] - low
    cell = scope.cell(effect.stat or "", reader)
    what = ", ".join(filter(None, (cell.item, cell.stat.name if cell.stat else None))) or str(effect.stat)
    return what, max(int(reader.held(cell) or 0) - ((cell.stat and cell.stat.min) or 0), 0)
