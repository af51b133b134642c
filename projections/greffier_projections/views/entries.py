"""An entry as one viewer reads it."""

from collections.abc import Mapping, Sequence

from greffier_domain.games import Games
from greffier_domain.journal.clerk import Preview
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark, stands
from greffier_domain.journal.world import World
from greffier_domain.state import Caution
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.views.state import state_patch
from greffier_projections.views.telling import Telling, tell, warning
from greffier_projections.visibility import (
    SeenEvent,
    SeenStep,
    Viewer,
    changed_by,
    changes_words,
    disclose,
    disclose_odds,
)

_ENTERED = Text(" (dés saisis à la main)", " (dice entered by hand)")
_ON_BEHALF = Text(" (par {author}, pour {member})", " (by {author}, for {member})")
_SEPARATOR = Text(" ; ", "; ")


def entry_view(entry: Entry, viewer: Viewer, language: Language, marks: Sequence[Mark] = ()) -> Json:
    if not viewer.sees_entry(entry, marks):
        return _placeholder(entry, viewer)
    seen = disclose(entry, viewer)
    telling = tell(seen.events, entry.rule, seen.result, seen.names, entry.games, language)
    text = _one_line(telling, language) or entry.games.command(entry.command.type).caption[language]
    if any(die.source == "entered" for die in entry.dice):
        text += _ENTERED[language]
    view: Json = {
        "seq": entry.seq,
        "hash": entry.hash,
        "at": entry.at,
        "author": entry.author,
        "author_name": seen.names[entry.author],
        "command": {"id": entry.command.id, "type": entry.command.type, "args": seen.args},
        "visibility": entry.visibility,
        "dice": [die.dump() for die in entry.dice],
        "events": [_event(event) for event in seen.events],
        "result": seen.result,
        "text": text,
        "rolls": telling.rolls,
        "effects": telling.effects,
        "status": "standing",
    }
    if entry.proof:
        view["proof"] = entry.proof.dump()
    if entry.next_commitment:
        view["next_commitment"] = entry.next_commitment
    if entry.session:
        view["session"] = entry.session
    if entry.rule != entry.command.type:
        view["rule"] = entry.rule
    if entry.on_behalf_of:
        view |= {"on_behalf_of": entry.on_behalf_of, "on_behalf_of_name": seen.names[entry.on_behalf_of]}
        view["text"] += _ON_BEHALF.fill(language, {"author": entry.author, "member": entry.member}, names=seen.names)
    if "warnings" in seen.result:
        told = [warning(Caution.load(caution), entry.games, language) for caution in seen.result["warnings"]]
        view["result"] = {**seen.result, "warnings": told}
    if entry.erased_by:
        view["erased_by"] = entry.erased_by
    if seen.carried:
        view["carried"] = [_carried(step, seen.names, entry.games, language) for step in seen.carried]
    view |= _changes(entry, viewer)
    return view | _since(entry.seq, marks, viewer) if marks else view


def preview_view(preview: Preview, world: World, viewer: Viewer, language: Language) -> Json:
    view: Json = {}
    if odds := disclose_odds(preview, viewer):
        words = world.games.words(world.games.game_of(preview.rule).key)

        def label(key: str) -> str:
            character = world.character(key)
            return words[key][language] if key in words else viewer.mask(character.name) if character else key

        view["odds"] = {
            "outcomes": {key: float(chance) for key, chance in odds.outcomes.items()},
            "breakdown": [{"key": key, "label": label(key), "value": value} for key, value in odds.breakdown],
            "labels": {key: label(key) for key in odds.outcomes if label(key) != key},
        }
        if odds.success is not None:
            view["odds"] |= {"success": float(odds.success), "exact": str(odds.success)}
        if odds.threshold is not None:
            view["odds"]["threshold"] = odds.threshold
    if confirmation := world.games.command(preview.rule).confirmation:
        view["confirmation"] = confirmation[language]
    if preview.drop is not None:
        view["drop"] = preview.drop
    if preview.under_older_rules:
        view["older_rules"] = preview.under_older_rules
    if entry := preview.entry:
        view["patch"] = state_patch(world, world.after(entry), entry, viewer)
        told = entry_view(entry, viewer, language)
        view |= {name: told[name] for name in ("text", "result", "carried") if name in told}
    return view


def _placeholder(entry: Entry, viewer: Viewer) -> Json:
    view: Json = {"seq": entry.seq, "hash": entry.hash, "hidden": True}
    if entry.author == viewer.id and entry.next_commitment:
        view["next_commitment"] = entry.next_commitment
    return view | _changes(entry, viewer)


def _changes(entry: Entry, viewer: Viewer) -> Json:
    changed = changed_by(entry, viewer)
    return ({"changed": changed} if changed else {}) | ({"reworded": True} if changes_words(entry) else {})


def _one_line(telling: Telling, language: Language) -> str:
    return " ".join(_SEPARATOR[language].join(telling.phrases).splitlines())


def _event(event: SeenEvent) -> Json:
    return {"type": event.kind.__name__, "on": event.on, "data": event.data}


def _carried(step: SeenStep, names: Mapping[str, str], games: Games, language: Language) -> Json:
    telling = tell(step.events, step.rule, step.result, names, games, language)
    dice = [die.but(from_seq=die.from_seq or step.seq).dump() for die in step.dice]
    return {"seq": step.seq, "dice": dice, "result": step.result, "text": _one_line(telling, language)}


def _since(seq: int, marks: Sequence[Mark], viewer: Viewer) -> Json:
    """What later entries did to this one."""
    since: Json = {"revealed": True} if any(mark.kind == "reveal" for mark in marks) else {}
    amendments = [(mark, mark.standing) for mark in marks if mark.standing]
    if not amendments:
        return since
    standing = amendments[-1][1]
    if stands(seq, marks):
        return since | ({"revised_by": standing.stored_in} if standing.stored_in != seq else {})
    struck = next(mark for mark, then in reversed(amendments) if then.shown != seq and _struck_it(mark, seq, marks))
    since |= {"status": "undone", "undone_by": {"seq": struck.by}}
    if viewer.sees(struck.sight):
        since["undone_by"] |= {
            "kind": struck.kind,
            **viewer.mask({"author_name": struck.author, "reason": struck.reason}),
        }
    return since


def _struck_it(mark: Mark, seq: int, marks: Sequence[Mark]) -> bool:
    return stands(seq, marks[: marks.index(mark)])
