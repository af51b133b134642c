"""Trying a form's values against the rules, a limited number of times."""

from greffier_domain import limits
from greffier_domain.journal.history import History
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json, merge
from greffier_domain.support.pacing import give_way
from greffier_domain.table import Table
from greffier_projections.layouts.forms.subjects import Subject
from greffier_projections.visibility import Viewer, disclose_verdict


class Trials:
    def __init__(self, subject: Subject, history: History, viewer: Viewer) -> None:
        self._subject, self._history, self._viewer = subject, history, viewer
        self._left = 0 if subject.kind.slow else limits.REHEARSALS

    def refuses(self, args: Json) -> bool:
        """False also if it is not known: past the limit, or where the answer would tell of a hidden sheet."""
        if not self._left:
            return False
        give_way()
        self._left -= 1
        table = Table(self._subject.world.states, self._subject.act, self._history)
        try:
            self._subject.attempt(table, merge({}, args))
        except Refused:
            return disclose_verdict(table, self._viewer)
        return False
