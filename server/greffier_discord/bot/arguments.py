"""A command's arguments: what to offer for each, and what a user means by what they chose or typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from greffier_discord import limits
from greffier_discord.bot.catalogue import Game
from greffier_discord.bot.controls import Field, Offer
from greffier_discord.bot.inputs import INPUTS, completions, typed_inputs
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Language, Text, capitalised, clipped, fold, plain
from greffier_server.client import Client

_UNKNOWN = Text("{what} : « {typed} » n’est pas dans la liste.", "{what}: “{typed}” is not on the list.")
_AMBIGUOUS = Text("{what} : « {typed} » peut désigner {names}.", "{what}: “{typed}” could mean {names}.")
_WHICH = Text("Précisez l’option « {what} ».", "Fill in the option “{what}”.")
_NO_CHARACTER = Text(
    "Vous n’avez pas de personnage pour cela. Prenez-en un avec `/personnage`.",
    "You have no character for this. Take one with `/character`.",
)
_YES, _NO = Text("Oui", "Yes"), Text("Non", "No")
_SEARCH_CHARS = 50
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
    is_listed: bool = False
    """Its game draws its values from the table, as a weapon's from the sheet."""
    is_conditional: bool = False
    given_offers: Sequence[Offer] = ()
    title: str = ""
    """For one of an action's inputs, whose name is `inputs.NAME`."""

    @property
    def refers_to(self) -> str | None:
        return self.schema.get("x-refers-to")

    @property
    def key(self) -> str:
        """Its name as Discord carries it."""
        return clipped(self.name, limits.OPTION_CHARS)

    @property
    def has_offers(self) -> bool:
        return self.is_listed or bool(self.refers_to) or "enum" in self.schema

    @property
    def can_be_typed(self) -> bool:
        return self.name == INPUTS or (bool(self.types) and self.types <= {"string", "integer", "boolean"})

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
        is_listed, is_conditional = (name in command.get(mark, ()) for mark in ("listed", "conditional"))
        is_required, is_for_gms = name in root.get("required", ()), name in command["gm_args"]
        return Argument(name, merged, types, is_required, is_list, is_for_gms, is_listed, is_conditional)

    return {name: argument(name, schema) for name, schema in root.get("properties", {}).items()}


def _input(field: Json) -> Argument:
    schema, is_whole = field["schema"], "found" not in field
    types = frozenset(each["type"] for each in schema.get("anyOf", [schema]))
    offers = [Offer(option["label"], option["value"]) for option in field.get("options", ()) if is_whole]
    return Argument(
        field["name"],
        schema,
        types,
        field["required"],
        title=field["label"],
        is_listed="options" in field,
        given_offers=offers,
    )


