"""What `extra.set`, `extra.change` and `extra.remove` do with no character: the table's clocks and purses."""

from greffier_domain import limits
from greffier_domain.clocks import ClockEvent, open_clocks
from greffier_domain.core_state.extras import Clock
from greffier_domain.events import PlayEvent, Roll
from greffier_domain.refusals import LIMIT_REACHED, Refusal, Refused
from greffier_domain.rules import Events
from greffier_domain.state import PlayState
from greffier_domain.support.names import nearest
from greffier_domain.table import Table
from greffier_domain.text import Text

UNKNOWN_CLOCK = Refusal(
    "unknown_name",
    Text(
        "La table n’a ni horloge ni compteur du nom de « {name} ».[ Vouliez-vous dire « {near} » ?]",
        "The table has no clock or counter called “{name}”.[ Did you mean “{near}”?]",
    ),
)
SAME_CLOCK = Refusal(
    "same_clock",
    Text(
        "Une correction ne change ni l’horloge concernée ni son secret. Annulez l’entrée, puis refaites-la.",
        "A correction changes neither which clock it is about nor its secrecy. Undo the entry, and make it again.",
    ),
)


def find_clock(table: Table, name: str) -> Clock | None:
    """Secret or not."""
    return next((each for each in table.play.extras or () if each.is_called(name)), None)


def unknown_clock(table: Table, name: str) -> Refused:
    """It reads the same whether or not a secret one has that name."""
    return UNKNOWN_CLOCK(name=name, near=nearest(name, (each.name for each in open_clocks(table)))).at("name")


def clock_within_reach(table: Table, name: str) -> Clock:
    """Only a blind entry reaches a secret one, so the answer to an open request cannot."""
    if (found := find_clock(table, name)) is None or (found.secret and not table.blind):
        raise unknown_clock(table, name)
    return found


class ClockAdded(PlayEvent):
    text = Text(
        "{author} met en jeu « {name} », à {value}[ sur {maximum}][{secret:?}, en secret]",
        "{author} sets up “{name}”, at {value}[ of {maximum}][{secret:?}, in secret]",
    )

    name: str
    value: int
    maximum: int | None = None
    secret: bool | None = None

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(extras=(*(state.extras or ()), Clock.load(self.dump())))


class ClockSet(ClockEvent):
    text = Text(
        "{author} règle « {name} »[ à {value}][, maximum {maximum}]",
        "{author} sets “{name}”[ to {value}][, maximum {maximum}]",
    )

    value: int | None = None
    maximum: int | None = None

    def apply(self, clock: Clock) -> Clock:
        return clock.but(maximum=self.maximum).at(clock.value if self.value is None else self.value)


class ClockSecrecySet(ClockEvent):
    text = Text(
        "{author} {secret:cache|montre} « {name} » aux joueurs",
        "{author} {secret:hides|shows} “{name}” {secret:from|to} the players",
    )

    secret: bool

    def apply(self, clock: Clock) -> Clock:
        return clock.but(secret=self.secret or None)


class ClockRolled(Roll, PlayEvent):
    test = Text("{name}, variation ({notation})", "{name}, change ({notation})")
    verdict = Text("total {total}", "total {total}")
    is_an_amount = True

    name: str
    notation: str
    total: int


class ClockRemoved(ClockEvent):
    text = Text("{author} retire « {name} » du jeu", "{author} takes “{name}” off the table")

    def apply(self, clock: Clock) -> None:
        return None


def set_clock(table: Table, name: str, value: int | None, maximum: int | None, secret: bool | None) -> Events:
    """With `secret` alone, it keeps its value and its maximum."""
    if (found := find_clock(table, name)) is None:
        if len(table.play.extras or ()) >= limits.CLOCKS:
            raise LIMIT_REACHED(limit=limits.CLOCKS, what=Text("horloges et compteurs", "clocks and counters"))
        value = (maximum or 0) if value is None else value
        is_secret = secret or table.act.visibility != "public"
        yield ClockAdded(name=name, value=value, maximum=maximum, secret=is_secret or None)
        return
    if secret is not False:
        clock_within_reach(table, name)
    is_redefined = secret is None or value is not None or maximum is not None
    if is_redefined:
        yield ClockSet(name=found.name, value=value, maximum=maximum)
    if secret is not None and (secret != bool(found.secret) or not is_redefined):
        yield ClockSecrecySet(name=found.name, secret=secret)
