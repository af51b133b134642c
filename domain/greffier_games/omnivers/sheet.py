"""A dominant Substrat, Modules and wounds."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from greffier_domain import state
from greffier_domain.values import Count, Folded, Name, NamedItems, Signed, Value
from greffier_games.omnivers.options import Options

Substrate = Annotated[Literal["harmonie", "controle", "conviction", "nihilisme"], Folded]
Disposable = Annotated[Literal["style", "heroisme", "assurance"], Folded]
Wound = Annotated[Literal["legere", "grave", "critique"], Folded]
UNHURT: dict[Wound, int] = {"legere": 0, "grave": 0, "critique": 0}


_with_every_wound = AfterValidator(lambda given: UNHURT | given)


def _counted(wounds: Any) -> Any:
    """A list of wounds, such as ["grave"], reads as their counts."""
    return Counter(map(str, wounds)) if isinstance(wounds, list) else wounds


class Module(Value):
    name: Name
    rank: Signed


class Sheet(state.Sheet):
    dominant: Substrate
    modules: NamedItems[Module] = ()
    wounds: Annotated[dict[Wound, Count], BeforeValidator(_counted), _with_every_wound] = UNHURT

    def amounts(self, options: Options) -> Iterator[tuple[str, int | str]]:
        yield "action_die", options.action_die
