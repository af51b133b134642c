"""Members who play a game at random, with secrets, requests and every kind of dispute."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from greffier_domain.journal.games import Games
from greffier_domain.moves import Choice
from greffier_domain.state import Visibility
from greffier_domain.values import Json
from greffier_kit.table_aids import aid_moves

Suggestion = tuple[str, Json]
Moves = Callable[[Random, Json, list[str]], Iterable[Suggestion]]
"""From the GM's view of the state and two characters or more: commands worth trying, which the rules may refuse."""

_VISIBILITIES: list[Visibility] = ["public"] * 8
_VISIBILITIES += ["private", "blind"]
_DISPUTES = ["undo", "undo", "undo", "correct", "correct", "correct", "reroll", "contest", "reveal", "uphold"]
_SECRECIES: list[Json] = [{"alias": "La silhouette"}, {"offstage": True}, {"hidden": False, "offstage": False}]
_SUMMARY = {"summary": "Le pont a tenu."}
_MOST_CHARACTERS = 6
_SHARE_OF_OPEN_MOVES = 0.5
_SHARE_OF_AIDS = 0.1


class Attempt(NamedTuple):
    by: str
    type: str
    args: Json
    visibility: Visibility
    to: tuple[str, ...] = ()

    @property
    def envelope(self) -> Json:
        return {"visibility": self.visibility, **({"to": self.to} if self.to else {})}

    def __str__(self) -> str:
        return f"{self.type} {self.args} ({self.envelope}, by {self.by})"