@dataclass(frozen=True, slots=True)
class Reading:
    """One member, filling in the arguments of one command. The server says what there is to choose from."""

    client: Client
    game: Game
    type: str
    state: Json
    language: Language
    member: str
    is_staff: bool

    def label(self, argument: Argument) -> str:
        return argument.title or capitalised(self.game.word(argument.name)[self.language])

    async def inputs(self, args: Json) -> list[Argument]:
        """An argument for each input of the action that `args` name."""
        return list(map(_input, await self._input_fields(args)))

    async def _input_fields(self, args: Json) -> list[Json]:
        fields: list[Json] = (await self.client.form(self.type, args, only=[INPUTS], unfiltered=True))["arguments"]
        return fields

    async def field(self, argument: Argument, args: Json) -> Field:
        listing = await self._listing(argument, args)
        offers = () if listing.is_free or listing.is_cut else listing.offers
        most = argument.schema.get("maxLength", limits.TYPED_CHARS)
        return Field(argument.key, self.label(argument), argument.is_required, offers, argument.takes_several, most)

    async def read(self, arguments: Sequence[Argument], typed: Json, known: Json, *, is_partial: bool = False) -> Json:
        """With `is_partial`, as while they still type, what makes no sense yet is left out."""
        args = dict(known)
        # Most offers come from the character's sheet.
        for argument in sorted(arguments, key=lambda each: (each.name != "character", not each.is_required)):
            try:
                if (given := typed.get(argument.key)) not in (None, "", []):
                    args |= await self._said(argument, given, args)
                elif argument.goes_without_saying and argument.name not in args:
                    args[argument.name] = await self._only(argument, args)
            except UserError:
                if not is_partial:
                    raise
        return args

    async def suggestions(self, argument: Argument, typed: str, args: Json) -> list[Offer]:
        """For a list, they complete its last item."""
        if argument.name == INPUTS:
            return completions(typed, await self._input_fields(args))
        before, comma, last = typed.rpartition(",") if argument.takes_several else ("", "", typed)
        listing = await self._listing(argument, args, last)
        fitting = [offer for offer in listing.offers if listing.is_asked and fold(last) in fold(offer.label)]
        if not argument.takes_several:
            return fitting
        return [Offer(text := f"{before}{comma} {offer.label}".strip(), text) for offer in fitting]

    async def _listing(self, argument: Argument, args: Json, typed: str = "") -> "_Listing":
        """With the values that the rules would refuse: Discord shows no preview, so a refusal has to say why."""
        if argument.given_offers:
            return _Listing(argument.given_offers)
        if "boolean" in argument.types:
            return _Listing([Offer(_YES(self.language), True), Offer(_NO(self.language), False)])
        if not argument.has_offers:
            return _Listing(())
        name, sought = argument.name, plain(typed).strip()[:_SEARCH_CHARS]
        search = dict.fromkeys([name, f"{name}.0", f"{name}.1"], sought)
        form = await self.client.form(self.type, args, only=[name.partition(".")[0]], search=search, unfiltered=True)
        fields = [field for field in form["arguments"] if field["name"] == name or not argument.title]
        labels = {option["value"]: option["label"] for field in fields for option in field.get("options", ())}
        offers = [Offer(label, value) for value, label in labels.items()]
        is_free, is_asked = (any(field.get(mark) for field in fields) for mark in ("free", "asked"))
        return _Listing(offers, is_free, any("found" in field for field in fields), is_asked)

    async def _only(self, argument: Argument, args: Json) -> Any:
        listing = await self._listing(argument, args)
        values = [offer.value for offer in listing.offers]
        if argument.name == "character":
            cast = self.state["characters"]
            owned = [id for id in cast if cast[id].get("owner") == self.member and (listing.is_cut or id in values)]
            if not (values := [id for id in owned if self.game.key in ("", cast[id]["system"])] or values):
                raise UserError(_NO_CHARACTER)
        if len(values) != 1:
            raise UserError(_WHICH, what=self.label(argument).lower())
        return values[0]

    async def _said(self, argument: Argument, typed: Any, args: Json) -> Json:
        if argument.name == INPUTS:
            fields = await self._input_fields(args)
            by_name = typed_inputs(typed, fields)
            inputs = [_input(field) for field in fields if field["name"] in by_name]
            return await self.read(inputs, {each.key: by_name[each.name] for each in inputs}, args)
        value, key = await self._value(argument, typed, args), argument.name.partition(".")[2]
        return {INPUTS: args.get(INPUTS, {}) | {key: value}} if key else {argument.name: value}

    async def _value(self, argument: Argument, typed: Any, args: Json) -> Any:
        """A menu gives a list, even of one."""
        if not argument.takes_several:
            return await self._one(argument, typed[0] if isinstance(typed, list) else typed, args)
        items = typed if isinstance(typed, list) else filter(None, map(str.strip, typed.split(",")))
        return [await self._one(argument, item, args) for item in items]

    async def _one(self, argument: Argument, typed: Any, args: Json) -> Any:
        if not isinstance(typed, str):
            return typed
        offers, is_free, *_ = await self._listing(argument, args, typed)
        fitting = [each for each in offers if each.key == typed]
        fitting = fitting or [each for each in offers if fold(each.label) == fold(typed)]
        if not (fitting or is_free):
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


class _Listing(NamedTuple):
    offers: Sequence[Offer]
    is_free: bool = False
    """They are only suggestions."""
    is_cut: bool = False
    """There are too many to list, and these are the first that fit what was typed."""
    is_asked: bool = True
    """False if the other arguments rule it out."""
