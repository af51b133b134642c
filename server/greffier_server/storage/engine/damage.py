"""Stored bytes that are not what was written."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Literal, Self

from eventsourcing.persistence import PersistenceError

from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import COMMAND_UNSETTLED, STORE_AWAY, STORE_DAMAGED

logger = logging.getLogger(__name__)

WAS_MET = Event()
"""Set when this process meets damage, for whoever checks the store to do so now."""

Spot = Literal["journal", "derived", "keyring", "structure"]
"""`derived` is whatever follows from the journal. `structure` is the database's own pages."""

_WORDS: dict[Spot, Text] = {
    "journal": Text("l’entrée n° {entry} du journal", "entry {entry} of the journal"),
    "derived": Text(
        "une donnée calculée à partir du journal[, à l’entrée n° {entry}]",
        "data derived from the journal[, at entry {entry}]",
    ),
    "keyring": Text("le trousseau de clés", "the keyring"),
    "structure": Text("les fichiers de la base", "the database’s files"),
}


class Damaged(PersistenceError):
    """Trying again will not help. It is not a `Refused`, which an undo would take for a verdict of the rules."""

    def __init__(self, spot: Spot, cause: str, campaign: str | None = None, entry: int | None = None) -> None:
        super().__init__(cause)
        self.spot, self.cause, self.campaign, self.entry = spot, " ".join(cause.split()), campaign, entry

    @classmethod
    def load(cls, data: Json) -> Self:
        return cls(data["in"], "it cannot be opened", data.get("campaign"), data.get("entry"))

    def dump(self) -> Json:
        fields = {"campaign": self.campaign, "in": self.spot, "entry": self.entry}
        return {name: value for name, value in fields.items() if value is not None}

    @property
    def place(self) -> Text:
        words, values = _WORDS[self.spot], {"entry": self.entry}
        return Text(words.fill("fr", values), words.fill("en", values))

    def __str__(self) -> str:
        whole = f"the campaign {self.campaign}" if self.campaign else "the store"
        return f"{whole} is damaged in {self.place.en}: {self.cause}"


def report(damage: Damaged) -> None:
    """To the host, who alone can mend it."""
    logger.error("Refused, because %s", damage)
    WAS_MET.set()
    metrics.DAMAGE.inc()


def refusal_for(failure: Refused | PersistenceError, *, of_a_command: bool = False) -> Refused:
    """What a member is told."""
    if isinstance(failure, Damaged):
        report(failure)
        return STORE_DAMAGED(campaign=failure.campaign, place=failure.place, damage=failure.dump())
    if isinstance(failure, Refused):
        return failure
    return COMMAND_UNSETTLED() if of_a_command else STORE_AWAY()


@contextmanager
def naming_damage(campaign: str, spot: Spot, entry: int | None = None) -> Iterator[None]:
    """Around the reading of stored rows, where a value of the wrong shape can only be damage."""
    try:
        yield
    except Damaged as damage:
        damage.campaign, damage.entry = damage.campaign or campaign, damage.entry or entry
        raise
    except Refused:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
        # The error's own text may quote the row, which may hold a secret.
        raise Damaged(spot, f"a row cannot be read ({type(error).__name__})", campaign, entry) from error
