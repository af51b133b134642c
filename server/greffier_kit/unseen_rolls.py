"""Checking that a player cannot find out a secret roll: it is made with several sets of dice, and then they act."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from greffier_domain.journal import recording
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.state import Visibility
from greffier_domain.support.proof import canonical
from greffier_domain.values import Json
from greffier_kit.failures import require_equal
from greffier_kit.histories import PLAYER, History, Playtest
from greffier_kit.tabletop import GM
from greffier_projections.views.entries import entry_view
from greffier_projections.views.state import state_patch, state_view
from greffier_projections.visibility import Viewer, disclose_refusal

_WAYS_TRIED = 12
_SUGGESTIONS_DRAWN = 4
_ADVICE = "Remember `table.secret` with the dice, and check it with `table.is_kept_from_player` before they are used."


class UnseenRoll:
    """The GM makes an entry's roll again in its place, in secret, for a character who is or becomes the player's."""

    def __init__(self, playtest: Playtest, history: History, entry: Entry, character: str) -> None:
        self._playtest, self._table, self._entry, self._character = playtest, history.table, entry, character
        self._before = history.world(entry.seq - 1)
        self._player = Viewer.of(self._before.register, PLAYER)

    def check(self, visibility: Visibility, *, is_handed_over: bool) -> None:
        """Where the sheets and the player's state come out alike, so must the player's next command."""
        alike: dict[bytes, list[World]] = {}
        for world in self._ways(visibility, is_handed_over):
            sheets = {key: found.sheet.dump() for key, found in world.characters()}
            worlds = alike.setdefault(canonical({"sheets": sheets, "state": state_view(world, self._player)}), [])
            worlds += [world] * all(world.states != other.states for other in worlds)
        for first, *others in (worlds for worlds in alike.values() if len(worlds) > 1):
            for sent in self._suggestions(first):
                expected = self._answer(first, sent)
                problem = f"{sent.type} {sent.args} tells {PLAYER} how the dice of a {visibility} roll fell. {_ADVICE}"
                for other in others:
                    require_equal(self._answer(other, sent), expected, problem)

    def _ways(self, visibility: Visibility, is_handed_over: bool) -> Iterator[World]:
        world, command = self._owned_by(None if is_handed_over else PLAYER, self._before), self._entry.command
        for way in range(_WAYS_TRIED):
            sent = SentCommand(id="unseen", type=command.type, args=command.args, visibility=visibility)
            with suppress(Refused):
                entry = self._record(world, GM, sent, way)
                if not self._player.sees_entry(entry):
                    yield self._owned_by(PLAYER, world.after(entry))

    def _owned_by(self, owner: str | None, world: World) -> World:
        args = {"character": self._character, "owner": owner}
        return world.after(self._record(world, GM, SentCommand(id="owner", type="character.update", args=args)))

    def _suggestions(self, world: World) -> Iterator[SentCommand]:
        """The game's own, for that character and each of the others in turn."""
        state, rng = state_view(world, Viewer.of(world.register, GM)), Random(self._entry.seq)
        others = sorted(state["characters"].keys() - {self._character})
        found: dict[bytes, SentCommand] = {}
        for _ in range(_SUGGESTIONS_DRAWN if others else 0):
            for type, args in self._playtest.moves(rng, state, [self._character, rng.choice(others)]):
                if world.games.command(type).role == "player":
                    found[canonical({type: args})] = SentCommand(id="tried", type=type, args=args)
        return iter(found.values())

    def _answer(self, world: World, sent: SentCommand) -> Json:
        try:
            entry = self._record(world, PLAYER, sent)
        except Refused as cause:
            return {"refused": disclose_refusal(cause, self._player).detail("en")}
        patch = state_patch(world, world.after(entry), entry, self._player)
        return {"entry": entry_view(entry, self._player, "en") | {"hash": ""}, "patch": patch}

    def _record(self, world: World, author: str, sent: SentCommand, way: int = 0) -> Entry:
        seed = hashlib.sha256(f"{self._entry.seq} {way}".encode()).digest()
        return recording.record(
            world, self._table.journal, author, sent, self._table.inputs(author)._replace(seed=seed)
        )
