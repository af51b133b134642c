"""A form's fields, each resolved with the values of those before it, so that an earlier one can always be changed."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from greffier_domain import limits
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.rules import INPUTS
from greffier_domain.state import system_of
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import give_way
from greffier_domain.table import ID, Table
from greffier_domain.text import Language, Text
from greffier_domain.values import Between, Flag, Id, Items, Label, Value
from greffier_projections.layouts.forms.options import Option, options_of, preferred_values
from greffier_projections.layouts.forms.slots import Slot, schema_of, slots_of
from greffier_projections.layouts.forms.subjects import GONE, Subject, subject_of
from greffier_projections.layouts.forms.trials import Trials
from greffier_projections.layouts.scope import Scope, capitalised, matches
from greffier_projections.layouts.seen import Seen
from greffier_projections.visibility import Viewer, disclose_verdict

_ENDED = Text("{what} : c’est terminé entre-temps.", "{what}: this has ended in the meantime.")
_NO_LONGER = {
    "character": Text("Ce personnage n’est plus en jeu.", "This character is no longer in play."),
    "duel": Text("Ce duel est terminé.", "This duel is over."),
}

Refuses = Callable[[Any], bool]


class FormQuery(Value):
    type: Id
    args: Json = {}
    only: Items[Id] | None = None
    needs: Items[Id] = ()
    among: dict[str, Annotated[tuple[str | int, ...], Between(0, limits.CHARACTERS)]] = {}
    search: dict[str, Label] = {}
    unfiltered: Flag = False


def form_view(query: FormQuery, world: World, history: History, viewer: Viewer, language: Language) -> Json:
    subject = subject_of(SentCommand(id="form", type=query.type, args=query.args), world, history, viewer)
    game, schema = world.games.needed(system_of(subject.kind)), schema_of(subject.kind)
    scope = Scope(Seen(subject.world, viewer), game, language)
    trials = None if query.unfiltered else Trials(subject, history, viewer)
    form = _Form(query, subject, scope, trials, history)

    def is_open(slot: Slot) -> bool:
        is_allowed = viewer.is_staff or slot.argument not in subject.kind.gm_args
        is_wanted = query.only is None or slot.argument in query.only
        return is_allowed and is_wanted and slot.argument not in subject.settled

    required = {*query.needs, *game.screen.arguments, *subject.kind.ruled_args}
    slots = slots_of(schema, schema.get("$defs", {}), required)
    if subject.played is None:
        form.require_in_play([slot for slot in slots if not is_open(slot)])
    fields = form.fields(list(filter(is_open, slots)), subject.args)
    alternatives = sorted(subject.kind.alternatives)
    return {"type": subject.kind.type, "schema": schema, "alternatives": alternatives, "arguments": fields}


@dataclass(frozen=True, slots=True)
class _Form:
    query: FormQuery
    subject: Subject
    scope: Scope
    trials: Trials | None
    history: History

    def require_in_play(self, settled: Sequence[Slot]) -> None:
        scope = self._scope(self.subject.args)
        for slot in settled:
            value = slot.held_in(self.subject.args)
            if not (isinstance(value, str) and ID.fullmatch(value)):
                continue
            if slot.refers_to in _NO_LONGER:
                if not scope.get("duel" if slot.refers_to == "duel" else "name", value):
                    raise GONE(what=_NO_LONGER[slot.refers_to])
            elif (options := options_of(slot, scope)) is not None and all(value != each.value for each in options):
                raise GONE(what=_ENDED.given({"what": self._label(slot)}))

    def fields(self, slots: Sequence[Slot], chosen: Json) -> list[Json]:
        names = {slot.argument for slot in slots}
        args, fields = {name: value for name, value in chosen.items() if name not in names}, []
        for rank, whole in enumerate(slots):
            scope = self._scope(chosen | args | ({} if whole.place else {whole.argument: None}))
            is_ruled = whole.argument in self.subject.kind.ruled_args
            asked = self._as_ruled(whole, chosen | args) if is_ruled else [whole]
            if not asked and whole.argument != INPUTS:
                fields.append({"name": whole.name, "label": self._label(whole), "asked": False, "required": False})
            for slot in asked:
                field = self._field(slot, chosen, scope, self._trial(slot, args, slots[rank + 1 :], chosen))
                args = slot.put(field.get("value"), args)
                fields.append({name: value for name, value in field.items() if value is not None})
        return fields

    def _as_ruled(self, slot: Slot, args: Json) -> list[Slot]:
        """The fields that the rules make of an argument. What they read from a hidden sheet is for staff alone."""
        table = Table(self.subject.world.states, self.subject.act, self.history)
        try:
            ruled = self.subject.kind.ruled_fields(table, args)
        except Refused:
            ruled = None
        if ruled is None or not disclose_verdict(table, self.scope.seen.viewer):
            return [replace(slot, is_required=False)] if self.query.unfiltered and slot.argument != INPUTS else []
        slots = (slot.as_ruled(each) for each in ruled if each.argument == slot.argument)
        return [each for each in slots if fold(each.name) not in self.subject.settled]

    def _scope(self, args: Json) -> Scope:
        character = args.get("character")
        return replace(self.scope, character=character if isinstance(character, str) else None).but(args=args)

    def _trial(self, slot: Slot, before: Json, after: Sequence[Slot], chosen: Json) -> Refuses | None:
        """None while a later list is required: what the rules say of this value would depend on that choice."""
        trials, rivals, args = self.trials, self.subject.kind.alternatives, before
        if trials is None or self.subject.kind.ruled_args:
            return None
        for later in (each for each in after if each.is_required):
            if later.argument in self.scope.game.screen.arguments or self._is_listed(later):
                return None
            typed = None if later.schema.get("type") == "integer" else later.held_in(chosen)
            args = later.put(later.placeholder if typed is None else typed, args)
        args = args | dict.fromkeys(rivals if slot.argument in rivals else ())
        return lambda value: trials.refuses(slot.put([value] if slot.takes_several else value, args))

    def _is_listed(self, slot: Slot) -> bool:
        is_chosen = slot.argument in self.scope.game.screen.choices or slot.argument in self.query.among
        return is_chosen or slot.takes_several or bool(slot.refers_to) or "enum" in slot.schema

    def _field(self, slot: Slot, chosen: Json, scope: Scope, refuses: Refuses | None) -> Json:
        screen, value = scope.game.screen, slot.held_in(chosen)
        field: Json = {"name": slot.name, "label": self._label(slot), "asked": True, "required": slot.is_required}
        if slot.key:
            field["schema"] = slot.schema | ({} if slot.default is None else {"default": slot.default})
        condition, choice = screen.arguments.get(slot.argument), screen.choices.get(slot.argument)
        if condition and not scope.holds(condition.when):
            if not self.query.unfiltered:
                return field | {"asked": False, "required": False}
            is_undecided = all(scope.read(path) is None for path in condition.when)
            options = self._options(slot, scope)
            listed = self._listed(slot, options, [], None, is_kept=False)[1] if options else {}
            return field | listed | {"asked": is_undecided, "required": False}
        if not slot.is_required and (slot.argument in screen.rare or slot.argument in self.subject.kind.gm_args):
            field["rare"] = True
        if choice and any(path.startswith("sheet.") for path in choice.paths):
            field["from_sheet"] = True
        options = self._options(slot, scope)
        is_free = options is not None and choice is not None and self.subject.kind.type in choice.free_in
        if options is None or is_free:
            if slot.argument not in chosen or (slot.key and value is None):
                value = scope.read(condition.current) if condition and condition.current else None
                value = slot.default if value is None else value
            suggestions = {"options": _told(options[: limits.FORM_OPTIONS]), "free": True} if options else {}
            return field | {"value": value} | suggestions | _bounds(slot, refuses)
        if slot.holds_lines:
            return field | self._lines(slot, value, options)
        if slot.takes_several:
            return field | self._several(slot, value, options, refuses)
        return field | self._one(slot, chosen, scope, options, refuses)

    def _label(self, slot: Slot) -> str:
        if slot.ruled and slot.ruled.label:
            return slot.ruled.label
        if question := self.scope.game.screen.questions.get(slot.name):
            return ((self.scope.seen.viewer.is_staff and question.of_staff) or question.text)[self.scope.language]
        word = capitalised(self.scope.word(slot.argument))
        return word if slot.place is None else f"{word} {slot.place + 1}"

    def _options(self, slot: Slot, scope: Scope) -> list[Option] | None:
        options = options_of(slot, scope, with_actor=self.query.unfiltered)
        known = {option.value: option for option in options or ()}

        def option(value: Any) -> Option:
            return known.get(value) or Option(value, capitalised(scope.spell(value)))

        if slot.argument in self.query.among and not slot.key:
            return list(map(option, dict.fromkeys(self.query.among[slot.argument])))
        own = slot.held_in(self.subject.played or {})
        if options is not None and isinstance(own, str | int) and _find(own, options) is None:
            return [*known.values(), option(own)]
        return None if options is None else list(known.values())

    def _one(self, slot: Slot, chosen: Json, scope: Scope, options: list[Option], refuses: Refuses | None) -> Json:
        wish, own = _find(slot.held_in(chosen), options), slot.held_in(self.subject.played or {})
        # Another target must never take the place of the one that was picked: a preview says why it is refused.
        is_kept = wish is not None and (slot.is_required or matches(wish.value, own))
        listed, field = self._listed(slot, options, [wish] if wish else [], refuses, is_kept=is_kept)
        if wish not in listed:
            wish = self._opening(slot, scope, listed) if slot.is_required or slot.argument not in chosen else None
        if slot.place == 0 and len(options) == 1:
            field["asked"] = False
        return field | {"value": wish.value if wish else slot.default}

    def _opening(self, slot: Slot, scope: Scope, listed: list[Option]) -> Option | None:
        choice = scope.game.screen.choices.get(slot.argument)
        if choice and (slot.is_required or self.subject.played is None):
            for value in preferred_values(choice, scope):
                if found := _find(value, listed):
                    return found
        # Nobody is challenged by default.
        if not slot.is_required or slot.default is not None or slot.place:
            return None
        return next((option for option in listed if not option.is_last_resort), None)

    def _several(self, slot: Slot, value: Any, options: list[Option], refuses: Refuses | None) -> Json:
        items = value[: limits.LIST_ITEMS] if isinstance(value, list) else []
        by_value = {option.value: option for option in options}
        found = (by_value.get(item) or _find(item, options) for item in items if isinstance(item, str | int))
        ticked = list(dict.fromkeys(filter(None, found)))
        _, field = self._listed(slot, options, ticked, refuses, is_kept=True)
        return field | {"several": True, "value": [option.value for option in ticked]}

    def _lines(self, slot: Slot, value: Any, options: list[Option]) -> Json:
        """The options are the characters. `line` is the fields of a blank line, and `lines` those of each one given."""
        by_value = {option.value: option for option in options}
        given = value[: limits.GROUP_SIZE] if isinstance(value, list) else []
        lines = [each for each in given if isinstance(each, dict) and str(each.get("character")) in by_value]
        _, field = self._listed(slot, options, [by_value[line["character"]] for line in lines], None, is_kept=True)
        slots = slots_of(slot.schema, schema_of(self.subject.kind).get("$defs", {}))
        slots = [each for each in slots if each.argument != "character"]
        form = replace(self, trials=None, subject=replace(self.subject, played=self.subject.played and {}))
        whose = {
            "name": "character",
            "label": capitalised(self.scope.word("character")),
            "asked": False,
            "required": True,
        }
        each = [[whose | {"value": line["character"]}, *form.fields(slots, line)] for line in lines]
        values = [{part["name"]: part["value"] for part in parts if "value" in part} for parts in each]
        return field | {"several": True, "value": values, "line": form.fields(slots, {}), "lines": each}

    def _listed(
        self, slot: Slot, options: list[Option], wished: list[Option], refuses: Refuses | None, *, is_kept: bool
    ) -> tuple[list[Option], Json]:
        """A long list is cut to the first that fit the search. What is wished for stays in it."""
        field: Json = {}
        if len(options) > limits.FORM_OPTIONS:
            typed = self.query.search.get(slot.name, "")
            sought = fold(typed)
            found = [each for each in options if each.value == typed or sought in fold(each.label)]
            exact_first = sorted(found, key=lambda each: fold(each.label) != sought)
            shown = {*exact_first[: limits.FORM_OPTIONS_FOUND], *wished}
            options, field = [each for each in options if each in shown], {"found": len(found)}
        passed = {each for each in options if not (refuses and refuses(each.value))}
        # If none passes, the fault may lie with another argument, and a preview will tell it.
        if passed:
            options = [each for each in options if each in passed or (is_kept and each in wished)]
        is_asked = slot.is_required or bool(options or field)
        return options, field | {"options": _told(options), "asked": is_asked}


def _find(value: Any, options: Sequence[Option]) -> Option | None:
    """Names match whatever their case and accents."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        return None
    give_way()
    exact = next((option for option in options if option.value == value), None)
    return exact or next((option for option in options if matches(option.value, value)), None)


def _told(options: Sequence[Option]) -> list[Json]:
    return [{"value": option.value, "label": option.label} for option in options]


def _bounds(slot: Slot, refuses: Refuses | None) -> Json:
    """For an amount: the most that the rules accept, if that is less than its schema does."""
    low, high = slot.schema.get("minimum", 0), slot.schema.get("maximum")
    if not refuses or low < 1 or high is None or not refuses(high) or refuses(low):
        return {}
    return {"maximum": low + bisect_left(range(low + 1, high), True, key=refuses)}
