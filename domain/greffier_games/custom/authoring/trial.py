"""Trying rules on sample sheets."""

from greffier_domain.values import Value
from greffier_games.custom.authoring.checking_parts import OTHER, SAMPLE
from greffier_games.custom.authoring.refitting import Renames
from greffier_games.custom.play.attempt import Attempt, Terms
from greffier_games.custom.play.cast import Samples
from greffier_games.custom.rules.names import at, spelling
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.fitting import Fitting
from greffier_games.custom.sheets.sheet import Sheet


class Trial(Value):
    """A sheet on which to try the rules, and an action whose odds to give. With no `opponent`, it faces its double."""

    sheet: Sheet = Sheet()
    opponent: Sheet | None = None
    terms: Terms | None = None

    def sample(self, book: Rulebook) -> Sheet:
        with at("sheet"):
            return _fitted(self.sheet, book)

    def cast(self, book: Rulebook) -> Samples:
        sheet = self.sample(book)
        shared = {kind.name: _fitted(Sheet(kind=kind.name), book) for kind in book.kinds.values() if kind.shared}
        with at("opponent"):
            other = _fitted(self.opponent, book) if self.opponent else sheet
        return Samples(book, shared | {SAMPLE: sheet, OTHER: other})

    def attempt(self, book: Rulebook) -> Attempt | None:
        cast = self.cast(book)
        with at("terms"):
            return Attempt.of(cast, self.terms, SAMPLE, [OTHER]) if self.terms else None


def _fitted(sheet: Sheet, book: Rulebook) -> Sheet:
    kinds = book.game.kinds or ()
    former = (kind.name for kind in kinds if sheet.kind and spelling([kind.name, kind.was or kind.name], sheet.kind))
    return Fitting.of_a_new_sheet(book).fitted(Renames.on(sheet, book.game).applied(sheet).but(kind=next(former, None)))
