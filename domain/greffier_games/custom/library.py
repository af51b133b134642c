"""Where definitions come from: starters and files. And what rosters need to know of one."""

from greffier_domain.system import Definition, Library
from greffier_domain.text import Language
from greffier_domain.values import Json
from greffier_games.custom import dicelette
from greffier_games.custom.checking import check
from greffier_games.custom.definition import Game
from greffier_games.custom.sheet import Rules, Sheet
from greffier_games.custom.starters import starters


def _read(data: Json, language: Language) -> Definition:
    """Our own file is a definition, bare or as the arguments of `custom.define`."""
    if data.keys() & dicelette.KEYS:
        return dicelette.read_template(data, language)
    written = data["game"] if data.keys() == {"game"} else data
    check(game := Game.parse(written))
    return Definition(game.without_former_names().dump(), "greffier")


def _blank_sheet(rules: Rules) -> Json | None:
    """Every stat and gauge is named. Those that start from a formula have no value."""
    if rules.game is None:
        return None
    written = rules.game.but(stats=tuple(stat for stat in rules.game.stats if stat.formula is None), gauges=())
    values = Sheet().fitted_to(written).stats
    return {
        "stats": {stat.name: values.get(stat.name) for stat in rules.game.stats},
        "gauges": dict.fromkeys(gauge.name for gauge in rules.game.gauges),
    }


LIBRARY = Library(starters, _read, _blank_sheet)
