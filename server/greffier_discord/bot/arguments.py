"""A command's arguments: what to offer for each, and what a user means by what they chose or typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from greffier_discord import limits
from greffier_discord.bot.catalogue import Game
from greffier_discord.bot.controls import Field, Offer
from greffier_discord.bot.scope import NO, YES, Scope
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Language, Text, capitalised, clipped, fold

_UNKNOWN = Text("{what} : « {typed} » n’est pas dans la liste.", "{what}: “{typed}” is not on the list.")
_AMBIGUOUS = Text("{what} : « {typed} » peut désigner {names}.", "{what}: “{typed}” could mean {names}.")
_WHICH = Text("Précisez l’option « {what} ».", "Fill in the option “{what}”.")
_NO_CHARACTER = Text(
    "Vous n’avez pas de personnage pour cela. Prenez-en un avec `/personnage`.",
    "You have no character for this. Take one with `/character`.",
)
_VERSUS = Text(" contre ", " against ")
_NAMES_QUOTED = 5


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    schema: Json
    """Of one value, if it takes several."""
    types: frozenset[str]
    is_required: bool = False
    takes_several: bool = False
    is_for_gms: bool = False
    given_offers: Sequence[Offer] = ()

    @property
    def refers_to(self) -> str | None:
        return self.schema.get("x-refers-to")

    @property
    def can_be_typed(self) -> bool:
        return bool(self.types) and self.types <= {"string", "integer", "boolean"}

    @property
    def goes_without_saying(self) -> bool:
        """Whether the argument can be filled in without asking, as a player's only character or duel can."""
        return self.is_required and self.refers_to == self.name


CHARACTER = Argument("character", {"x-refers-to": "character"}, frozenset(["string"]), is_required=True)


