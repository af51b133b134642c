"""The Character aggregate."""

from collections.abc import Iterable, Iterator
from typing import cast

from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY, EventRecorded, Part
from greffier_domain.state import CharacterState


class Character(Part):
    """A sheet, its owner, and every roll and change that concerns it."""

    TOPIC_NAME = "Character"

    @property
    def current(self) -> CharacterState | None:
        return cast(CharacterState | None, self.state)

    def follow(
        self, stream: Iterable[EventRecorded]
    ) -> Iterator[tuple[int, CharacterState | None, CharacterState | None]]:
        """Apply later events, giving for each its entry's seq and the character before and after."""
        for recorded in stream:
            before = self.current
            recorded.mutate(self)
            yield recorded.originator_version // VERSIONS_PER_ENTRY, before, self.current
