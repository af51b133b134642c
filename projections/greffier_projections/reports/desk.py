"""The staff's desk: all that waits for a ruling, the oldest first."""

from collections.abc import Callable

from greffier_domain.commands.overdue import if_overdue
from greffier_domain.journal.history import History
from greffier_domain.journal.mentions import mentions_in_states
from greffier_domain.state import CharacterState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.table import Act, Table
from greffier_domain.text import Language
from greffier_projections.read_models.duel_queries import DuelQueries
from greffier_projections.views.erased import character_name, member_name, readable
from greffier_projections.views.moved import Comparison


class Desk:
    """`duel_queries` must be those of staff. `now` is an instant, written as in an entry."""

    def __init__(self, duel_queries: DuelQueries, history: History, language: Language, now: str) -> None:
        self._duel_queries, self._world, self._now = duel_queries, duel_queries.world, now
        self._language: Language = language
        self._table = Table(
            self._world.states, Act(self._world.campaign, duel_queries.viewer.member, "", "public"), history
        )

    def view(self, page: slice, read_entry: Callable[[int], Json]) -> Json:
        """The same page of each list."""
        register = self._world.register
        contests = sorted(register.contests.items(), key=lambda item: (item[1].entry, item[0]))
        sheets, duels = self._sheets(), self._duel_queries.by_wait()
        return {
            "counts": {
                "contests": len(contests),
                "sheets": len(sheets),
                "duels": len(duels),
                "overdue": sum(map(self._is_overdue, duels)),
            },
            "contests": [
                {
                    "id": key,
                    "reason": readable(found.reason, self._language),
                    "entry": read_entry(found.entry),
                    **self._member(found.member),
                }
                for key, found in contests[page]
            ],
            "sheets": [self._sheet(*each, duels) for each in sheets[page]],
            "duels": [self._duel(each) for each in duels[page]],
        }

    def _member(self, member: str | None) -> Json:
        """Nothing for one who has left."""
        found = self._world.register.members.get(member or "")
        return {"member": member, "member_name": member_name(found.name, self._language)} if found else {}

    def _sheets(self) -> list[tuple[str, str, CharacterState]]:
        characters = self._world.characters() if self._world.register.options.approved_sheets else ()
        submitted = {key: state for key, state in characters if state.review and state.review.status == "submitted"}
        since = self._duel_queries.approval_times(submitted)
        return [(at, key, submitted[key]) for at, key in sorted((at, key) for key, at in since.items())]

    def _sheet(self, since: str, character: str, state: CharacterState, duels: list[Json]) -> Json:
        return self._member(state.owner) | {
            "character": character,
            "name": character_name(state.name, self._language),
            "system": state.system,
            "since": since,
            "review": state.review and state.review.dump(),
            "changes": self._changes(character, state),
            "duels": [duel for duel in duels if character in duel["characters"]],
        }

    def _changes(self, character: str, state: CharacterState) -> list[Json]:
        """From the values that its player found to those that they submit."""
        edited = state.review and state.review.changed
        if not edited or not (stored := self._duel_queries.unedited(character)):
            return []
        key, found = Key.character(character), state.sheet.load(stored)
        before = {key: state.but(sheet=state.sheet.but(**{name: value for name, value in found if name in edited}))}
        mentions = mentions_in_states(self._world.register.members, before, [{key: state}])
        comparison = Comparison(self._world.games, mentions, self._duel_queries.viewer, self._language)
        return [each.dump() for each in comparison.moved(before, {key: state})]

    def _is_overdue(self, duel: Json) -> bool:
        return "deadline" in duel and duel["deadline"] < self._now

    def _duel(self, duel: Json) -> Json:
        awaited = self._world.character(duel.get("turn", ""))
        games, words, choices = self._world.games, self._world.games.words(duel["system"]), []
        for choice in if_overdue(self._table, duel["id"]):
            label = choice.label or games.command(choice.type).caption
            text = label.fill(self._language, choice.args | choice.values, words)
            choices.append(
                {"label": text[:1].upper() + text[1:], "command": {"type": choice.type, "args": choice.args}}
            )
        player = self._member(awaited.owner) if awaited else {}
        return duel | player | {"overdue": self._is_overdue(duel), "choices": choices}