def arguments_of(command: Json) -> dict[str, Argument]:
    root = command["args"]

    def forms(schema: Json) -> list[Json]:
        if "$ref" in schema:
            return forms(root["$defs"][schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            return [schema | form for each in schema["anyOf"] for form in forms(each)]
        return [] if schema.get("type") == "null" else [schema]

    def argument(name: str, schema: Json) -> Argument:
        found = forms(schema)
        is_list = any(form.get("type") == "array" for form in found)
        found = [item for form in found for item in forms(form.get("items", {}))] if is_list else found
        merged = {key: value for form in found for key, value in form.items()}
        types = frozenset(form.get("type", "object") for form in found)
        return Argument(name, merged, types, name in root.get("required", ()), is_list, name in command["gm_args"])

    return {name: argument(name, schema) for name, schema in root.get("properties", {}).items()}


@dataclass(frozen=True, slots=True)
class Reading:
    """One member, filling in the arguments of one command."""

    game: Game
    type: str
    state: Json
    language: Language
    member: str
    is_staff: bool

    def label(self, argument: Argument) -> str:
        return capitalised(self.game.word(argument.name)[self.language])

    def field(self, argument: Argument, args: Json) -> Field:
        offers = () if self._is_free(argument) else self.offers(argument, args)
        most = argument.schema.get("maxLength", limits.TYPED_CHARS)
        return Field(argument.name, self.label(argument), argument.is_required, offers, argument.takes_several, most)

    def read(self, arguments: Sequence[Argument], typed: Json, known: Json, *, is_partial: bool = False) -> Json:
        """With `is_partial`, as while they still type, what makes no sense yet is left out."""
        args = dict(known)
        # Most offers come from the character's sheet.
        for argument in sorted(arguments, key=lambda each: (each.name != "character", not each.is_required)):
            try:
                if typed.get(argument.name) not in (None, "", []):
                    args[argument.name] = self._value(argument, typed[argument.name], args)
                elif argument.goes_without_saying and argument.name not in args:
                    args[argument.name] = self._only(argument, args)
            except UserError:
                if not is_partial:
                    raise
        return args

    def suggestions(self, argument: Argument, typed: str, args: Json) -> list[Offer]:
        """For a list, they complete its last item."""
        if self._is_ruled_out(argument, args):
            return []
        before, comma, last = typed.rpartition(",") if argument.takes_several else ("", "", typed)
        fitting = [offer for offer in self.offers(argument, args) if fold(last) in fold(offer.label)]
        if not argument.takes_several:
            return fitting
        return [Offer(text := f"{before}{comma} {offer.label}".strip(), text) for offer in fitting]

    def offers(self, argument: Argument, args: Json) -> Sequence[Offer]:
        scope = self._scope(args)
        choice, schema = self.game.screen.get("choices", {}).get(argument.name, {}), argument.schema
        if argument.given_offers:
            return argument.given_offers
        if choice.get("paths"):
            return [offer for path in choice["paths"] for offer in _found_at(path, choice, scope)]
        if "enum" in schema:
            return [Offer(capitalised(scope.spell(value)), value) for value in schema["enum"]]
        if "boolean" in argument.types:
            return [Offer(capitalised(YES(self.language)), True), Offer(capitalised(NO(self.language)), False)]
        match argument.refers_to:
            case "character":
                return self._characters(argument, args)
            case "member":
                return [Offer(member["name"], id) for id, member in self.state["members"].items()]
            case "duel":
                duels = {id: duel["characters"] for id, duel in scope.values["duels"].items()}
                theirs = [id for id in duels if args.get("character") in (None, *duels[id])]
                return [Offer(_VERSUS(self.language).join(map(scope.spell, duels[id])), id) for id in theirs]
        return ()

    def _scope(self, args: Json) -> Scope:
        return Scope.of(self.game, self.state, self.language, args.get("character")).but({"args": args})

    def _is_ruled_out(self, argument: Argument, args: Json) -> bool:
        """By the other arguments. One that is still blank rules nothing out."""
        scope, when = self._scope(args), self.game.screen.get("arguments", {}).get(argument.name, {}).get("when", {})
        return any(scope.read(path) is not None and not scope.holds(path, wanted) for path, wanted in when.items())

    def _characters(self, argument: Argument, args: Json) -> list[Offer]:
        cast = {id: each for id, each in self.state["characters"].items() if self.game.key in ("", each["system"])}
        if argument.name == "character" and not self.is_staff:
            cast = {id: each for id, each in cast.items() if each.get("owner") == self.member}
        offers = [Offer(each["name"], id) for id, each in cast.items()]
        return sorted(offers, key=lambda offer: (offer.value == args.get("character"), fold(offer.label)))

    def _only(self, argument: Argument, args: Json) -> Any:
        offers = self.offers(argument, args)
        if argument.name == "character":
            owned = [each for each in offers if self.state["characters"][each.value].get("owner") == self.member]
            if not (offers := owned or offers):
                raise UserError(_NO_CHARACTER)
        if len(offers) != 1:
            raise UserError(_WHICH, what=self.label(argument).lower())
        return offers[0].value

    def _is_free(self, argument: Argument) -> bool:
        return self.type in self.game.screen.get("choices", {}).get(argument.name, {}).get("free_in", ())

    def _value(self, argument: Argument, typed: Any, args: Json) -> Any:
        """A menu gives a list, even of one."""
        if not argument.takes_several:
            return self._one(argument, typed[0] if isinstance(typed, list) else typed, args)
        items = typed if isinstance(typed, list) else filter(None, map(str.strip, typed.split(",")))
        return [self._one(replace(argument, takes_several=False), item, args) for item in items]

    def _one(self, argument: Argument, typed: Any, args: Json) -> Any:
        if not isinstance(typed, str):
            return typed
        offers = self.offers(argument, args)
        fitting = [each for each in offers if each.key == typed]
        fitting = fitting or [each for each in offers if fold(each.label) == fold(typed)]
        if not (fitting or self._is_free(argument)):
            fitting = [each for each in offers if fold(typed) in fold(each.label)]
        quoted = {"what": self.label(argument), "typed": clipped(typed, limits.OPTION_CHARS)}
        if len({each.key for each in fitting}) > 1:
            raise UserError(_AMBIGUOUS, **quoted, names=", ".join(each.label for each in fitting[:_NAMES_QUOTED]))
        if fitting:
            return fitting[0].value
        if argument.refers_to or "enum" in argument.schema:
            raise UserError(_UNKNOWN, **quoted)
        # Anything else is for the rules to judge, and they say best what is wrong with it.
        is_number = "integer" in argument.types and re.fullmatch(r"\s*[-+−]?[0-9]{1,18}\s*", typed)
        return int(typed.replace("−", "-")) if is_number else typed


def _found_at(path: str, choice: Json, scope: Scope) -> list[Offer]:
    is_map, offers = isinstance(scope.read(path), dict), []
    for each in scope.each("option", path):
        # A condition on an argument that is still blank leaves nothing out.
        if all(not each.resolve(wanted) or each.holds(at, wanted) for at, wanted in choice.get("when", {}).items()):
            item, key = each.values["option"], each.values["option_id"]
            fields = item if isinstance(item, dict) else {}
            value = key if is_map else fields.get("name") or fields.get("id") or item
            offers.append(
                Offer(
                    each.caption(choice.get("label")) or fields.get("name") or capitalised(scope.word(str(value))),
                    value,
                )
            )
    return offers
