"""What an action did the first time, now that an amendment has it decided again.

An undo may give back the token that pays for a reroll, or take it away. A later roll that comes out the same still
waits only if it did: otherwise its damage would be taken back, or be dealt before its dice were rolled.
"""

from greffier_domain.table import Table
from greffier_domain.values import Json
from greffier_games.custom.play.attempt import Attempt
from greffier_games.custom.play.events import ActionTaken, TestRolled, TriggerFired
from greffier_games.custom.play.memory import FollowUp

_BEGINNINGS = (ActionTaken.__name__, TestRolled.__name__, TriggerFired.__name__)


def holds_of(table: Table, attempt: Attempt) -> list[tuple[str, FollowUp]] | None:
    """The follow-ups that held it, each with who was to answer. None if it is new, or has come out otherwise."""
    scope = attempt.scope
    found: list[tuple[str, FollowUp]] | None = None
    outcome = attempt.outcome.name if attempt.outcome else None
    for record in table.recorded:
        data: Json = record.data
        if record.type in _BEGINNINGS and (data["character"], data["name"]) == (scope.character, attempt.rule.name):
            targets = {*data.get("targets", ()), data.get("opponent"), scope.character} - {None}
            is_same = (data.get("outcome"), targets) == (outcome, {*attempt.targets, scope.character})
            found = [] if is_same and data.get("item") == scope.item else found
        elif data.get("test") == attempt.rule.name and "follow_up" in data:
            found = [] if not data.get("choice") else found
        elif data.get("test") == attempt.rule.name and "outcome" in data:
            found = [] if data["outcome"] == outcome else None
        elif found is not None and "waits" in data and (waits := FollowUp.load(data["waits"])).holds:
            is_its = (waits.situation.character, waits.situation.rule) == (scope.character, attempt.rule.name)
            found += [(data["character"], waits)] * is_its
    return found
