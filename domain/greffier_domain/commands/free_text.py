"""The free text of an entry: where it lies in the command's arguments, and how to put other words in its place."""

import re
from collections.abc import Iterator

from greffier_domain.commands.characters import CreateCharacter
from greffier_domain.commands.conditions import LOOKED_UP, SetCondition
from greffier_domain.commands.configuration import Configure, CreateCampaign
from greffier_domain.commands.importing import ImportCharacters
from greffier_domain.commands.requests import Answer, RequestRoll
from greffier_domain.commands.rewording import Rewording, Rewriter
from greffier_domain.commands.rolls import RollDice
from greffier_domain.commands.sheets import EditSheet
from greffier_domain.commands.story import EditShared
from greffier_domain.commands.tables import DefineTable
from greffier_domain.journal.amending import PlayedCommand, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.pasted_tables import reworded
from greffier_domain.state import Register, Sheet
from greffier_domain.support.caching import cached_property
from greffier_domain.values import Json, Value, tidied

_STRUCTURAL = re.compile(r"[0-9a-f]{16}|[0-9a-f]{64}|[0-9a-f]{4}( [0-9a-f]{4}){3}|([0-9+ -]|d[0-9%]|k[hl])+")

_QUOTING = ("contest", "correct", "erase", "mask", "reroll", "undo", "uphold")
"""These may repeat an earlier entry's words: the reason for an undo is often that of the contest."""


class FreeText:
    def __init__(self, entry: Entry, history: History) -> None:
        self._entry = entry
        self._history = history
        amendment = amendment_of(entry)
        self._played = (amendment and amendment.outcome) or PlayedCommand.of(entry)

    @property
    def may_quote(self) -> bool:
        """Whether the entry may repeat words of an earlier one, as a roll's label repeats the name of a saved roll."""
        command = self._entry.command
        if command.type == RollDice.type and (character := self._before.character(command.args.get("character") or "")):
            return bool(character.saved_rolls)
        return command.type in _QUOTING or self._restates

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
        """The command's arguments with each free text replaced, except those that only restate the existing state."""
        command = self._entry.command
        args = self._args(command.type, command.args, Rewriter(new, self._restated))
        if self._restated and isinstance(reason := command.args.get("reason"), str):
            args["reason"] = Rewriter(new).text(reason)
        return args

    def _args(self, command_type: str, args: Json, new: Rewriter) -> Json:
        """Reword a command's own fields, then those that hold a sheet, a patch or another command's arguments."""
        games, whole = self._entry.games, self._played.args
        if command_type == SetCondition.type and self._looks_a_condition_up:
            return dict(args)  # The name stays with the entry that gave it, or with the rules.
        args = dict(new.value(games.command(command_type), args))
        inner: Json = {}
        match command_type:
            case CreateCharacter.type:
                inner = {"sheet": new.value(games.needed(whole["system"]).sheet, args.get("sheet"))}
            case ImportCharacters.type:
                sheet, listed = games.needed(whole["system"]).sheet, args.get("characters") or ()
                inner = {"characters": [{**one, "sheet": new.value(sheet, one["sheet"])} for one in listed]}
                inner["updates"] = [
                    {**one, "patch": new.value(sheet, one["patch"])} if "patch" in one else one
                    for one in args.get("updates") or ()
                ]
            case EditSheet.type:
                character = self._before.character(whole["character"])
                sheet = character.sheet.__class__ if character else Sheet
                inner = {name: new.value(sheet, args.get(name)) for name in ("patch", "expected")}
            case EditShared.type:
                inner = {"patch": new.value(games.needed(whole["system"]).shared or Value, args.get("patch"))}
            case DefineTable.type if args.get("text"):
                inner = {"text": reworded(tidied(whole["name"]), args["text"], new.text)}
            case CreateCampaign.type | Configure.type:
                options = args.get("options") or {}
                of_games = {key: game.options for key, game in games.systems.items() if key in options}
                inner = {"options": options | {key: new.value(kind, options[key]) for key, kind in of_games.items()}}
            case RequestRoll.type if (asked := args.get("command")) and asked.get("args"):
                inner = {"command": {**asked, "args": self._args(whole["command"]["type"], asked["args"], new)}}
            case Answer.type | "correct" if args.get("args"):
                inner = {"args": self._args(self._entry.rule, args["args"], new)}
        return args | {name: value for name, value in inner.items() if args.get(name)}

    @cached_property
    def _before(self) -> World:
        return self._history.world(self._played.place - 1)

    @property
    def _looks_a_condition_up(self) -> bool:
        return any(record.type in LOOKED_UP or "ruled" in record.data for record in self._played.events)

    @property
    def _restates(self) -> bool:
        return self._entry.games.command(self._played.type).restates or bool(self._played.args.get("updates"))

    @cached_property
    def _restated(self) -> set[str]:
        if not self._restates:
            return set()
        states = (self._before.states.get(record.on) for record in self._played.events)
        return {text for state in states if state for text in texts_in(state.dump())}


def told_in(entry: Entry, history: History) -> list[Entry]:
    """The entries whose words an entry shows: itself and, for a correction or a reroll, those that it replaces."""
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
        enabled = ["", *world.register.rulings] if world.seq else [""]
        known = {*enabled, *(word for key in enabled for word in games.words(key))}
        held = [state.but(masks={}) if isinstance(state, Register) else state for state in world.states.values()]
        return known.union(world.seeds, texts_in([state.dump() for state in held]))


def texts_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from texts_in(item)
