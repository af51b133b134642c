"""Who sees what. Every exit passes through here: state, entries, logs, statistics, previews and errors.

An entry may be private or blind, and then reaches others as a placeholder. A character may be hidden, and then a value
that names it keeps only its `Overt` fields, so a new field is withheld by default. It may also go by an alias, or be
offstage and left out altogether. And the words of a masked entry are for staff alone.
"""

from greffier_projections.visibility.attempts import WITHHELD, disclose_odds, disclose_refusal, disclose_verdict
from greffier_projections.visibility.entries import (
    DISGUISES,
    Seen,
    SeenCarried,
    SeenEvent,
    SeenOutcome,
    changed_by,
    changes_words,
    disclose,
    may_change_others,
    sees_stored_line,
)
from greffier_projections.visibility.moves import GMS, addressee, holds_a_secret, is_for, with_secret_notices
from greffier_projections.visibility.sharing import audiences, changes_secrets, changes_sight, readers_of, singled_out
from greffier_projections.visibility.states import BESIDE_THE_SHEET, StateRedactor
from greffier_projections.visibility.viewer import GM, STRANGER, Viewer

__all__ = [
    "BESIDE_THE_SHEET",
    "DISGUISES",
    "GM",
    "GMS",
    "STRANGER",
    "WITHHELD",
    "Seen",
    "SeenCarried",
    "SeenEvent",
    "SeenOutcome",
    "StateRedactor",
    "Viewer",
    "addressee",
    "audiences",
    "changed_by",
    "changes_secrets",
    "changes_sight",
    "changes_words",
    "disclose",
    "disclose_odds",
    "disclose_refusal",
    "disclose_verdict",
    "holds_a_secret",
    "is_for",
    "may_change_others",
    "readers_of",
    "sees_stored_line",
    "singled_out",
    "with_secret_notices",
]
