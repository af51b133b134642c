"""The game reads well to a French reader and to an English one."""

import re
from collections.abc import Iterator
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from greffier_domain.commands.core import with_core
from greffier_domain.system import System
from greffier_kit.failures import failing_at
from greffier_kit.histories import SPECTATOR, Playtest, histories
from greffier_kit.tabletop import GM
from greffier_projections.views.entries import entry_view

UNFINISHED = re.compile(r"^$|[?{}\[\]_\n]|  |None|True|False|\b[0-9a-f]{16}\b")


def every_field_and_choice_has_a_label(playtest: Playtest) -> None:
    system = playtest.system
    words = with_core(system).words(system.key)
    kinds = (system.sheet, system.options, *system.commands)
    missing = {name: kind.__name__ for kind in kinds for name in _names(kind, set()) if name not in words}
    if missing:
        listed = ", ".join(f"“{name}” (in {kind})" for name, kind in sorted(missing.items()))
        raise AssertionError(f"the System's `words` has no label for {listed}")


def _names(annotation: object, seen: set[type]) -> Iterator[str]:
    if get_origin(annotation) is Literal:
        yield from (choice for choice in get_args(annotation) if isinstance(choice, str))
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if annotation not in seen:
            seen.add(annotation)
            for name, described in annotation.model_fields.items():
                yield name
                yield from _names(described.annotation, seen)
    else:
        for argument in get_args(annotation):
            yield from _names(argument, seen)


def every_entry_reads_as_one_whole_line(playtest: Playtest) -> None:
    for history in histories(playtest):
        viewers = [history.table.viewer(member) for member in (GM, SPECTATOR)]
        for entry in history.entries:
            marks = history.table.journal.marks(entry.seq)
            with failing_at(history.where(entry.seq)):
                for viewer in viewers:
                    for language in ("fr", "en"):
                        text = entry_view(entry, viewer, language, marks).get("text", "hidden")
                        if found := UNFINISHED.search(text):
                            raise AssertionError(
                                f"{'the GM' if viewer.is_staff else 'a spectator'} reads “{text}”, "
                                f"with {found[0]!r} in "
                                "it. A field that may be absent or withheld goes in [brackets], and a key needs :word."
                            )


def is_translated(system: System) -> bool:
    """Whether its labels or captions come in two languages."""
    return any(text.fr != text.en for text in (*system.words.values(), *(each.caption for each in system.commands)))


def every_refusal_is_translated(playtest: Playtest) -> None:
    if not is_translated(playtest.system):
        return
    for history in histories(playtest):
        for attempt in history.refusals:
            if attempt.refused.detail("fr") == attempt.refused.detail("en"):
                raise AssertionError(f"{attempt.where}: “{attempt.refused.code}” reads the same in both languages")
