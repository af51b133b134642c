"""What someone learns by trying a command: its odds, or its refusal."""

from greffier_domain.journal.previewing import Preview
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Odds
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_projections.visibility.viewer import Viewer

WITHHELD = Refusal(
    "refused",
    Text(
        "Les règles s’y opposent, pour une raison liée à une fiche cachée. Voyez avec le MJ.",
        "The rules refuse this, for a reason that involves a hidden sheet. Ask the GM.",
    ),
)


def disclose_odds(preview: Preview, viewer: Viewer) -> Odds | None:
    return None if preview.odds_read_hidden and not viewer.is_staff else preview.odds


def disclose_verdict(table: Table, viewer: Viewer) -> bool:
    """Whether a form may leave out a value that was refused on that table."""
    return viewer.is_staff or not table.hidden_read


def disclose_refusal(refused: Refused, viewer: Viewer) -> Refused:
    """A refusal that came after reading a hidden sheet might quote it, or tell of it by its mere code."""
    refused.values = viewer.mask(refused.values)
    return WITHHELD() if refused.read_hidden and not viewer.is_staff else refused