@dataclass(frozen=True)
class RandomPlay:
    rng: Random
    games: Games
    game: str
    moves: Moves
    changes_secrecy: bool = True
    open_choices: Callable[[], list[Choice]] = list

    def next_move(self, state: Json, seq: int, read_entry: Callable[[int], Json]) -> Attempt:
        """For an amendment, the caller adds `drop` from a preview."""
        attempt = self._choose(state, seq, read_entry)
        is_addressed = attempt.visibility == "private" and self.rng.random() < 0.5
        to = (self.rng.choice(sorted(state["members"])),) if is_addressed else ()
        return attempt._replace(args=self._shuffled(attempt.args), to=to)

    def _shuffled(self, value: Any) -> Any:
        """Clients write keys in any order, and the journal sorts them."""
        if isinstance(value, dict):
            return {name: self._shuffled(value[name]) for name in self.rng.sample(list(value), len(value))}
        return [self._shuffled(item) for item in value] if isinstance(value, list) else value

    def _choose(self, state: Json, seq: int, read_entry: Callable[[int], Json]) -> Attempt:
        rng = self.rng
        gm = min(key for key, member in state["members"].items() if member["role"] == "gm")
        luck, visibility = rng.random(), rng.choice(_VISIBILITIES)
        moves = self._aid_moves(state) if rng.random() < _SHARE_OF_AIDS else self._game_moves(state)
        if luck < 0.14:
            kind, args = self._dispute(state, seq, read_entry)
            return Attempt(rng.choice(sorted(state["members"])) if kind == "contest" else gm, kind, args, "public")
        if luck < 0.22 or not moves:
            return Attempt(gm, *rng.choice(list(self._table_moves(state))), visibility)
        kind, args = rng.choice(moves)
        if (choices := self.open_choices()) and rng.random() < _SHARE_OF_OPEN_MOVES:
            choice = rng.choice(choices)
            added = {name: rng.choice(values) for name, values in choice.needs.items() if values}
            kind, args = choice.type, choice.args | added
        if luck < 0.28:
            return Attempt(gm, "request", {"command": {"type": kind, "args": args}}, visibility)
        if luck < 0.45 and state["requests"]:
            request = rng.choice(sorted(state["requests"]))
            waiting = state["requests"][request]["waiting"]
            kind, args, actor = "answer", {"request": request}, waiting[0] if waiting else None
        else:
            listed: Any = args.get("characters") or [None]
            actor = args.get("character") or listed[0]
        owner = state["characters"].get(actor, {}).get("owner")
        by_owner = owner in state["members"] and self.games.command(kind).role == "player" and rng.random() < 0.7
        return Attempt(owner if by_owner else gm, kind, args, visibility)

    def _game_moves(self, state: Json) -> list[Suggestion]:
        characters = sorted(key for key, character in state["characters"].items() if character["system"] == self.game)
        return list(self.moves(self.rng, state, characters)) if len(characters) >= 2 else []

    def _aid_moves(self, state: Json) -> list[Suggestion]:
        characters = sorted(state["characters"])
        item_lists = self.games.system(self.game).sheet.item_lists
        return list(aid_moves(self.rng, state, characters, item_lists)) if characters else []

    def _table_moves(self, state: Json) -> Iterator[Suggestion]:
        rng = self.rng
        pregen = rng.choice(self.games.system(self.game).pregens)
        members, characters = sorted(state["members"]), sorted(state["characters"])
        if len(characters) < _MOST_CHARACTERS:
            yield "character.create", {"name": pregen.name, "system": self.game, "sheet": pregen.sheet}
        yield "roll", {"notation": rng.choice(["2d6+1", "d%", "4d6kh3"])}
        yield "note", {"text": "La nuit tombe."}
        yield rng.choice([("session.start", {"title": "Veillée"}), ("session.end", rng.choice([{}, _SUMMARY]))])
        if session := state.get("session"):
            yield "session.summarise", {"session": session["id"], **_SUMMARY}
        yield rng.choice([("scene.start", {"title": "Le pont"}), ("scene.end", {})])
        if characters:
            character = rng.choice(characters)
            yield "roll", {"notation": "1d20", "character": character, "label": "Chance"}
            yield "character.edit", {"character": character, "patch": {"notes": f"n{rng.randrange(9)}"}, "reason": "x"}
            yield "character.edit", {"character": character, "patch": self._respelling(state["characters"][character])}
            yield "character.update", {"character": character, "owner": rng.choice(members)}
            note = {"readers": rng.choice(["gm", "owner"]), "text": rng.choice(["Une dette.", "Un serment.", ""])}
            yield "character.note", {"character": character, **note}
            if "lent_by" in state["characters"][character]:
                yield "character.return", {"character": character}
            else:
                yield "character.lend", {"character": character, "member": rng.choice(members)}
            if self.changes_secrecy:
                yield "character.update", {"character": character, **rng.choice(_SECRECIES)}
        for request in sorted(state["requests"])[:1]:
            yield "request.cancel", {"request": request}

    def _respelling(self, character: Json) -> Json:
        """A patch that removes a name under one spelling, and sets it under another."""
        sheet = character["sheet"]
        field = self.rng.choice(
            [name for name, value in sorted(sheet.items()) if value and type(value) is dict] or [""]
        )
        holder = sheet.get(field, sheet)
        name = self.rng.choice(sorted(holder))
        patch = {name: None, name.swapcase(): holder[name]}
        return {field: patch} if field else patch

    def _dispute(self, state: Json, seq: int, read_entry: Callable[[int], Json]) -> Suggestion:
        rng = self.rng
        target = max(1, seq - int(rng.expovariate(1 / 5)))
        kind = rng.choice(_DISPUTES)
        if kind == "uphold" and state["contests"]:
            target = min(contest["entry"] for contest in state["contests"].values())
        args: Json = {"entry": target} if kind == "reveal" else {"entry": target, "reason": "disputed"}
        if kind == "correct":
            entry = read_entry(target)
            rule = entry.get("rule", entry["command"]["type"])
            moves = (*self._game_moves(state), *self._table_moves(state), *self._aid_moves(state))
            alike = [found for type, found in moves if type == rule]
            changes = rng.choice(alike) if alike else {}
            args["args"] = {name: new for name, new in changes.items() if name != "character" and rng.random() < 0.7}
        return kind, args
