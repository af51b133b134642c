"""The errors that end a command with a message, and not with a traceback."""

from eventsourcing.persistence import PersistenceError

from greffier_domain.journal.games import UNKNOWN_SYSTEM
from greffier_domain.refusals import GAME_MISSING, Refused
from greffier_projections.audit.campaign_file import Unsound
from greffier_server.cli.games import warn_of_games_left_out
from greffier_server.cli.store import with_advice
from greffier_server.files import in_words
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import UnusableStore
from greffier_server.storage.maintenance.transfer import AlreadyStored


def explain(error: Exception) -> str | None:
    """None for an error that no user can cause, which is a bug."""
    if isinstance(error, Damaged):
        return with_advice(error)
    if isinstance(error, Refused) and error.refusal in (GAME_MISSING, UNKNOWN_SYSTEM):
        warn_of_games_left_out()
    is_expected = isinstance(error, Unsound | UnusableStore | AlreadyStored | Refused | PersistenceError | OSError)
    return in_words(error) if is_expected else None
