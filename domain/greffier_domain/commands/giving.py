"""Giving an item to another character, in any game whose sheets have items."""

from greffier_domain.commands.sheets import require_readable
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent
from greffier_domain.items import Item
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, approves_sheets
from greffier_domain.state import CharacterState, Sheet
from greffier_domain.support.names import fold, nearest
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Name, Own, Positive

NOT_TO_GIVE = Refusal(
    "unknown_name",
    Text(
        "{giver} n’a pas d’objet « {name} » à donner.[ Vouliez-vous dire « {near} » ?]",
        "{giver} has no item “{name}” to give.[ Did you mean “{near}”?]",
    ),
)
NOT_SO_MANY = Refusal(
    "not_enough",
    Text("« {name} » : il n’y en a que {held} à donner.", "“{name}”: there {held:is|are} only {held} to give."),
)
TO_ITSELF = Refusal(
    "same_character",
    Text("Choisissez un autre personnage que celui qui donne.", "Choose someone other than the giver."),
)
THROUGH_STAFF = Refusal(
    "gm_only",
    Text(
        "Ici, le staff valide les fiches : lui seul fait passer un objet de l’une à l’autre.",
        "Here staff approve sheets, so only they move an item from one to another.",
    ),
    "forbidden",
)


class ItemGiven(CharacterEvent):
    text = Text(
        "{character} donne [{quantity} × ][« {name} »][{name:!}un objet] à {to}",
        "{character} gives [{quantity} × ][“{name}”][{name:!}an item] to {to}",
    )

    to: CharacterId
    name: Own[str]
    quantity: Own[int | None] = None
    items: Own[tuple[Item, ...]]

    def evolve(self, state: CharacterState) -> CharacterState:
        sheet = state.sheet
        for item in self.items:
            sheet = sheet.without_item(item)
        return state.but(sheet=sheet)


class ItemReceived(CharacterEvent):
    """It does not name the giver, so that players read it whenever they see the receiver's sheet."""

    text = Text("[{character} reçoit « {name} »]", "[{character} receives “{name}”]")

    name: str | None = None
    """Only where the gift's own line does not tell it."""
    items: tuple[Item, ...]

    def evolve(self, state: CharacterState) -> CharacterState:
        sheet = state.sheet
        for item in self.items:
            sheet = sheet.with_item(item)
        return state.but(sheet=sheet)


class GiveItem(Command):
    """Hand an item to another character of the same game. Of a stack, one goes unless `quantity` says more."""

    type = "item.give"
    caption = Text("Donner un objet", "Give an item")
    as_request = Text("donner « {item} » à {to}", "give “{item}” to {to}")
    uses_game_types = True

    character: CharacterId
    item: Own[Name]
    to: CharacterId
    quantity: Own[Positive] = 1

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_readable(table, self.character, self.type)
        if approves_sheets(table) and not table.by_staff:
            raise THROUGH_STAFF()

    def decide(self, table: Table, dice: Dice) -> Decision:
        giver = table.sheet(self.character, Sheet)
        given = self._taken_from(giver, table)
        if self.to == self.character:
            raise TO_ITSELF().at("to")
        try:
            receiver = table.sheet(self.to, giver.__class__)
            received = tuple(receiver.as_received(table, item) for item in given)
        except Refused as refused:
            raise refused.at("to") from None
        name, new_name = given[0].name, received[0].name
        quantity = self.quantity if self.quantity > 1 else None
        yield ItemGiven(character=self.character, to=self.to, name=name, quantity=quantity, items=given)
        is_news = new_name != name or table.character(self.character).hidden
        yield ItemReceived(character=self.to, name=new_name if is_news else None, items=received)
        for character, before in ((self.character, giver), (self.to, receiver)):
            yield from table.sheet(character, Sheet).worked_out_again(table, character, before)
        return None

    def _taken_from(self, giver: Sheet, table: Table) -> tuple[Item, ...]:
        """One object, such as a shield, may be in several lists."""
        held = list(giver.items_to_give(table))
        if not (found := [each for each in held if fold(each.name) == fold(self.item)]):
            near = nearest(self.item, (each.name for each in held))
            raise NOT_TO_GIVE(giver=table.name(self.character), name=self.item, near=near).at("item")
        if (least := min(1 if each.quantity is None else each.quantity for each in found)) < self.quantity:
            raise NOT_SO_MANY(name=found[0].name, held=least).at("quantity")
        return tuple(each if each.quantity is None else each.but(quantity=self.quantity) for each in found)
