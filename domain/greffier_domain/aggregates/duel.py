"""The Duel aggregate."""

from typing import cast

from greffier_domain.aggregates.stream import Part
from greffier_domain.state import DuelState


class Duel(Part):
    """Two fighters' turns and exchanges. It leaves the table when it ends, and its stream keeps the outcome."""

    TOPIC_NAME = "Duel"

    @property
    def current(self) -> DuelState | None:
        return cast(DuelState | None, self.state)
