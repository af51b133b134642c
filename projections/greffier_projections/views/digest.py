"""What changed for one member between two moments, in words. It compares states, so it follows undo by itself."""

from collections.abc import Mapping, Sequence

from greffier_domain import limits
from greffier_domain.commands.overdue import GiveTime, Remind
from greffier_domain.journal.amending import Occupant
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark
from greffier_domain.journal.mentions import mentions_in_states
from greffier_domain.state import CharacterState, DuelState, Member
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.views.erased import character_name
from greffier_projections.views.moved import Comparison
from greffier_projections.views.quoting import in_parts
from greffier_projections.visibility import StateRedactor, Viewer

_ABOUT_THE_WAIT = (Remind.type, GiveTime.type)
_DUEL = Text("Duel entre {one} et {other} : {fate}", "Duel between {one} and {other}: {fate}")
_WON = Text("{winner} l’emporte", "{winner} wins")
_BEGUN = Text("le combat a commencé", "the fight has begun")
_REOPENED = Text("le combat reprend", "the fight is on again")
_ON_HOLD = Text("suspendu jusqu’à la validation d’une fiche", "on hold until a sheet is approved")
_FATES = {
    "challenged": Text("le défi est lancé", "the challenge is made"),
    "open": Text("le combat se poursuit", "the fight goes on"),
    "ended": Text("terminé sans vainqueur", "over, with no winner"),
    "undone": Text("il n’a plus lieu", "it no longer takes place"),
}


def is_theirs(character: CharacterState | None, viewer: Viewer) -> bool:
    return character is not None and viewer.member in (character.owner, character.keeper) and viewer.knows(character)


def sheet_news(
    key: Key,
    was: CharacterState | None,
    now: CharacterState | None,
    members: Mapping[str, Member],
    games: Games,
    viewer: Viewer,
    language: Language,
) -> Json | None:
    before, after = {key: was} if was else {}, {key: now}
    moved = Comparison(games, mentions_in_states(members, before, [after]), viewer, language).moved(before, after)
    if not moved:
        return None
    known = next(state for state in (now, was) if state and viewer.knows(state))
    news: Json = {
        "character": key.id,
        "name": character_name(viewer.name_of(known), language),
        "changes": [each.dump() for each in moved[: limits.DIGEST_ITEMS]],
    }
    return news | {"more": True} if len(moved) > limits.DIGEST_ITEMS else news


def duel_news(
    was: DuelState | None,
    now: DuelState | None,
    fighters: Mapping[str, CharacterState | None],
    latest: Sequence[Json],
    viewer: Viewer,
    language: Language,
    *,
    is_held: bool,
) -> Json | None:
    """`latest` are its last entries' views. A reminder or a flagged edit is news, even if the duel is the same."""
    is_notable = any(view["command"]["type"] in _ABOUT_THE_WAIT or "remarks" in view for view in latest)
    redactor = StateRedactor.over(fighters.get, viewer)
    before, after = (state and redactor.duel(state) for state in (was, now))
    if (before == after and not is_notable) or not (shown := after or before):
        return None
    names = {key: character_name(viewer.name_of(state), language) for key, state in fighters.items() if state}
    news: Json = {"characters": shown["characters"], "status": after["status"] if after else "undone"}
    news |= {name: after[name] for name in ("turn", "winner") if after and name in after}
    told = _ON_HOLD if is_held and "turn" in news else _fate(before["status"] if before else None, news)
    fate = told.fill(language, {"winner": names.get(news.get("winner", ""))})
    one, *other = (names.get(fighter, "?") for fighter in shown["characters"])
    return news | {"text": _DUEL.fill(language, {"one": one, "other": other, "fate": fate})}


def _fate(earlier: str | None, news: Json) -> Text:
    if "winner" in news:
        return _WON
    if news["status"] == "open" and earlier != "open":
        return _REOPENED if earlier == "ended" else _BEGUN
    return _FATES[news["status"]]


def is_amended_since(after: int, seq: int, marks: Sequence[Mark]) -> bool:
    """Whether an entry was amended after entry `after`. An amendment that was itself undone does not count."""
    occupants = [
        (0, Occupant(shown=seq, stored_in=seq)),
        *((mark.by, mark.standing) for mark in marks if mark.standing),
    ]
    return [occupant for by, occupant in occupants if by <= after][-1] != occupants[-1][1]


def line_of(view: Json) -> Json:
    return in_parts(view) | ({"status": view["status"]} if "status" in view else {})
