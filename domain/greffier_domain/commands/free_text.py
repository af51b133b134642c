"""The free text of an entry: where it lies in the command's arguments, and how to put other words in its place."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from greffier_domain.commands.characters import CreateCharacter
from greffier_domain.commands.importing import ImportCharacters
from greffier_domain.commands.requests import Answer, RequestRoll
from greffier_domain.commands.rolls import RollDice
from greffier_domain.commands.sheets import EditSheet
from greffier_domain.commands.story import EditShared
from greffier_domain.journal.amending import Step, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.notation import read
from greffier_domain.notation.fields import LABELLED
from greffier_domain.refusals import Refused
from greffier_domain.state import Register, Sheet
from greffier_domain.values import FREE, Json, Value, fold, tidied, upcast

Rewording = Callable[[str], str]

_STRUCTURAL = re.compile(r"[0-9a-f]{16}|([0-9+ -]|d[0-9%]|k[hl])+")

_RESTATING = ("campaign.configure", "character.edit", "character.update")
"""Forms for these send back values that their author did not touch."""
_QUOTING = (*_RESTATING, "contest", "correct", "erase", "mask", "reroll", "undo", "uphold")
"""These may repeat an earlier entry's words: the reason for an undo is often that of the contest."""


class FreeText:
    def __init__(self, entry: Entry, history: History) -> None:
        self._entry = entry
        self._history = history
        amendment = amendment_of(entry)
        self._step = (amendment and amendment.outcome) or Step.of(entry)

    @property
    def may_quote(self) -> bool:
        """A roll's label may be the name of a saved roll."""
        command = self._entry.command
        if command.type == RollDice.type and (character := self._before.character(command.args.get("character") or "")):
            return bool(character.saved_rolls)
        return command.type in _QUOTING or bool(command.args.get("updates"))

    def words(self) -> list[str]:
        """Each text once, as the rules tidy it."""
        found: dict[str, str] = {}
        self.reworded(lambda text: found.setdefault(text, text))
        return list(found | self.holders(self.reworded(lambda text: f"{text}…")))

    def holders(self, reworded: Json) -> dict[str, str]:
        """What each text of the arguments has become. A notation is not free text, but may hold some in its label."""
        pairs = zip(texts_in(self._entry.command.args), texts_in(reworded), strict=True)
        return {tidied(old): new for old, new in pairs if old != new}

    def reworded(self, new: Rewording) -> Json:
        """The command's arguments. A text that only restates what was already there is not the entry's own."""

        def own(text: str, *, may_restate: bool = True) -> str:
            tidy = tidied(text)
            replacement = new(tidy) if tidy and not (may_restate and tidy in self._restated) else tidy
            return text if replacement == tidy else replacement

        command = self._entry.command
        args = self._args(command.type, command.args, own)
        if self._restated and isinstance(reason := command.args.get("reason"), str):
            args["reason"] = own(reason, may_restate=False)
        return args

    def _args(self, command_type: str, args: Json, new: Rewording) -> Json:
        """Its own fields, then those that hold a sheet, a patch or another command's arguments."""
        games, whole = self._entry.games, self._step.args
        args = dict(_in_value(games.command(command_type), args, new))
        inner: Json = {}
        match command_type:
            case CreateCharacter.type:
                inner = {"sheet": _in_value(games.needed(whole["system"]).sheet, args.get("sheet"), new)}
            case ImportCharacters.type:
                sheet, listed = games.needed(whole["system"]).sheet, args.get("characters") or ()
                inner = {"characters": [{**one, "sheet": _in_value(sheet, one["sheet"], new)} for one in listed]}
                inner["updates"] = [
                    {**one, "patch": _in_value(sheet, one["patch"], new)} if "patch" in one else one
                    for one in args.get("updates") or ()
                ]
            case EditSheet.type:
                character = self._before.character(whole["character"])
                sheet = character.sheet.__class__ if character else Sheet
                inner = {name: _in_value(sheet, args.get(name), new) for name in ("patch", "expected")}
            case EditShared.type:
                inner = {"patch": _in_value(games.needed(whole["system"]).shared or Value, args.get("patch"), new)}
            case RequestRoll.type if (asked := args.get("command")) and asked.get("args"):
                inner = {"command": {**asked, "args": self._args(whole["command"]["type"], asked["args"], new)}}
            case Answer.type | "correct" if args.get("args"):
                inner = {"args": self._args(self._entry.rule, args["args"], new)}
        return args | {name: value for name, value in inner.items() if args.get(name)}

    @cached_property
    def _before(self) -> World:
        return self._history.world(self._step.place - 1)

    @cached_property
    def _restated(self) -> set[str]:
        if self._step.type not in _RESTATING and not self._step.args.get("updates"):
            return set()
        states = (self._before.states.get(record.on) for record in self._step.events)
        return {text for state in states if state for text in texts_in(state.dump())}


def told_in(entry: Entry, history: History) -> list[Entry]:
    """The entries whose words an entry tells: itself and, for a correction or a reroll, those that it stands for."""
    entries = [entry]
    while (amendment := amendment_of(entries[-1])) and amendment.outcome:
        entries += history.entries(amendment.entry, amendment.entry)
    return entries


class CommonWords:
    """Texts that mean something at a table whoever wrote them: its vocabulary, ids, dice, and what its state holds."""

    def __init__(self, world: World) -> None:
        self._world = world

    def __contains__(self, text: str) -> bool:
        return bool(_STRUCTURAL.fullmatch(text)) or text in self._known

    @cached_property
    def _known(self) -> set[str]:
        world, games = self._world, self._world.games
        played = ["", *world.register.rulings] if world.seq else [""]
        known = {*played, *(word for key in played for word in games.words(key))}
        held = [state.but(masks={}) if isinstance(state, Register) else state for state in world.states.values()]
        return known.union(world.seeds, texts_in([state.dump() for state in held]))


def texts_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from texts_in(item)


def _in_value(kind: type[Value], data: Any, new: Rewording) -> Any:
    if not isinstance(data, dict):
        return data
    return {name: _in_field(kind, name, value, new) for name, value in data.items()}


def _in_field(kind: type[Value], name: str, value: Any, new: Rewording) -> Any:
    """Stored arguments have the names of their day. Nothing says what a dropped field was, so its text counts."""
    today = next(iter(upcast(kind, {fold(name): value}, whole=False)), None)
    if today is None:
        return new(value) if isinstance(value, str) else value
    field = kind.model_fields.get(name) or kind.model_fields.get(today)
    return _in_type(field.rebuild_annotation(), value, new) if field else value


def _in_type(hint: Any, value: Any, new: Rewording) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        if isinstance(value, str) and LABELLED in parts[1:]:
            return _relabelled(value, new)
        return new(value) if isinstance(value, str) and FREE in parts[1:] else _in_type(parts[0], value, new)
    if origin in (Union, UnionType):
        return reduce(lambda reworded, part: _in_type(part, reworded, new), parts, value)
    if origin in (tuple, list) and isinstance(value, list):
        return [_in_type(parts[0], item, new) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _in_type(parts[1], item, new) for key, item in value.items()}
    return _in_value(hint, value, new) if isinstance(hint, type) and issubclass(hint, Value) else value


def _relabelled(notation: str, new: Rewording) -> str:
    try:
        found = read(notation)
    except Refused:  # A correction or an answer may hold an argument that its command never read.
        return notation
    return f"{found.formula} # {label}" if found.label and (label := new(found.label)) != found.label else notation
