"""An entry as one viewer reads it now. Every exit tells it from this."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from greffier_domain import limits
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark, diff_of, stands
from greffier_domain.journal.signatures import Signature, Witness
from greffier_domain.state import Caution
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.views.describing import Description, describe, warning
from greffier_projections.views.erased import SIGN, member_name, readable, readable_names
from greffier_projections.views.moved import Abridged, moved_by
from greffier_projections.visibility import (
    Seen,
    SeenCarried,
    SeenEvent,
    SeenOutcome,
    Viewer,
    changed_by,
    changes_words,
    disclose,
)

_ENTERED = Text(" (dés saisis à la main)", " (dice entered by hand)")
_ON_BEHALF = Text(" (par {author}, pour {member})", " (by {author}, for {member})")
_NET = Text("bilan de la décision", "net effect of the ruling")
_NOTHING_MOVED = Abridged()
_ERASED = SIGN.encode()
_MEMBER_FIELDS = ("member", "by", "owner", "sponsor", "player")
_NEVER_SHOWN = ("salt", "asked")
_ROW = ("subject", "label", "from", "to")
_CONFLICTS = {
    "mid_duel": Text("modification en plein duel", "edited in mid-duel"),
    "own_roll": Text("décision du staff sur son propre jet", "staff ruling on their own roll"),
    "own_duel": Text("décision du staff dans son propre duel", "staff ruling in their own duel"),
    "own_sheet": Text("validation par le staff de sa propre fiche", "staff approving their own sheet"),
}


def entry_view(entry: Entry, viewer: Viewer, language: Language, marks: Sequence[Mark] = ()) -> Json:
    return read_entry(entry, viewer, language, marks)[0]


def read_entry(
    entry: Entry, viewer: Viewer, language: Language, marks: Sequence[Mark]
) -> tuple[Json, Description | None]:
    """Its view, and its description unless it is a placeholder."""
    seen = disclose(entry, viewer, marks)
    if seen is None:
        return _placeholder(entry, viewer, marks), None
    if _ERASED in entry.line:
        _name_the_erased(entry, seen, language)
    first, games = seen.first, entry.games
    description, moved = _describe_now(entry, seen, viewer, language, marks)
    view: Json = {
        "seq": entry.seq,
        "hash": entry.hash,
        "at": entry.at,
        "author": entry.author,
        "author_name": first.names[entry.author],
        "command": {"id": entry.command.id, "type": entry.command.type, "args": seen.args},
        "visibility": entry.visibility,
        "dice": [die.dump() for die in seen.dice],
        "events": [_event(event) for event in first.events],
        "result": _result(seen.now.result, games, language),
        "text": _text(entry, seen, description, language),
        "rolls": description.rolls,
        "effects": description.effects,
        "parts": _with_caption(description.parts, entry, language),
        "status": "standing",
    }
    if description.moment:
        view["moment"] = description.moment
    if seen.is_whole:
        view |= _optional_fields(entry, seen)
        if entry.remarks:
            view |= {"remarks": _conflicts(entry, language), "duels": list(entry.remarks.duels)}
    else:
        view |= _own_signature(entry, viewer)
    if moved.listed:
        view["moved"] = [each.dump() for each in moved.listed]
    if moved.more:
        view["moved_more"] = moved.more
    if seen.retold_by:
        view["retold_by"] = seen.retold_by
        then = describe(first, seen.dice, _rule(entry, seen), games, language)
        view["text_then"] = readable(_text(entry, seen, then, language), language)
        if seen.now.result != first.result:
            view["result_then"] = _result(first.result, games, language)
    if seen.carried:
        view["carried"] = [_carried(played, games, language) for played in seen.carried]
    view |= _changes(entry, viewer, marks)
    return view | _since(entry.seq, marks, viewer, language) if marks else view, description


def entry_text(entry: Entry, viewer: Viewer, languages: Iterable[Language], marks: Sequence[Mark]) -> list[str]:
    """The `text` of its view in each language, or nothing for a placeholder."""
    if _ERASED in entry.line:
        return [view["text"] for each in languages if "text" in (view := entry_view(entry, viewer, each, marks))]
    if (seen := disclose(entry, viewer, marks)) is None:
        return []
    return [_text(entry, seen, _describe_now(entry, seen, viewer, each, marks)[0], each) for each in languages]


def _name_the_erased(entry: Entry, seen: Seen, language: Language) -> None:
    outcomes: list[SeenOutcome] = [seen.first, seen.now, *(played.outcome for played in seen.carried)]
    events = [event for outcome in outcomes for event in outcome.events]
    named = [event.data.get(field, "") for event in events for field in _MEMBER_FIELDS]
    members = [entry.author, entry.member, *(entry.to or ()), *(event.author for event in events), *named]
    members += [entry.witness.member] if entry.witness else []
    for outcome in outcomes:
        outcome.names = readable_names(outcome.names, members, language)


def _with_caption(parts: list[Json], entry: Entry, language: Language) -> list[Json]:
    """Rows with no note do not say what happened."""
    if not parts:
        return [{"kind": "line", "text": _caption(entry, language)}]
    is_bare = len(parts) == 1 and parts[0]["kind"] == "changes" and "note" not in parts[0]
    if is_bare and not entry.games.command(entry.command.type).is_named_by_its_arguments:
        return [parts[0] | {"note": _caption(entry, language)}]
    return parts


def _caption(entry: Entry, language: Language) -> str:
    return entry.games.command(entry.command.type).caption[language]


def _rule(entry: Entry, seen: Seen) -> str:
    return entry.rule if seen.is_whole else entry.command.type


def _describe_now(
    entry: Entry, seen: Seen, viewer: Viewer, language: Language, marks: Sequence[Mark]
) -> tuple[Description, Abridged]:
    description = describe(seen.now, seen.dice, _rule(entry, seen), entry.games, language)
    for caution, names in seen.cut_short:
        description.add(warning(caution, entry.games, language, names))
    diff = diff_of(entry, marks) if seen.is_whole else None
    moved = moved_by(entry, diff, viewer, language) if diff else _NOTHING_MOVED
    if moved.listed:
        some = [each.dump() for each in moved.listed[: limits.EFFECTS_ALIKE]]
        for each in some:
            description.say(each["text"])
        has_played = any(part["kind"] in ("changes", "roll") for part in description.parts)
        rows = [{name: each[name] for name in _ROW if name in each} for each in some]
        description.parts.changes(rows, _NET[language] if has_played else "")
        if has_played:
            description.parts[-1]["net"] = True
        description.add_more(len(moved.listed) + moved.more - limits.EFFECTS_ALIKE)
    if _ERASED in entry.line or seen.retold_by:
        description.name_erased_words()
    return description, moved


def _text(entry: Entry, seen: Seen, description: Description, language: Language) -> str:
    text = description.one_line() or _caption(entry, language)
    if "entered" in [die.source for die in seen.dice]:
        text += _ENTERED[language]
    if entry.on_behalf_of:
        text += _ON_BEHALF.fill(language, {"author": entry.author, "member": entry.member}, names=seen.first.names)
    if entry.remarks and seen.is_whole:
        text += "".join(f" ({flag})" for flag in _conflicts(entry, language))
    return text


def _conflicts(entry: Entry, language: Language) -> list[str]:
    return [_CONFLICTS[kind][language] for kind in entry.remarks.kinds] if entry.remarks else []


def _result(result: Json, games: Games, language: Language) -> Json:
    if "warnings" not in result:
        return result
    return {**result, "warnings": [warning(Caution.load(caution), games, language) for caution in result["warnings"]]}


def _optional_fields(entry: Entry, seen: Seen) -> Json:
    view: Json = {}
    if entry.proof:
        view["proof"] = entry.proof.dump()
    if entry.next_commitment:
        view["next_commitment"] = entry.next_commitment
    if entry.dice:
        view["assurance"] = entry.assurance
    if entry.signature:
        view["signature"] = _signed(entry.signature)
    if entry.witness:
        view["witness"] = _signed(entry.witness) | {"name": seen.first.names[entry.witness.member]}
    if entry.session:
        view["session"] = entry.session
    if entry.rule != entry.command.type:
        view["rule"] = entry.rule
    if entry.on_behalf_of:
        view |= {"on_behalf_of": entry.on_behalf_of, "on_behalf_of_name": seen.first.names[entry.on_behalf_of]}
    if entry.to:
        view |= {
            "to": list(entry.to),
            "to_names": [seen.first.names[key] for key in entry.to if key in seen.first.names],
        }
    if entry.erased_by:
        view["erased_by"] = entry.erased_by
    return view


def _placeholder(entry: Entry, viewer: Viewer, marks: Sequence[Mark]) -> Json:
    view: Json = {"seq": entry.seq, "hash": entry.hash, "hidden": True}
    if entry.author == viewer.id and entry.next_commitment:
        view["next_commitment"] = entry.next_commitment
    if entry.author == viewer.id and not stands(entry.seq, marks):
        view["status"] = "undone"
    return view | _own_signature(entry, viewer) | _changes(entry, viewer, marks)


def _signed(signed: Signature | Witness) -> Json:
    shown = {name: value for name, value in vars(signed).items() if value is not None and name not in _NEVER_SHOWN}
    return shown | {"fingerprint": signed.fingerprint}


def _own_signature(entry: Entry, viewer: Viewer) -> Json:
    """Of an entry that is hidden from them, a member learns that it holds what their device signed."""
    if entry.signature and entry.author == viewer.id:
        return {"signature": _signed(entry.signature)}
    return {"witness": _signed(entry.witness)} if entry.witness and entry.witness.member == viewer.id else {}


def _changes(entry: Entry, viewer: Viewer, marks: Sequence[Mark]) -> Json:
    changed = changed_by(entry, viewer, marks)
    return ({"changed": changed} if changed else {}) | ({"reworded": True} if changes_words(entry) else {})


def _event(event: SeenEvent) -> Json:
    return {"type": event.kind.__name__, "on": event.on, "data": event.data}


def _carried(played: SeenCarried, games: Games, language: Language) -> Json:
    dice = [die.but(from_seq=die.from_seq or played.seq).dump() for die in played.dice]
    text = describe(played.outcome, played.dice, played.rule, games, language).one_line()
    return {"seq": played.seq, "dice": dice, "result": played.outcome.result, "text": readable(text, language)}


def _since(seq: int, marks: Sequence[Mark], viewer: Viewer, language: Language) -> Json:
    """What later entries did to this one."""
    since: Json = {}
    for mark in marks:
        if mark.kind == "reveal":
            since = {"revealed": True} | ({"hidden_rolls": mark.hidden_rolls} if mark.hidden_rolls else {})
    amendments = [(mark, mark.standing) for mark in marks if mark.standing]
    if not amendments:
        return since
    occupant = amendments[-1][1]
    if stands(seq, marks):
        return since | ({"revised_by": occupant.stored_in} if occupant.stored_in != seq else {})
    struck = _struck_by(seq, [mark for mark, _ in amendments])
    since |= {"status": "undone", "undone_by": {"seq": struck.by}}
    if viewer.sees(struck.sight):
        said = {"author_name": member_name(struck.author, language), "reason": readable(struck.reason, language)}
        since["undone_by"] |= {
            **({"kind": struck.kind} if struck.target == seq else {"kind": "undo", "along_with": struck.target}),
            **viewer.within(struck.by).mask(said),
        }
    return since


def _struck_by(seq: int, marks: Sequence[Mark]) -> Mark:
    """An undo of what had brought the entry back only lets the earlier ruling stand again."""
    flips = [next(run) for _, run in groupby(marks, lambda mark: stands(seq, [mark]))]
    while len(flips) > 2 and flips[-1].kind == "undo" and flips[-1].target == flips[-2].by:
        del flips[-2:]
    return flips[-1]
