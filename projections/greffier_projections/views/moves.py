"""Open moves as one reader gets them: in words, and with only the choices that would be accepted from them."""

from dataclasses import dataclass
from itertools import islice, product
from typing import Any, cast

from greffier_domain import limits
from greffier_domain.commands.requests import Answer
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.journal.deciding import cut_short_by
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.previewing import try_out
from greffier_domain.journal.world import World
from greffier_domain.moves import ANY_NUMBER, ANY_TEXT, Choice
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, run
from greffier_domain.state import SceneState, system_of
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_domain.table import ID, Act, Table
from greffier_domain.text import Language, Text
from greffier_projections.views.erased import readable, readable_names
from greffier_projections.views.formatting import RETIRED, ValueFormatter
from greffier_projections.views.move_tracker import MoveTracker, Waiting
from greffier_projections.views.previews import cut_short
from greffier_projections.views.watching import WatchedTable
from greffier_projections.visibility import StateRedactor, Viewer, holds_a_secret, with_secret_notices

_ROLL = Text("Lancer", "Roll")
_AGREE = Text("Accepter", "Go ahead")
_FORMER_MEMBER = Text("un ancien membre", "a former member")
_COMBINATIONS_TRIED = 50
_QUOTED = Text("[« {name} »]", "[“{name}”]")
_UNSAID = ("character", "duel", "rolls")


def moves_view(tracker: MoveTracker, viewer: Viewer, language: Language) -> Json:
    def told(moves: list[Waiting]) -> list[Json]:
        return [view for waiting in moves if (view := _kept(tracker, waiting, viewer, language))]

    if viewer.member not in tracker.world.register.members:
        return {"moves": []}
    others = told(tracker.of_others(viewer))
    return {"moves": with_secret_notices(told(tracker.of(viewer))), **({"others": others} if others else {})}


def _kept(tracker: MoveTracker, waiting: Waiting, viewer: Viewer, language: Language) -> Json | None:
    give_way()
    reader = (viewer.member, language)
    if reader not in waiting.told:
        world = tracker.world
        table = WatchedTable(world, Act(world.campaign, viewer.member, f"{viewer.id}/move", "public"), tracker.history)
        view = _MoveFormatter(world, table, viewer.under(table.register), language, waiting).move()
        tracker.keep(waiting, reader, view, table.read)
    return waiting.told[reader]


