"""A Module on offer waits for its player, and a reaction for the GM."""

from collections.abc import Iterator
from typing import get_args

from greffier_domain.moves import ANY_TEXT, Choice, Moves, OpenMove
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_games.omnivers.quintessence import Offer, Quintessence
from greffier_games.omnivers.sheet import Substrate

_OFFERED = Text(
    "Le MJ propose à {character} le Module Jetable {disposable:word}[ ({note})]",
    "The GM offers {character} the disposable Module {disposable:word}[ ({note})]",
)
_ACCEPTED = Text(
    "Le Module Jetable {disposable:word} servira au prochain jet de {character}",
    "The disposable Module {disposable:word} goes on {character}’s next roll",
)
_REACTION = Text(
    "Réaction de l’Omnivers ({intensity:word})[, provoquée par {provoker}] : {hint:word}",
    "The Omnivers reacts ({intensity:word})[, provoked by {provoker}]: {hint:word}",
)


def _of_table(table: Table) -> Iterator[OpenMove]:
    shared = table.shared(Quintessence)
    for character, offer in sorted(shared.offers.items()):
        if table.find_character(character):
            yield _about(offer, character)
    for reaction in shared.reactions:
        narrate = Choice(
            "omnivers.narrate",
            {"reaction": reaction.id},
            needs={"text": ANY_TEXT},
            may_add=["consequence", "character"],
        )
        aloud = Choice("omnivers.narrate", {"reaction": reaction.id}, Text("Racontée de vive voix", "Told aloud"))
        provoker = reaction.character if reaction.character and table.find_character(reaction.character) else None
        yield OpenMove(reaction.id, None, _REACTION, [narrate, aloud], reaction.dump() | {"provoker": provoker})


def _about(offer: Offer, character: str) -> OpenMove:
    who = {"character": character}
    decline = Choice("omnivers.decline", who)
    if not offer.accepted:
        choices = [Choice("omnivers.accept", who), decline]
        return OpenMove(offer.id, character, _OFFERED, choices, offer.dump(), overt=True)
    needs = {"substrate": get_args(get_args(Substrate)[0])}
    act = Choice("omnivers.act", who, needs=needs, may_add=["modules", "difficulty"])
    return OpenMove(f"use {offer.id}", character, _ACCEPTED, [act, decline], offer.dump(), optional=True, overt=True)


MOVES = Moves(of_table=_of_table)
