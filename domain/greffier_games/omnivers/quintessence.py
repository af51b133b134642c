"""L'échelle de Quintessence Omniverselle, and what waits on the table beside it."""

from typing import Annotated, Literal, get_args

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent
from greffier_domain.house_rules import require_between
from greffier_domain.rules import Command, Decision
from greffier_domain.state import Shared
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, CharacterId, Overt, Reason, Value
from greffier_games.omnivers.options import LONGEST_TRACK, Options
from greffier_games.omnivers.sheet import Disposable

Intensity = Literal["infime", "mineur", "important", "majeur", "terrible", "catastrophique"]


def intensity_at(track: int, length: int) -> Intensity:
    """The six degrees share the track evenly."""
    degrees = get_args(Intensity)
    intensity: Intensity = degrees[(track - 1) * len(degrees) // length]
    return intensity


class Offer(Value):
    id: Overt[str]
    disposable: Overt[Disposable]
    note: Overt[str | None] = None
    accepted: Overt[bool] = False


class Reaction(Value):
    id: Overt[str]
    intensity: Overt[Intensity]
    hint: Overt[str]
    """A key of the game's words."""
    character: Overt[CharacterId | None] = None
    """Who provoked it, unless that roll was secret."""

    def is_for_gm_only(self) -> bool:
        return self.character is None


class Quintessence(Shared):
    track: int = 0
    offers: dict[str, Offer] = {}
    """By character."""
    reactions: tuple[Reaction, ...] = ()
    """Those that the GM has yet to narrate, oldest first."""


def next_position(table: Table) -> int:
    return min(table.shared(Quintessence).track + 1, table.options(Options).track_length)


class TrackSet(SharedEvent[Quintessence]):
    text = Text(
        "{author} place la Quintessence Omniverselle sur {track}[ ({reason})]",
        "{author} sets the Quintessence Omniverselle to {track}[ ({reason})]",
    )

    track: int
    reason: str | None = None

    def apply(self, shared: Quintessence) -> Quintessence:
        return shared.but(track=self.track)


class SetTrack(Command):
    """Put the token on a square. Nothing reacts until the next Module is used."""

    type = "omnivers.set_track"
    caption = Text("Placer le jeton", "Set the track")
    role = "gm"

    track: Annotated[int, Between(0, LONGEST_TRACK)]
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        require_between("track", self.track, 0, table.options(Options).track_length)
        yield TrackSet(track=self.track, reason=self.reason)
        return None