@dataclass(frozen=True, slots=True)
class _MoveFormatter:
    world: World
    table: Table
    viewer: Viewer
    language: Language
    waiting: Waiting

    def move(self) -> Json | None:
        """None if no choice is left."""
        waiting, found = self.waiting, self.waiting.found
        move, opening = found.move, waiting.opening
        choices = [view for choice in move.choices if (view := self._choice(choice))]
        if not choices:
            return None
        values = self.viewer.mask({"character": move.character, **move.values})
        view = {
            "id": waiting.id,
            "character": move.character,
            "prompt": self._fill(move.prompt, values | {"asked": found.asked and self._request(found.asked)}),
            "since": opening.seq,
            "at": opening.at,
            "choices": choices,
            "optional": move.optional,
            "secret": holds_a_secret(found, waiting.sight, choices, self.table, self.viewer),
            "seconds": move.seconds,
            "duel": waiting.duel,
            "entry": found.entry,
        }
        return {name: value for name, value in view.items() if value}

    def _choice(self, choice: Choice) -> Json | None:
        kind = self.world.games.command(choice.type)
        view: Json = {"command": {"type": choice.type, "args": choice.args}}
        label = choice.label or kind.caption
        # A dispute reads the journal, which is for its preview to do.
        if not kind.slow:
            combinations = islice(product(*choice.needs.values()), _COMBINATIONS_TRIED)
            tried = (dict(zip(choice.needs, values, strict=True)) for values in combinations)
            accepted = [(added, rule) for added in tried if (rule := self._try(choice.type, choice.args | added))]
            if not accepted:
                return None
            rule, options = accepted[0][1], self._options(choice, [added for added, _ in accepted])
            notices = dict.fromkeys(notice for _, each in accepted for notice in self._notices(each))
            view |= {"options": options, "notices": list(notices)[: limits.EFFECTS_ALIKE]}
            label = (_ROLL if self._draws_dice(rule) else _AGREE) if kind is Answer and not choice.label else label
        view |= {"needs": list(choice.needs), "may_add": list(choice.may_add)}
        text = self._fill(label, self.viewer.mask(choice.args | choice.values))
        return {"label": text[:1].upper() + text[1:]} | {name: value for name, value in view.items() if value}

    def _try(self, command_type: str, args: Json) -> Command | None:
        give_way()
        act = self.table.act
        try:
            return try_out(self.table, SentCommand(id="move", type=command_type, args=args))
        except Refused:
            return None
        finally:
            self.table.act = act

    def _draws_dice(self, rule: Command) -> bool:
        try:
            run(rule, self.table.as_found(), Dice())
        except DieNeeded:
            return True
        except Refused:
            pass
        return False

    def _options(self, choice: Choice, accepted: list[Json]) -> Json:
        def options(name: str) -> list[Json]:
            values = [value for value in choice.needs[name] if any(added[name] == value for added in accepted)]
            formatter = self._formatter(values)
            return [{"value": value, "label": formatter.format(value)} for value in values]

        return {name: options(name) for name, values in choice.needs.items() if values not in (ANY_TEXT, ANY_NUMBER)}

    def _notices(self, rule: Command) -> list[str]:
        notices = list(cut_short(cut_short_by(rule, self.table), self.world, self.viewer, self.language))
        self.table.hidden_read.clear()
        warning = rule.forewarning(self.table)
        is_told = self.viewer.is_staff or not self.table.hidden_read
        return [*notices, warning[self.language]] if warning and is_told else notices

    def _request(self, asked: Command) -> str:
        """Its caption and arguments, less any that concern a hidden sheet."""
        given = asked.model_dump(mode="json", exclude_defaults=True)
        shown = StateRedactor.over(self.table.find_character, self.viewer).value(asked)
        if asked.as_request and shown.keys() >= given.keys():
            return self._fill(asked.as_request, shown, system_of(asked.__class__))
        caption = self.waiting.found.move.values.get("caption", asked.caption)
        words_first = sorted(given, key=lambda name: not isinstance(given[name], str))
        terms = [self._term(name, shown[name], asked) for name in words_first if name in shown and name not in _UNSAID]
        return " · ".join([caption[self.language], *filter(None, terms)])

    def _term(self, name: str, value: Any, asked: Command) -> str:
        formatter = self._formatter(value, system_of(asked.__class__))
        if isinstance(value, str):
            return (
                self._named(value) if ID.fullmatch(value) and value not in formatter.names else formatter.format(value)
            )
        return formatter.format(name) if value is True else f"{formatter.format(name)} {formatter.format(value)}"

    def _named(self, key: str) -> str:
        """What a game files under an id, such as a trial, goes by its name."""
        play, scene = self.table.play, cast(SceneState, self.table.get(Key.scene(self.table.scene_id)))
        holders = (held for state in (*scene.systems.values(), *play.systems.values()) for _, held in state)
        found = next((held[key] for held in holders if isinstance(held, dict) and key in held), None)
        return _QUOTED.fill(self.language, {"name": self.viewer.mask(getattr(found, "name", None))})

    def _fill(self, text: Text, values: Json, game: str = "") -> str:
        formatter = self._formatter(values, game)
        gone = {key: self._gone(key) for key in ids_in(values) if ID.fullmatch(key) and key not in formatter.names}
        told = readable(text.fill(self.language, values, formatter.words, {**gone, **formatter.names}), self.language)
        return told[:1].upper() + told[1:] if told.startswith(tuple(gone.values())) else told

    def _gone(self, key: str) -> str:
        """A contest or a request outlasts the seat of a member whom it names."""
        members = [contest.member for contest in self.world.register.contests.values()]
        members += [member for request in self.world.play.requests.values() for member in request.members or ()]
        return (_FORMER_MEMBER if key in members else RETIRED)[self.language]

    def _formatter(self, values: object, game: str = "") -> ValueFormatter:
        ids, members = ids_in(values), self.table.register.members
        names = {key: self.viewer.mask(members[key].name) for key in ids if key in members}
        names |= {key: self.viewer.name_of(found) for key in ids if (found := self.table.find_character(key))}
        names = readable_names(names, members, self.language)
        return ValueFormatter(self.world.games.words(game or self.waiting.game), self.language, names)
