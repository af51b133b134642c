"""A member's own file: the entries as far as they may see them.

An entry that they see whole is its stored line. Any other is marked `withheld`, and holds its hash and what they were
shown.
"""

from collections.abc import Sequence

from greffier_domain.journal.entry import Entry, with_hash
from greffier_domain.journal.history import Mark
from greffier_domain.support import proof
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.visibility import Viewer, sees_stored_line

_KEPT = ("seq", "at", "author", "command", "dice", "proof", "next_commitment", "result", "text")
_FOR_READERS = ("fingerprint", "name")


def own_line(entry: Entry, marks: Sequence[Mark], viewer: Viewer, language: Language) -> bytes:
    if sees_stored_line(entry, viewer, marks):
        return entry.line
    view = entry_view(entry, viewer, language, marks)
    if not viewer.sees_entry(entry, marks):
        view.pop("author", None)  # Even if its ruling is told, it may have drawn dice from its author's seed.
    kept = {name: view[name] for name in _KEPT if name in view}
    for name in ("signature", "witness"):
        if name in view:
            kept[name] = {field: value for field, value in view[name].items() if field not in _FOR_READERS}
    if entry.kept and "assurance" in view:
        kept["kept"] = entry.kept
    return with_hash(entry.hash, proof.canonical(kept | {"withheld": True}))
