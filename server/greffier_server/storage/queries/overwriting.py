"""Whether an import that was sent without a preview would overwrite values that changed in play."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.commands.importing import ImportCharacters, Place, Revised, places_changed
from greffier_domain.state import CharacterState
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.problems import filled
from greffier_projections.rosters.questions import Answer, Question
from greffier_server.storage.campaign.journal import Journal

_WOULD_OVERWRITE = Text(
    "Cette mise à jour écraserait des valeurs qui ont changé en jeu. Elle modifie :\n{changes}",
    "This update would overwrite values that have changed in play. It changes:\n{changes}",
)
_OVERWRITE = Text("Écraser", "Overwrite")


def overwrites_play(updates: Sequence[Revised], journal: Journal) -> bool:
    """Whether one sets a value that was last changed by something other than an import."""

    @cache
    def is_an_import(seq: int) -> bool:
        return next(journal.entries(seq, seq)).command.type == ImportCharacters.type

    for revised in updates:
        last_changed = _last_changes(revised.character, journal)
        if any(revised.overwritten([place]) and not is_an_import(seq) for place, seq in last_changed.items()):
            return True
    return False


def _last_changes(character: str, journal: Journal) -> dict[Place, int]:
    found: dict[Place, int] = {}
    before = after = None
    stream = journal.stream(Key.character(character))
    for seq, records in groupby(stream, key=lambda each: each.originator_version // VERSIONS_PER_ENTRY):
        give_way()
        for recorded in records:
            after = recorded.event.evolve(after)
        if isinstance(after, CharacterState):
            found |= dict.fromkeys(places_changed(before, after) if before else (), seq)
            before = after
    return found


def whether_to_overwrite(changes: Sequence[str], seen: int) -> Question:
    return Question(filled(_WOULD_OVERWRITE, changes="\n".join(changes)), [Answer(_OVERWRITE, "seen", str(seen))])
