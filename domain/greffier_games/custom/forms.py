"""What a form must ask for each test, stated here so that no client has to read a formula."""

from greffier_domain.values import Value
from greffier_games.custom.checking import defined
from greffier_games.custom.definition import Game, Test
from greffier_games.custom.names import BEFORE_THE_ROLL, OPPONENT, uses


class Form(Value):
    asks: tuple[str, ...]
    """The arguments of `custom.test` that make a difference to it."""
    stat: str | None = None
    difficulty: int | None = None


class Forms(Value):
    by_test: dict[str, Form]
    with_a_stat: tuple[str, ...]
    """The tests that any stat can be rolled with. Those that have no stat of their own come first."""


def forms_of(game: Game) -> Forms:
    forms = {test.name: _form(test, game) for test in game.tests}
    with_a_stat = [name for name, form in forms.items() if "stat" in form.asks]
    with_a_stat.sort(key=lambda name: forms[name].stat is not None)
    return Forms(by_test=dict(sorted(forms.items())), with_a_stat=tuple(with_a_stat))


def _form(test: Test, game: Game) -> Form:
    used, names = uses(test, game), [*(stat.name for stat in game.stats), *(gauge.name for gauge in game.gauges)]
    return Form(
        asks=tuple(name for name in (*BEFORE_THE_ROLL, OPPONENT) if name in used),
        stat=defined(names, test.stat) if test.stat else None,
        difficulty=test.difficulty,
    )
