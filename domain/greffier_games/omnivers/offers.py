"""Actions hors norme ou pas: the GM offers a Module for an action that proves daring, and the player chooses."""

from collections.abc import Iterator, Sequence

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Events
from greffier_domain.state import Caution
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Context, Overt, Reason
from greffier_games.omnivers.quintessence import Offer, Quintessence
from greffier_games.omnivers.sheet import Disposable

NO_OFFER = Refusal(
    "no_offer", Text("Aucun Module n’est proposé à ce personnage.", "No Module is on offer to this character.")
)
ALREADY_ACCEPTED = Refusal(
    "already_accepted", Text("Ce Module est déjà accepté.", "This Module has already been accepted.")
)


def accepted(table: Table, character: str) -> Disposable | None:
    offer = table.shared(Quintessence).offers.get(character)
    return offer.disposable if offer and offer.accepted else None


def _offer_to(table: Table, character: str) -> Offer:
    offer = table.shared(Quintessence).offers.get(character)
    if offer is None:
        raise NO_OFFER()
    return offer


class _OfferEvent(SharedEvent[Quintessence]):
    character: CharacterId
    offer: Overt[str]


class ModuleOffered(_OfferEvent):
    text = Text(
        "{author} propose à {character} le Module Jetable {disposable:word}[ ({note})]",
        "{author} offers {character} the disposable Module {disposable:word}[ ({note})]",
    )

    disposable: Overt[Disposable]
    note: Overt[str | None] = None

    def apply(self, shared: Quintessence) -> Quintessence:
        offer = Offer(id=self.offer, disposable=self.disposable, note=self.note)
        return shared.but(offers={**shared.offers, self.character: offer})


class OfferModule(Command):
    """Offer a disposable Module, in place of any earlier offer to that character."""

    type = "omnivers.offer"
    caption = Text("Proposer un Module Jetable", "Offer a disposable Module")
    role = "gm"

    character: CharacterId
    disposable: Overt[Disposable]
    note: Overt[Reason | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        table.character(self.character)
        if len({*table.shared(Quintessence).offers, self.character}) > LIST_ITEMS:
            raise LIMIT_REACHED(limit=LIST_ITEMS, what=Text("Modules proposés", "Modules on offer"))
        # The offer is in everyone's sight, which the note of a secret entry must not be.
        note = self.note if table.act.visibility == "public" else None
        offer = table.new_id("offer")
        yield ModuleOffered(character=self.character, offer=offer, disposable=self.disposable, note=note)
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        if earlier := table.shared(Quintessence).offers.get(self.character):
            yield Caution(code="offer_replaced", values={"disposable": earlier.disposable})


class OfferAccepted(_OfferEvent):
    text = Text(
        "{character} accepte le Module Jetable pour son prochain jet",
        "{character} accepts the disposable Module for their next roll",
    )

    def apply(self, shared: Quintessence) -> Quintessence:
        return shared.but(offers={**shared.offers, self.character: shared.offers[self.character].but(accepted=True)})


class Accept(Command):
    """Accept the Module on offer. The character's next action uses it without naming it."""

    type = "omnivers.accept"
    caption = Text("Accepter le Module", "Accept the Module")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        offer = _offer_to(table, self.character)
        if offer.accepted:
            raise ALREADY_ACCEPTED()
        yield OfferAccepted(character=self.character, offer=offer.id)
        return None


class _OfferClosed(_OfferEvent):
    def apply(self, shared: Quintessence) -> Quintessence:
        return shared.but(offers={key: offer for key, offer in shared.offers.items() if key != self.character})


class OfferTakenUp(_OfferClosed):
    offer: Overt[Context[str]]
    """An action stands without the offer that it took up."""


def take_up(table: Table, character: str) -> Events:
    """An action earns one Module, so using any closes the offer."""
    if offer := table.shared(Quintessence).offers.get(character):
        yield OfferTakenUp(character=character, offer=offer.id)


class OfferDeclined(_OfferClosed):
    text = Text("{character} se passe du Module Jetable", "{character} does without the disposable Module")


class Decline(Command):
    """Do without the Module on offer, even once accepted. The track does not move."""

    type = "omnivers.decline"
    caption = Text("Se passer du Module", "Decline the Module")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield OfferDeclined(character=self.character, offer=_offer_to(table, self.character).id)
        return None


class OfferWithdrawn(_OfferClosed):
    text = Text("{author} retire son offre de Module Jetable", "{author} withdraws the offer of a disposable Module")


class WithdrawOffer(Command):
    """Take an offer back, even from a character who has left play."""

    type = "omnivers.withdraw_offer"
    caption = Text("Retirer l’offre", "Withdraw the offer")
    role = "gm"

    character: CharacterId

    def actors(self) -> Sequence[str]:
        return ()

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield OfferWithdrawn(character=self.character, offer=_offer_to(table, self.character).id)
        return None
